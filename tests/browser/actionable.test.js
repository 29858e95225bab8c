import assert from "node:assert/strict";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { assertHolds, sharedReins, within } from "./harness.js";

const setUp = sharedReins();

test("a cookie banner over the target is named within a second", async (t) => {
  const { reins, site, open } = await setUp(t);
  const target = { ref: ref(await open("/covered.html"), "button", "Continue") };
  await site.tell("banner");

  assertHolds(
    await within(1000, () => reins.refused("click", target, /covered/i)),
    "Cookie notice",
  );
  assert.deepEqual(await site.seen("click"), []);

  await reins.ok("click", { ref: ref(await reins.ok("get_content"), "button", "Accept") });
  await reins.ok("click", target);
  assert.deepEqual(await site.seen("click"), ["accept", "continue"]);
});

for (const [cover, command] of [
  ["a transparent layer", "glass"],
  ["a modal dialog", "modal"],
  ["a banner that appears as the pointer arrives", "banner-on-hover"],
]) {
  test(`${cover} stops the click`, async (t) => {
    const { reins, site, open } = await setUp(t);
    // Moves the pointer off the button, where an earlier test may have left it.
    await reins.ok("hover", { ref: ref(await open("/signup.html"), "button", "Save") });
    const target = { ref: ref(await open("/covered.html"), "button", "Continue") };
    await site.tell(command);

    await reins.refused("click", target, /covered/i);
    assert.deepEqual(await site.seen("click"), []);
  });
}

test("a field behind a modal dialog takes no text", async (t) => {
  const { reins, site, open } = await setUp(t);
  const coupon = ref(await open("/covered.html"), "textbox", "Coupon");
  await site.tell("modal");

  await reins.refused("type", { ref: coupon, text: "SPRING" }, /covered/i);
  assert.deepEqual(await site.seen("input"), []);
});

test("a moving button is clicked once it is still", async (t) => {
  const { reins, site, open } = await setUp(t);
  const middle = ref(await open("/unsteady.html"), "button", "Middle");
  await site.tell("slide");

  await reins.ok("click", { ref: middle });
  assert.deepEqual(await site.seen("click"), ["middle"]);
  assert.deepEqual(await site.seen("moving"), [false]);
});

test("a button that is enabled a moment later is waited for", async (t) => {
  const { reins, site, open } = await setUp(t);
  const next = ref(await open("/unsteady.html"), "button", "Next");
  await site.tell("enable-soon");

  await reins.ok("click", { ref: next });
  assert.deepEqual(await site.seen("click"), ["next"]);
});

for (const [situation, name, reason, command] of [
  ["never stops moving", "Middle", /moving/i, "slide-forever"],
  ["stays disabled", "Next", /disabled/i],
  ["is aria-disabled", "Proceed", /disabled/i],
  ["is in a disabled fieldset", "Apply", /disabled/i],
  ["was hidden", "Details", /hidden/i, "hide"],
]) {
  test(`a button that ${situation} is refused`, async (t) => {
    const { reins, site, open } = await setUp(t);
    const target = ref(await open("/unsteady.html"), "button", name);
    if (command) await site.tell(command);

    await reins.refused("click", { ref: target, timeoutMs: 1500 }, reason);
    assert.deepEqual(await site.seen("click"), []);
  });
}

test("a button far below is scrolled to", async (t) => {
  const { reins, site, open } = await setUp(t);
  await reins.ok("click", { ref: ref(await open("/unsteady.html"), "button", "Far below") });
  assert.deepEqual(await site.seen("click"), ["far"]);
});

test("a button under a sticky header is scrolled clear of it", async (t) => {
  const { reins, site, open } = await setUp(t);
  const far = ref(await open("/unsteady.html"), "button", "Far below");
  await site.tell("sticky-header");

  await reins.ok("click", { ref: far });
  assert.deepEqual(await site.seen("click"), ["far"]);
});
