import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { assertHolds, ownReins, siteFor, withQuery } from "./harness.js";

const controlHere = (site) => ({ allow: [`control@${site.origin}`] });

test("without --allow, navigation is denied before any request", async (t) => {
  const { reins, site } = await ownReins(t, { allow: [] });

  assertHolds(
    await reins.refused("navigate", { url: site.url("/signup.html") }, /denied/i),
    "--allow",
  );
  assert.deepEqual(site.requests, []);
});

for (const [situation, options] of [
  ["--allow navigation", { allow: ["navigation"] }],
  ["auto mode", { allow: [], args: ["--mode", "auto"] }],
]) {
  test(`${situation} lets a script look but not touch`, async (t) => {
    const { reins, site, open } = await ownReins(t, options);
    await writeFile(join(reins.workspace, "plan.txt"), "the plan");
    const page = await open("/signup.html");
    const save = { ref: ref(page, "button", "Save") };
    const name = { ref: ref(page, "textbox", "Name") };

    for (const [tool, input] of [
      ["click", save],
      ["hover", save],
      ["type", { ...name, text: "Ada" }],
      ["press_key", { ...name, key: "Enter" }],
      ["scroll", { dy: 100 }],
      ["drag", { from: name, to: save }],
      ["form", { action: "fill", fields: [{ ...name, value: "Ada" }] }],
      ["upload", { ...save, paths: ["plan.txt"] }],
      ["downloads", { action: "capture", ...save }],
      ["execute_js", { expression: `report("ran")` }],
      ["tabs", { action: "open", url: site.url("/ledger.html") }],
      ["reset", {}],
    ]) {
      assertHolds(await reins.refused(tool, input, /denied/i), "--allow");
    }
    await site.flush();
    assert.deepEqual(site.events, []);

    await reins.ok("form", { action: "inspect" });
    await reins.ok("tabs", { action: "list" });
    for (const tool of [
      "get_content",
      "screenshot",
      "diagnostics",
      "network",
      "frames",
      "metrics",
    ]) {
      await reins.ok(tool);
    }
  });
}

test("--allow does not apply in plan-only", async (t) => {
  const { reins, site } = await ownReins(t, { args: ["--mode", "plan-only"] });
  await reins.refused("navigate", { url: site.url("/signup.html") }, /denied/i);
  assert.deepEqual(site.requests, []);
});

test("--allow control@SITE covers that site, and no other port or host", async (t) => {
  const { reins, site, open } = await ownReins(t, controlHere);
  await reins.ok("click", { ref: ref(await open("/signup.html"), "button", "Save") });
  assert.equal((await site.seen("saved")).length, 1);

  for (const other of [await siteFor(t), await siteFor(t, { host: "127.0.0.2" })]) {
    await reins.refused("navigate", { url: other.url("/ledger.html") }, /denied/i);
    assert.deepEqual(other.requests, []);
  }
});

test("--allow control@SITE does not follow a redirect to another site", async (t) => {
  const { reins, site } = await ownReins(t, controlHere);
  const other = await siteFor(t, { host: "127.0.0.2" });
  await reins.call("navigate", {
    url: site.url(withQuery("/redirect", { to: other.url("/ledger.html") })),
  });

  assert.ok((await reins.call("click", { selector: "#transfer", timeoutMs: 1000 })).isError);
  assert.deepEqual(await other.seen("click"), []);
});

for (const host of ["127.0.0.1", "127.0.0.2"]) {
  test(`--allow control@SITE does not cover another site's frame (${host})`, async (t) => {
    const { reins, open } = await ownReins(t, controlHere);
    const other = await siteFor(t, { host });
    await open(withQuery("/framed.html", { src: other.url("/signup.html") }));
    await reins.ok("wait_for", { text: "bookbinding", timeoutMs: 30_000 });
    const page = await reins.ok("get_content");
    const name = ref(page, "textbox", "Name");

    await reins.refused("click", { ref: ref(page, "button", "Save") }, /denied/i);
    await reins.refused("type", { ref: name, text: "Ada" }, /denied/i);
    await reins.refused(
      "form",
      { action: "fill", fields: [{ ref: name, value: "Ada" }] },
      /denied/i,
    );
    await reins.ok("screenshot");
    await reins.refused("click", { x: 400, y: 300 }, /denied/i);
    await reins.call("press_key", { key: "Tab" });
    await reins.call("press_key", { key: "x" });

    await other.flush();
    assert.deepEqual(other.events, []);
  });
}

test("in cautious, a frame of a site with no grant is in no read and no screenshot", async (t) => {
  const { reins, open } = await ownReins(t, (site) => ({
    ...controlHere(site),
    args: ["--mode", "cautious"],
  }));
  const other = await siteFor(t, { host: "127.0.0.2" });
  await open(withQuery("/framed.html", { src: other.url("/desk.html") }));
  await other.waitFor("shown");

  assert.doesNotMatch((await reins.ok("get_content")).text, /Stamp/);
  await reins.refused("screenshot", {}, /not approved for/);
});
