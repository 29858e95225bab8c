import assert from "node:assert/strict";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { until } from "../support/until.js";
import { assertHolds, assertLacks, ownReins, within } from "./harness.js";

test("a frozen page is named within 5 s, and a refused click does not land later", async (t) => {
  const { reins, site, open } = await ownReins(t);
  const like = { ref: ref(await open("/frozen.html"), "button", "Like") };
  await site.tell("freeze");
  await until("the page to freeze", () => site.isHeld("freeze"));

  await within(5000, () => reins.refused("get_content", {}, /not responding/i));
  await reins.refused("click", like, /not responding/i);
  const script = { expression: "like.click()", timeoutMs: 1000 };
  await reins.refused("execute_js", script, /not responding/i);

  await site.release("freeze");
  await site.waitFor("thawed");
  assertHolds(await reins.ok("get_content"), 'button "Like"');
  assert.deepEqual(await site.seen("click"), []);
});

test("a click that freezes the page says so, and reset gets out", async (t) => {
  const { reins, open } = await ownReins(t);
  const spin = ref(await open("/frozen.html"), "button", "Spin");

  assert.match((await reins.call("click", { ref: spin })).text, /not responding/i);
  await reins.ok("reset");
  assertHolds(await open("/signup.html"), 'button "Save"');
});

test("navigating replaces a tab that is frozen, and keeps one that has thawed", async (t) => {
  const { reins, site, open } = await ownReins(t);
  async function freeze() {
    await site.tell("freeze");
    await until("the page to freeze", () => site.isHeld("freeze"));
    await reins.refused("get_content", { timeoutMs: 1000 }, /not responding/i);
  }

  await open("/frozen.html");
  await freeze();
  await site.release("freeze");
  await site.waitFor("thawed");
  assertLacks(await open("/frozen.html?again"), "took its place");

  await freeze();
  assertHolds(
    await open("/signup.html"),
    'button "Save"',
    "Tab t1 had frozen",
    "t2 took its place",
  );
});
