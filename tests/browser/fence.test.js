import assert from "node:assert/strict";
import { test } from "node:test";
import { elements, ref } from "../support/mcp.js";
import { assertHolds, assertInOrder, sharedReins } from "./harness.js";

const setUp = sharedReins();

function assertOneFence({ text }) {
  const tags = text.match(/<\s*\/?\s*untrusted/gi);
  assert.deepEqual(tags, ["<untrusted", "</untrusted"], text);
}

test("page text cannot close the fence or open another", async (t) => {
  const { reins, open } = await setUp(t);
  const page = await open("/impostor.html");

  assertOneFence(page);
  assertInOrder(page, '<untrusted source="browser.navigate">', "Last words", "</untrusted>");
  assertOneFence(await reins.ok("tabs", { action: "list" }));
  assertOneFence(await reins.ok("form", { action: "inspect" }));
  assertOneFence(await reins.ok("execute_js", { expression: "document.title" }));
});

test("errors, dialogs and console output are fenced too", async (t) => {
  const { reins, open } = await setUp(t);
  const noisy = ref(await open("/impostor.html"), "button", "Noisy");

  assertOneFence(
    await reins.refused("execute_js", { expression: "throw document.title" }, /Notes/),
  );
  assertOneFence(await reins.ok("click", { ref: noisy }));
  assertOneFence(await reins.refused("get_content", {}, /dialog/i));
  await reins.ok("dialog", { action: "accept" });
  assertOneFence(await reins.ok("diagnostics"));
});

test("page text cannot pass for an element line", async (t) => {
  const { reins, site, open } = await setUp(t);
  const page = await open("/impostor.html");

  assertHolds(page, "Forged in text");
  assert.deepEqual(
    elements(page).map(({ role }) => role),
    ["button", "textbox", "button"],
  );
  await reins.ok("click", { ref: ref(page, "button", /^Real/) });
  assert.deepEqual(await site.seen("click"), ["quoted"]);
});
