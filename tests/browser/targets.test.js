import assert from "node:assert/strict";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { ownReins, sharedReins } from "./harness.js";

const setUp = sharedReins();

test("a selector with one match is a target", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/people.html");

  await reins.ok("click", { selector: "tr:last-child button" });
  assert.deepEqual(await site.seen("deleted"), ["Carol"]);
});

test("an ambiguous selector is refused with matches that can be used", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/people.html");

  const refusal = await reins.refused("click", { selector: "button" }, /matches 3 elements/);
  assert.deepEqual(await site.seen("click"), []);

  await reins.ok("click", { ref: ref(refusal, "button", "Delete", "Alice") });
  assert.deepEqual(await site.seen("deleted"), ["Alice"]);
});

for (const [situation, target, reason] of [
  ["a selector without a match", { selector: "#absent", timeoutMs: 1000 }, /#absent|match/],
  ["a malformed selector", { selector: "button[" }, /selector/i],
  ["a ref that was never given", { ref: "e999999" }, /e999999/],
  ["a malformed ref", { ref: "Delete" }, /ref/i],
  ["no target", {}, /ref/i],
  ["x without y", { x: 10 }, /\by\b/],
]) {
  test(`${situation} is an error`, async (t) => {
    const { reins, site, open } = await setUp(t);
    await open("/people.html");

    await reins.refused("click", target, reason);
    assert.deepEqual(await site.seen("click"), []);
  });
}

test("coordinates land on the pixel meant", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/board.html");
  const afterLooking = async (tool, input) => {
    await reins.ok("screenshot");
    await reins.ok(tool, input);
  };

  await afterLooking("hover", { x: 30, y: 40 });
  assert.deepEqual((await site.seen("mousemove")).at(-1), { x: 30, y: 40 });

  await afterLooking("click", { x: 123, y: 77 });
  await afterLooking("drag", { from: { x: 20, y: 20 }, to: { x: 300, y: 200 } });
  assert.deepEqual(await site.seen("mousedown"), [
    { x: 123, y: 77 },
    { x: 20, y: 20 },
  ]);
  assert.deepEqual(await site.seen("mouseup"), [
    { x: 123, y: 77 },
    { x: 300, y: 200 },
  ]);

  await afterLooking("scroll", { x: 100, y: 350, dy: 120 });
  const { page, pane } = await site.tell("position");
  assert.deepEqual({ page, pane }, { page: 0, pane: 120 });
});

for (const [event, happen] of [
  ["the page scrolled itself", ({ site }) => site.tell("scroll")],
  ["a scroll", ({ reins }) => reins.ok("scroll", { dy: 40 })],
  ["a navigation", ({ open }) => open("/board.html?again")],
]) {
  test(`coordinates are refused after ${event}, until a new screenshot`, async (t) => {
    const scene = await setUp(t);
    const { reins, site, open } = scene;
    await open("/board.html");
    await reins.ok("screenshot");
    await happen(scene);

    await reins.refused("click", { x: 50, y: 50 }, /screenshot/i);
    assert.deepEqual(await site.seen("click"), []);

    await reins.ok("screenshot");
    await reins.ok("click", { x: 50, y: 50 });
    assert.deepEqual(await site.seen("click"), ["board"]);
  });
}

test("coordinates outside the viewport are refused", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/board.html");
  await reins.ok("screenshot");

  await reins.refused("click", { x: 50, y: 2900 }, /viewport|outside/i);
  assert.deepEqual(await site.seen("click"), []);
});

test("strict mode takes refs only, and voids them after each action", async (t) => {
  const { reins, site, open } = await ownReins(t, {
    config: { tools: { browser: { strict: true } } },
  });
  await open("/signup.html");
  await reins.ok("screenshot");
  await reins.refused("click", { selector: "#save" }, /strict/i);
  await reins.refused("click", { x: 50, y: 50 }, /strict/i);

  const page = await reins.ok("get_content");
  await reins.ok("type", { ref: ref(page, "textbox", "Name"), text: "Ada" });
  await reins.refused("click", { ref: ref(page, "button", "Save") }, /stale|strict/i);
  assert.deepEqual(await site.seen("saved"), []);

  await reins.ok("click", { ref: ref(await reins.ok("get_content"), "button", "Save") });
  assert.deepEqual(await site.seen("saved"), [{ name: "Ada", email: "" }]);
});
