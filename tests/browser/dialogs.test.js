import assert from "node:assert/strict";
import { test } from "node:test";
import { written } from "../fixtures/routes.js";
import { ref, tab } from "../support/mcp.js";
import {
  assertHolds,
  assertLacks,
  ownReins,
  promptly,
  sharedReins,
  siteFor,
  withQuery,
} from "./harness.js";

const setUp = sharedReins();
const QUESTION = "Discard the draft?";

for (const [action, answer, outcome] of [
  ["accept", true, "Draft discarded"],
  ["dismiss", false, "Draft kept"],
]) {
  test(`a click returns with its confirm, which dialog can ${action}`, async (t) => {
    const { reins, site, open } = await setUp(t);
    const discard = ref(await open("/dialogs.html"), "button", "Discard");

    const clicked = await promptly((timeoutMs) => reins.ok("click", { ref: discard, timeoutMs }));
    assertHolds(clicked, "confirm", QUESTION);
    assertHolds(await reins.ok("dialog", { action: "read" }), QUESTION);
    assertHolds(await reins.ok("dialog", { action }), outcome);
    assert.deepEqual(await site.seen("answer"), [answer]);
  });
}

test("other tools name an open dialog, and do not run once it closes", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/dialogs.html");
  await reins.ok("click", { selector: "#discard" });

  await reins.refused("get_content", {}, /Discard the draft/);
  await promptly((timeoutMs) =>
    reins.refused("click", { selector: "#rename", timeoutMs }, /Discard the draft/),
  );
  await reins.ok("dialog", { action: "dismiss" });
  assert.deepEqual(await site.seen("click"), ["discard"]);
});

test("a confirm from a timer that the click started is in its result", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/dialogs.html");

  assertHolds(await reins.ok("click", { selector: "#later" }), QUESTION);
  await reins.ok("dialog", { action: "accept" });
  assert.deepEqual(await site.seen("answer"), [true]);
});

test("a confirm from the page's own timer ends a wait", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/dialogs.html");
  await site.tell("ask-soon");

  assertHolds(
    await promptly((timeoutMs) => reins.call("wait_for", { text: "Never", timeoutMs })),
    QUESTION,
  );
  await reins.ok("dialog", { action: "dismiss" });
  assert.deepEqual(await site.seen("answer"), [false]);
});

test("a script that opens a dialog does not hold up the dialog tool", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/dialogs.html");

  assertHolds(await reins.call("execute_js", { expression: "ask()" }), QUESTION);
  await reins.ok("dialog", { action: "accept" });
  assert.deepEqual(await site.seen("answer"), [true]);
});

test("an alert on load is in the result of navigating", async (t) => {
  const { reins, site } = await setUp(t);
  const url = site.url("/dialogs.html?alert");

  assertHolds(
    await promptly((timeoutMs) => reins.ok("navigate", { url, timeoutMs })),
    "Welcome back",
  );
  await reins.ok("dialog", { action: "accept" });
  assertHolds(await reins.ok("get_content"), 'button "Discard"');
});

test("a prompt takes text", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/dialogs.html");

  assertHolds(await reins.ok("click", { selector: "#rename" }), "New name?");
  await reins.ok("dialog", { action: "accept", text: "Minutes" });
  assert.deepEqual(await site.seen("answer"), ["Minutes"]);
});

test("accepting one dialog does not answer the next", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/dialogs.html");

  assertHolds(await reins.ok("click", { selector: "#twice" }), "First notice");
  assertHolds(await reins.ok("dialog", { action: "accept" }), QUESTION);
  await reins.ok("dialog", { action: "dismiss" });
  assert.deepEqual(await site.seen("answer"), [false]);
});

test("accepting with no dialog open is an error", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/dialogs.html");
  await reins.refused("dialog", { action: "accept" }, /no dialog/i);
});

for (const [way, tool, input] of [
  ["a navigation", "navigate", (site) => ({ url: site.url("/signup.html") })],
  ["a reload", "navigate", () => ({ action: "reload" })],
  ["a link", "click", () => ({ selector: "#leave" })],
]) {
  test(`${way} away from unsaved text is reported, not accepted`, async (t) => {
    const { reins, site, open } = await setUp(t);
    await reins.ok("type", {
      ref: ref(await open("/unsaved.html"), "textbox", "Draft"),
      text: "Dear Ada",
    });

    const held = await reins.call(tool, input(site));
    assertHolds(held, "beforeunload");
    assert.equal(held.isError, tool === "navigate", "a click happened, but a navigation did not");
    await reins.ok("dialog", { action: "dismiss" });
    assert.equal(await site.tell("value", "draft"), "Dear Ada");

    await reins.call("navigate", { url: site.url("/signup.html") });
    await reins.ok("dialog", { action: "accept" });
    assertHolds(await reins.ok("wait_for", { text: "bookbinding" }), "found: true");
  });
}

test("a tab with unsaved text is closed only once its dialog is accepted", async (t) => {
  const { reins, site, open } = await ownReins(t);
  await open("/unsaved.html");
  await reins.ok("type", { selector: "#draft", text: "Dear Ada" });
  const close = {
    action: "close",
    tab: tab(await reins.ok("tabs", { action: "list" }), "Unsaved"),
  };

  await reins.refused("tabs", close, /unsaved changes/);
  await reins.ok("dialog", { action: "dismiss" });
  assert.equal(await site.tell("value", "draft"), "Dear Ada");

  await reins.refused("tabs", close, /unsaved changes/);
  await reins.ok("dialog", { action: "accept" });
  assertLacks(await reins.ok("tabs", { action: "list" }), "Unsaved");
});

test("a dialog's words are not shown from a site that may not be read", async (t) => {
  const other = await siteFor(t, { host: "127.0.0.2" });
  const { reins, site } = await ownReins(t, ({ origin }) => ({
    allow: [`control@${origin}`],
    args: ["--mode", "cautious"],
  }));
  const url = site.url(withQuery("/redirect", { to: other.url("/dialogs.html?alert") }));

  const arrived = await reins.call("navigate", { url });
  for (const result of [arrived, await reins.call("click", { selector: "#discard" })]) {
    assertHolds(result, "Dialog open");
    assertLacks(result, "Welcome back");
  }
});

test("a tab is not closed over an open dialog", async (t) => {
  const { reins, site, open } = await ownReins(t);
  await open("/dialogs.html");
  await reins.ok("click", { selector: "#discard" });

  await reins.refused("tabs", { action: "close", tab: "t1" }, /a dialog open/);
  await reins.ok("dialog", { action: "dismiss" });
  assert.deepEqual(await site.seen("answer"), [false]);
});

for (const dialog of ["alert", "confirm", "prompt"]) {
  test(`a tab that opens one ${dialog} after another can be closed`, async (t) => {
    const { reins, open } = await ownReins(t);
    await open(written(`<script>for (;;) ${dialog}("Again")</script>`));
    assertHolds(await reins.ok("dialog", { action: "dismiss" }), "Dialog open");
    await reins.ok("tabs", { action: "close", tab: "t1" });
    assertHolds(await open(written("<h1>Free</h1>")), "Free");
  });
}
