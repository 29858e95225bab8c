import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp, stepsOf } from "../support/app/index.js";
import { assertIncludes } from "../support/cli.js";

test("on a fresh home with no model, the tour is offered and completes", async (t) => {
  const { start, model, desktop } = await setUp(t);
  const step = stepsOf(t);
  const app = await start({});
  const coachSays = (words) => app.find("region", "Tour", ({ text }) => text.includes(words));

  await step("it is offered on the first screen, and says what it is", async () => {
    await app.find("heading", "Welcome to Reins");
    await app.click("button", "Take the tour");
    assertIncludes((await app.card(/Practice order/)).text, "Click the button “Send the order”");
    await coachSays("A bundled routine on a bundled practice site. No model is used.");
  });

  await step("leaving it after a take-back leaves nothing held", async () => {
    await app.click("button", "Take back");
    await coachSays("Everything has stopped");
    await app.click("button", "Allow Reins again and leave");
    // From here on the welcome is over, and the tour is taken from the empty chat.
    await app.click("button", "Record a routine, with no model");
    await app.click("button", "Cancel");
    await app.click("button", "Take the tour");
    await app.card(/Practice order/);
  });

  await step("a denial runs nothing, and the lesson can be tried again by keyboard", async () => {
    await app.answer(/Practice order/, "Deny");
    await coachSays("Nothing was done");
    await app.press("Tab", "Tab", "Return");
  });

  await step("a lesson whose session is deleted can be begun again", async () => {
    await app.answer(/Practice order/, "Deny");
    await coachSays("Nothing was done");
    await app.evaluate(() =>
      document.querySelector("[aria-current] + [aria-haspopup=menu]").click(),
    );
    await app.click("menuitem", "Delete");
    await app.click("button", "Delete session");
    await coachSays("This lesson’s session was deleted");
    await app.click("button", "Try again");
  });

  await step("the approved routine places an order in a real browser", async () => {
    await app.answer(/Practice order/, "Allow once");
    await desktop.findWindow("--name", "Practice bakery");
    await coachSays("That was an approval");
    assert.match((await app.find("region", /^Outputs/)).text, /order_number P-\d{4}/);
    await app.eventually(
      "the window to come before the browser",
      async () => (await desktop.run("xdotool", "getactivewindow").catch(String)) === app.id,
    );
  });

  await step("the take-back key stops the second routine", async () => {
    await app.click("button", "Next lesson");
    await app.card(/Practice tidy-up/);
    await app.answer(/Practice tidy-up/, "Allow once");
    await app.find("button", /^Opened .* Done$/);
    await coachSays("Ctrl+Alt+K");
    await desktop.run("xdotool", "key", "ctrl+alt+k");
    await coachSays("Everything has stopped");
    await app.find("button", /Practice tidy-up.* Stopped$/);
    await app.click("button", "Allow Reins again");
    await coachSays("That was a take-back");
  });

  await step("an order is recorded with real keys, and repeated for three rows", async () => {
    await app.click("button", "Next lesson");
    await app.find("button", /^Opened .* Recorded$/);
    await coachSays("Show Reins how to order");
    const id = await desktop.findWindow("--name", "Practice bakery");
    const keys = (...keys) =>
      desktop.run("xdotool", "windowactivate", "--sync", id, "key", "--delay", 80, ...keys);
    await keys("Tab", "Return");
    await app.find("button", /“Add”.* Recorded$/);
    await keys("Tab", "Tab", "Tab", "A", "d", "a", "Tab", "Down", "Tab", "Return");
    await app.find("button", /“Send the order”.* Recorded$/);
    await app.click("button", "Stop");
    await coachSays("Now let Reins repeat it");
    await app.click("button", "Run three rows");
    await app.answer(/Your practice order/, "Allow once");
    await coachSays("Tour complete");
    await app.find("note", /^3 of 3 rows done/);
  });

  await step("it leads to set-up, and is offered again later", async () => {
    await app.click("button", "Set up Reins");
    await app.click("button", "Skip for now");
    await app.find("heading", "Choose a browser");
    await app.click("button", "Skip");
    await app.gone("heading", "Choose a browser");
    await app.click("button", "Skip");
    await app.find("button", "Browser off");
    await app.send("/routine");
    await app.find("status", "No routines yet");
    await app.find("button", "Take the tour");
    assert.deepEqual(model.requests, []);
  });
});
