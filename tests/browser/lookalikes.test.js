// What a call names, and what could be taken for it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { element, elements, ref } from "../support/mcp.js";
import { assertHolds, assertLacks, sharedReins } from "./harness.js";

const setUpSite = sharedReins();

async function setUp(t) {
  const scene = await setUpSite(t);
  return { ...scene, page: await scene.open("/lookalikes.html") };
}

test("a key does not follow the focus from a toolbar to its button", async (t) => {
  const { reins, site } = await setUp(t);
  await reins.refused("press_key", { selector: "#bar", key: "Enter" }, /passed the focus on/);
  assert.deepEqual(await site.seen("click"), []);
});

test("a repeated key stops when its node belongs to another row", async (t) => {
  const { reins, site, page } = await setUp(t);
  const move = { ref: ref(page, "button", "Move", "Erin"), key: "ArrowDown", times: 2 };
  await reins.refused("press_key", move, /Pressed it 1 of 2 times/);
  assert.deepEqual(await site.seen("moved"), ["Erin"]);
});

test("the only row is stale once it names someone else", async (t) => {
  const { reins, site, page } = await setUp(t);
  await site.tell("reuse");
  await reins.refused("click", { ref: ref(page, "button", "Revoke") }, /stale/);
  assert.deepEqual(await site.seen("click"), []);
});

test("a row keeps the words that name its record", async (t) => {
  const { reins, site, page } = await setUp(t);
  const deletes = elements(page).filter(({ name }) => name === "Delete");
  assert.deepEqual(
    deletes.map(({ row }) => row),
    ["Bob Admin", "Alice Admin"],
  );

  const both = await reins.refused("click", { selector: ".act" }, /2 elements/);
  assert.match(element(both, "clickable", "Remove").row, /Carol/);
  assert.deepEqual(await site.seen("click"), []);
});

test("unseen text is in no value or selection, and a row is not taken for a field", async (t) => {
  const { reins, page } = await setUp(t);
  const selected = await reins.ok("press_key", { selector: "#note", key: "Control+a" });
  assertHolds(selected, 'selection="Hi Bye"');
  const added = await reins.ok("type", { selector: "#note", text: "!", append: true });
  for (const result of [page, selected, added]) assertLacks(result, "fixture-unseen", "combobox");
});

test("typing at the caret changes only what it says", async (t) => {
  const { reins, site } = await setUp(t);
  await reins.ok("click", { selector: "#first" });
  await reins.refused("type", { selector: "#second", text: "x", atCaret: true }, /caret is not/);

  await reins.ok("press_key", { selector: "#zip", key: "Home" });
  await reins.ok("type", { text: "", atCaret: true });
  await reins.refused("type", { text: "3", atCaret: true, pressEnter: true }, /not pressed/);
  assert.equal(await site.tell("value", "zip"), "12345");
  assert.deepEqual(await site.seen("submitted"), []);
});

test("a tooltip that shows on hover does not make its button stale", async (t) => {
  const { reins, site } = await setUp(t);
  await reins.ok("click", { selector: "#tipped" });
  assert.deepEqual(await site.seen("click"), ["tipped"]);
});

test("a list that was only emptied, with a timer running, is pending", async (t) => {
  const { reins } = await setUp(t);
  assertHolds(await reins.ok("click", { selector: "#search" }), "Old hit", "Pending");
});
