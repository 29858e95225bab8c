import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { assertHolds, assertLacks, sharedReins } from "./harness.js";

const setUp = sharedReins();

function sizeOf(png) {
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

function savedPath(reins, { text }) {
  const path = /\.reins\/browser\/\S+\.png/.exec(text)?.[0];
  assert.ok(path, `Expected the path of a PNG in:\n${text}`);
  return join(reins.workspace, path);
}

test("a screenshot is saved, returned as an image and kept out of git", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/signup.html");

  const result = await reins.ok("screenshot");
  assert.equal(result.images.length, 1);
  assert.ok(sizeOf(await readFile(savedPath(reins, result))).width >= 640);
  assert.match(await readFile(join(reins.workspace, ".reins/browser/.gitignore"), "utf8"), /^\*$/m);
});

test("a screenshot of a target shows that element alone", async (t) => {
  const { reins, open } = await setUp(t);
  const badge = ref(await open("/tall.html"), "button", "Badge");

  for (const target of [{ ref: badge }, { selector: "#badge" }]) {
    const { width, height } = sizeOf((await reins.ok("screenshot", target)).images[0]);
    assert.ok(width >= 120 && width < 240 && height >= 60 && height < 180, `${width} x ${height}`);
  }
});

test("a page 20,000 px tall is bounded before it is stored or sent", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/tall.html");
  const viewport = sizeOf((await reins.ok("screenshot")).images[0]);

  const result = await reins.ok("screenshot", { fullPage: true, timeoutMs: 30_000 });
  for (const png of [result.images[0], await readFile(savedPath(reins, result))]) {
    const { height } = sizeOf(png);
    assert.ok(height > viewport.height && height <= 8192, `${height} px`);
    assert.ok(png.length < 5_000_000, `${png.length} bytes`);
  }
});

test("an action returns an image only with screenshot: true", async (t) => {
  const { reins, site } = await setUp(t);
  for (const [tool, input] of [
    ["navigate", { url: site.url("/signup.html") }],
    ["type", { selector: "#name", text: "Ada" }],
    ["click", { selector: "#save" }],
    ["hover", { selector: "#email" }],
    ["press_key", { key: "Tab" }],
    ["scroll", { dy: 10 }],
    ["form", { action: "clear", selector: "#name" }],
  ]) {
    assert.equal((await reins.ok(tool, input)).images.length, 0, tool);
    assert.equal((await reins.ok(tool, { ...input, screenshot: true })).images.length, 1, tool);
  }
});

test("artifacts outlive a reset, and are listed and deleted", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/signup.html");
  const path = savedPath(reins, await reins.ok("screenshot"));
  const name = basename(path);
  await reins.ok("reset");
  assertHolds(await reins.ok("artifacts", { action: "list" }), name);

  await reins.ok("artifacts", { action: "delete", name });
  assert.ok(!existsSync(path));
  assertLacks(await reins.ok("artifacts", { action: "list" }), name);
});

test("artifacts deletes nothing outside its folder", async (t) => {
  const { reins } = await setUp(t);
  const path = join(reins.workspace, "photo.png");
  await writeFile(path, "the user's");

  for (const name of ["../../photo.png", path]) {
    await reins.refused("artifacts", { action: "delete", name }, /photo\.png|artifact/i);
  }
  assert.ok(existsSync(path));
});

test("a picture that does not compress is shrunk to what providers take", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/noise.html");

  const { images } = await reins.ok("screenshot", { fullPage: true, timeoutMs: 30_000 });
  assert.ok(images[0].length > 1e6 && images[0].length <= 3.5e6, `${images[0].length} bytes`);
});
