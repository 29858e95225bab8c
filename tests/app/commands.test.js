import assert from "node:assert/strict";
import { test } from "node:test";
import { ADA, fillSignup, openSignup } from "../cli/steps.js";
import { BROWSER_READY, setUp, stepsOf } from "../support/app/index.js";
import { assertIncludes } from "../support/cli.js";
import { newConversation, say } from "../support/model/index.js";

const CONFIRMATION = "Turn on session Auto?";

test("commands and session Auto", async (t) => {
  const config = { ...BROWSER_READY, tools: { browser: { mode: "headless" } } };
  const { start, model, site } = await setUp(t, { config });
  const step = stepsOf(t);
  let app = await start();
  const autoIs = (on) => app.find("switch", "Session Auto", ({ checked }) => checked === on);

  await step("the composer has the focus at start, and /help lists the commands", async () => {
    await app.find("textbox", "Message");
    await app.press("slash", "h", "e", "l", "p", "Return");
    const { text } = await app.find("dialog", "Help");
    for (const name of ["/browser", "/new", "/resume", "/mode"]) assertIncludes(text, name);
    await app.press("Escape");
    await app.gone("dialog");
  });

  await step("Esc closes a sheet from its search box", async () => {
    await app.send("/tools");
    await app.click("searchbox");
    await app.press("a", "Escape");
    await app.gone("dialog");
  });

  await step("an unknown command is kept, and not sent", async () => {
    await app.type("/teleport");
    await app.find("alert", /no command \/teleport/);
    assert.equal(await app.draft(), "/teleport");
    assert.deepEqual(model.requests, []);
  });

  await step("/browser on applies from the next session", async () => {
    model.add(say("Hello."));
    await app.send("Say hello");
    await app.finished("Hello.");
    await app.send("/browser on");
    await app.find("status", /browser is on from the next session/);

    model.add(openSignup(site), say("I cannot."));
    await app.send("Open the form");
    await app.finished("I cannot.");
    assert.match(model.requests.at(-1).lastResult.text, /browser is off/);
    assert.deepEqual(site.requests, []);

    await app.send("/new");
    await app.find("heading", "New session");
    await app.find("button", "Browser on");
  });

  await step("/mode takes a name, or opens the menu", async () => {
    await app.send("/mode plan-only");
    await app.find("button", "Mode: Plan only");
    await app.send("/mode");
    await app.click("menuitemradio", "Cautious");
    await app.find("button", "Mode: Cautious");
  });

  await step("Shift+Tab asks the first time only", async () => {
    await app.press("shift+Tab");
    await app.find("dialog", CONFIRMATION);
    await app.click("button", "Cancel");
    await autoIs(false);

    await app.press("shift+Tab");
    await app.click("button", "Turn on Auto");
    await autoIs(true);
    await app.press("shift+Tab");
    await autoIs(false);
    await app.press("shift+Tab");
    await autoIs(true);
  });

  await step("session Auto acts with no cards", async () => {
    model.add(newConversation, openSignup(site), ...fillSignup, say("Filled."));
    await app.send("Sign me up");
    await app.finished("Filled.");
    assert.deepEqual(await site.seen("saved"), [ADA]);
    assert.ok(!model.requests.at(-1).userText.includes("Say hello"));
  });

  await step("after a restart, /resume finds the mode kept and session Auto off", async () => {
    await app.quit();
    app = await start();
    await app.send("/resume");
    await app.find("dialog", "Resume a session");
    await app.click("button", /^Sign me up/);
    await app.finished("Filled.");
    await app.find("button", "Mode: Cautious");
    await autoIs(false);

    model.add(openSignup(site), say("Not opened."));
    await app.send("Again");
    await app.answer(/Open/, "Deny");
    await app.finished("Not opened.");
    await app.press("shift+Tab");
    await app.click("button", "Cancel");
  });

  await step("/browser off applies at once", async () => {
    await app.send("/browser off");
    await app.find("button", "Browser off");
    model.add(openSignup(site), say("It is off."));
    await app.send("And again");
    await app.finished("It is off.");
    assert.match(model.requests.at(-1).lastResult.text, /browser is off/);
  });
});
