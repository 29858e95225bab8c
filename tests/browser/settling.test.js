import assert from "node:assert/strict";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { assertHolds, assertInOrder, assertLacks, promptly, sharedReins } from "./harness.js";

const setUp = sharedReins();

test("an action returns what is new and what is gone, not the whole page", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/requests.html");

  const result = await reins.ok("click", { selector: "#count" });
  assertInOrder(result, "New:", "Counted 1", "Removed:", "Nothing yet");
  assertLacks(result, "Load orders");
  assertHolds(await reins.ok("click", { selector: "#idle" }), "Nothing changed");
});

for (const [work, name] of [
  ["a 1.2 s request", "Load orders"],
  ["one request after another", "Load in steps"],
]) {
  test(`a click that starts ${work} shows the loaded state`, async (t) => {
    const { reins, open } = await setUp(t);
    const button = ref(await open("/requests.html"), "button", name);
    assertHolds(await reins.ok("click", { ref: button }), "Loaded 3 orders");
  });
}

test("a long poll is reported as pending, and its end with the next result", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/requests.html");

  const result = await reins.ok("click", { selector: "#poll" });
  assert.match(result.text, /Pending:.*\/held\/poll/s);
  assert.ok(site.isHeld("poll"));

  await site.release("poll", "a message");
  await site.waitFor("loaded");
  assertHolds(await reins.ok("click", { selector: "#idle" }), "Loaded a message");
});

test("constant polling holds up neither navigation nor a click", async (t) => {
  const { reins, site } = await setUp(t);
  const url = site.url("/requests.html?polling");
  await promptly((timeoutMs) => reins.ok("navigate", { url, timeoutMs }));

  const result = await promptly((timeoutMs) =>
    reins.ok("click", { selector: "#count", timeoutMs }),
  );
  assertHolds(result, "Counted 1");
  assert.ok(site.isHeld("background"));
});

test("a click that ends in a 404 and an exception says so", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/requests.html");

  const result = await reins.ok("click", { selector: "#broken" });
  assert.match(result.text, /Failed request: 404 .*\/missing/);
  assert.match(result.text, /Console error: .*Orders are unavailable/);
});

for (const [name, condition] of Object.entries({
  text: { text: "All done" },
  "a URL": { url: "/finished" },
  "an element": { selector: "#outcome" },
  "a hidden element": { selector: "#spinner", state: "hidden" },
  "an enabled button": { selector: "#next", state: "enabled" },
  "a disabled button": { selector: "#stop", state: "disabled" },
  "a checked box": { selector: "#agreed", state: "checked" },
  "an unchecked box": { selector: "#draft", state: "unchecked" },
  "a value": { selector: "#reference", value: "R-42" },
})) {
  test(`wait_for ${name} is false until it holds`, async (t) => {
    const { reins, site, open } = await setUp(t);
    await open("/waiting.html");
    assertHolds(await reins.ok("wait_for", { ...condition, timeoutMs: 300 }), "found: false");

    await site.tell("finish-soon");
    const result = await promptly((timeoutMs) => reins.ok("wait_for", { ...condition, timeoutMs }));
    assertHolds(result, "found: true");
  });
}

test("wait_for takes a ref", async (t) => {
  const { reins, site, open } = await setUp(t);
  const next = ref(await open("/waiting.html"), "button", "Next");

  await site.tell("finish-soon");
  assertHolds(await reins.ok("wait_for", { ref: next, state: "enabled" }), "found: true");
});

for (const condition of [{ navigation: true }, { text: "bookbinding" }]) {
  test(`wait_for ${Object.keys(condition)} sees the page go elsewhere`, async (t) => {
    const { reins, site, open } = await setUp(t);
    await open("/links.html");
    assertHolds(await reins.ok("wait_for", { ...condition, timeoutMs: 300 }), "found: false");

    const waiting = reins.ok("wait_for", { ...condition, timeoutMs: 30_000 });
    await site.tell("leave-soon");
    assertHolds(await waiting, "found: true");
  });
}
