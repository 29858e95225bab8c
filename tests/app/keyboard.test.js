import assert from "node:assert/strict";
import { test } from "node:test";
import { ADA, fillSignup, openSignup } from "../cli/steps.js";
import { BROWSER_READY, setUp, stepsOf } from "../support/app/index.js";
import { assertIncludes } from "../support/cli.js";
import { call, say } from "../support/model/index.js";
import { pending } from "../support/team.js";

const MOST_TABS = 40;

test("a task is steered by real keys alone", async (t) => {
  const { start, model, site, desktop } = await setUp(t, { config: BROWSER_READY });
  const step = stepsOf(t);
  const app = await start();
  const hasFocus = ({ element }) => app.evaluate((it) => it === document.activeElement, element);

  async function tabTo(role, name, key = "Tab") {
    const target = await app.find(role, name, ({ disabled }) => !disabled);
    for (let presses = 0; !(await hasFocus(target)); presses++) {
      assert.ok(presses < MOST_TABS, `${key} does not reach ${name}`);
      await app.evaluate(() => void (window.left = document.activeElement));
      await app.press(key);
      await app.eventually("the focus to move", () =>
        app.evaluate(() => document.activeElement !== window.left),
      );
    }
  }

  async function goToCard(title) {
    const card = await app.card(title);
    await app.press("ctrl+j");
    await app.eventually("the card to take the focus", () => hasFocus(card));
  }

  async function choose(button) {
    await tabTo("button", button);
    await app.press("Return");
  }

  await step("a card is allowed, and another denied with a note", async () => {
    model.add(call("tool_search", { query: "browser" }), openSignup(site), fillSignup[0]);
    model.add(...fillSignup, say("Signed up."), pending());
    await app.find("textbox", "Message");
    await app.press("G", "o", "Return");
    await goToCard(/Open/);
    await choose("Allow once");
    await goToCard(/“Name”/);
    await tabTo("textbox", "Note to the model");
    await desktop.run("xdotool", "type", "Try again");
    await tabTo("button", /^Deny/, "shift+Tab");
    await app.press("Return");
    await app.find("button", /“Name”.* Denied$/);
    await goToCard(/“Name”/);
    assertIncludes(model.requests.at(-1).lastResult.text, "Try again");
    await choose("Allow on this site for this session");
    await app.finished("Signed up.");
    assert.deepEqual(await site.seen("saved"), [ADA]);
  });

  await step("the grant of a run in the background is listed, and revoked", async () => {
    await tabTo("textbox", "Message");
    await app.press("O", "n", "Return");
    await app.find("button", "Stop");
    await app.press("ctrl+n");
    await app.gone("button", "Stop");
    await app.press("ctrl+comma");
    await tabTo("tab", "Model");
    await tabTo("tab", "Permissions", "Right");
    await app.press("Return");
    await app.find("region", "Grants", ({ text }) => text.includes("The running session “Go”"));
    await choose(/^Revoke/);
    await app.find("region", "Grants", ({ text }) => text.includes("No grants"));
    await app.press("Escape");
    await app.gone("dialog");
  });
});
