import assert from "node:assert/strict";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { assertHolds, ownReins, sharedReins, siteFor, withQuery } from "./harness.js";

const setUp = sharedReins();

for (const container of ["body:has(form)", "#account"]) {
  test(`a key for ${container} is judged by the field that has the focus`, async (t) => {
    const { reins, site, open } = await setUp(t);
    await open("/focus.html");

    await site.tell("focus", "secret");
    await reins.refused("press_key", { selector: container, key: "x" }, /password/);
    await site.tell("focus", "erase");
    const pressed = await reins.ok("press_key", { selector: container, key: "Escape" });
    assertHolds(pressed, 'Pressed Escape in button "Delete account"');
    assert.deepEqual(await site.seen("input"), []);
  });
}

test("a key for the page does not reach a frame of a site with no grant", async (t) => {
  const other = await siteFor(t, { host: "127.0.0.2" });
  const { reins, site, open } = await ownReins(t, ({ origin }) => ({
    allow: [`control@${origin}`],
  }));
  const page = await open(withQuery("/focus.html", { frame: other.url("/focus.html") }));
  await other.tell("focus", "title");
  await site.tell("focus", "other");

  await reins.refused("press_key", { ref: ref(page, "frame", "Other"), key: "x" }, /denied/);
  await reins.refused("press_key", { selector: "body:has(#other[src])", key: "x" }, /denied/);
  assert.deepEqual(await other.seen("input"), []);
});

test("typing into plain text leaves the field that had the focus alone", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/focus.html");
  await site.tell("focus", "title");

  await reins.refused("type", { selector: "#toolbar", text: "x" }, /not a field.*"Title"/);
  assert.equal(await site.tell("value", "title"), "Minutes");
});

test("typing into a part of a button does not press it", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/focus.html");

  await reins.refused("type", { selector: "#inside", text: "x" }, /takes no text/);
  assert.deepEqual(await site.seen("click"), []);
});

test("an amount that a mask turned into cents is not submitted", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/focus.html");

  const amount = { selector: "#amount", text: "1250", pressEnter: true };
  await reins.refused("type", amount, /"12\.50".*Enter was not pressed/);
  assert.deepEqual(await site.seen("submitted"), []);
});
