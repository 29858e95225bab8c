// Nothing happens twice, late, or without a call that asked for it.

import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { until } from "../support/until.js";
import { assertHolds, ownReins, sharedReins, siteFor } from "./harness.js";

const setUp = sharedReins();
const posts = (site) => site.requests.filter(({ method }) => method === "POST").length;

test("a reload does not send a form again", async (t) => {
  const { reins, site, open } = await setUp(t);
  await reins.ok("click", { ref: ref(await open("/repeat.html"), "button", "Order") });

  await reins.refused("navigate", { action: "reload" }, /send the form again/);
  assert.equal(posts(site), 1);
});

test("the page that a form redirected to can be reloaded", async (t) => {
  const { reins, site, open } = await setUp(t);
  await reins.ok("click", { ref: ref(await open("/repeat.html"), "button", "Order and move on") });

  assertHolds(await reins.ok("navigate", { action: "reload" }), 'button "Save"');
  assert.equal(posts(site), 1);
});

test("a cancelled call does not set its field once that is enabled", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/patience.html");

  const input = { selector: "#plan", text: "Paid", timeoutMs: 60_000 };
  const signal = AbortSignal.timeout(1500);
  await assert.rejects(
    reins.client.callTool({ name: "browser_type", arguments: input }, undefined, { signal }),
  );
  // Calls take turns, so this one returns after the cancelled one has ended.
  await reins.ok("get_content");
  await site.tell("enable");
  assert.equal(await site.tell("value", "plan"), "Free");
});

test("a form fill stops at its deadline, and is not submitted", async (t) => {
  const { reins, site, open } = await setUp(t);
  const page = await open("/patience.html");
  const fields = Array.from({ length: 10 }, (_, index) => ({
    ref: ref(page, "textbox", `Slow ${index + 1}`),
    value: "text",
  }));

  const fill = { action: "fill", fields, submit: ref(page, "button", "Finish"), timeoutMs: 1000 };
  await reins.refused("form", fill, /Set [1-4] of 10[^]*nothing was submitted/);
  assert.deepEqual(await site.seen("submitted"), []);
});

test("one action lets a page start ten downloads", async (t) => {
  const { reins, site, open } = await ownReins(t);
  await open("/repeat.html");
  let told = (await reins.ok("click", { selector: "#flood" })).text;
  await site.waitFor("flooded");

  await until("the downloads to end", async () => {
    told += (await reins.ok("get_content")).text;
    return /cancelled/.test(told) && told.match(/Downloaded /g).length >= 10;
  });
  const files = await readdir(join(reins.workspace, "downloads"));
  assert.equal(files.filter((name) => name.endsWith(".txt")).length, 10);
});

test("a navigation that was refused earlier does not fail the next click", async (t) => {
  const { reins, site, open } = await setUp(t);
  const refused = await siteFor(t, { host: "127.0.0.3" });
  const like = ref(await open("/repeat.html"), "button", "Like");
  await site.tell("leave", refused.url("/signup.html"));

  assertHolds(await reins.ok("click", { ref: like }), 'Clicked button "Like"');
  assert.deepEqual(await site.seen("click"), ["like"]);
  assert.deepEqual(refused.requests, []);
});
