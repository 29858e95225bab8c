import assert from "node:assert/strict";
import { test } from "node:test";
import { openSignup } from "../cli/steps.js";
import { BROWSER_READY, setUp, stepsOf } from "../support/app/index.js";
import { assertIncludes } from "../support/cli.js";
import { hold, httpError, say } from "../support/model/index.js";

test("a run can be watched, steered, stopped and tried again", async (t) => {
  const { start, model, site, desktop } = await setUp(t, { config: BROWSER_READY });
  const step = stepsOf(t);
  const app = await start();
  const streaming = (reply) =>
    app.find("article", "Reins", ({ text, busy }) => busy && text === reply);

  async function assertNextMessageWorks(message) {
    model.add(say(`Heard: ${message}`));
    await app.send(message);
    await app.finished(`Heard: ${message}`);
    assertIncludes(model.requests.at(-1).userText, message);
  }

  const firstReply = hold();

  await step("text shows before the reply ends", async () => {
    model.add(say("Thinking of Monday.", { hold: firstReply }), say("Friday it is."));
    await app.send("Pick a day");
    await streaming("Thinking of Monday.");
  });

  await step("a message typed during the run is queued, then reaches the model", async () => {
    await app.send("Make it Friday");
    await app.find("article", "You", ({ text }) => /Make it Friday.*Queued/.test(text));
    firstReply.release();
    await app.finished("Friday it is.");
    assertIncludes(model.requests.at(-1).userText, "Make it Friday");
    await app.find("article", "You", ({ text }) => text === "Make it Friday");
  });

  await step("Stop during a stream hangs up, keeps the text and runs no call", async () => {
    const pause = hold("end");
    model.add(say("Opening it.", { ...openSignup(site), hold: pause }));
    await app.send("Open the form");
    await streaming("Opening it.");
    await app.send("Wait");
    await app.click("button", "Stop");
    await app.finished("Opening it.");
    await app.find("article", "You", ({ text }) => /^Wait Not read yet/.test(text));
    await pause.closed;
    await assertNextMessageWorks("Never mind");
    assert.deepEqual(site.requests, []);
  });

  await step("Stop with a card open withdraws it", async () => {
    model.add(openSignup(site));
    await app.send("Open it after all");
    await app.card(/Open/);
    await desktop.run("xdotool", "windowsize", app.id, 420, 600);
    await app.eventually("the resize", () => app.evaluate(() => innerWidth === 420));
    const scrollUp = (pixels) =>
      app.evaluate((pixels) => {
        const log = document.querySelector("[role=log]");
        log.dispatchEvent(new Event("wheel"));
        log.scrollTop = log.scrollHeight - log.clientHeight - pixels;
      }, pixels);
    await scrollUp(10_000);
    await app.find("button", "Jump to latest");
    // It would lie over the card's answers.
    await scrollUp(70);
    await app.gone("button", "Jump to latest");
    await app.click("button", "Stop");
    await app.find("button", /^Open .* Not started$/);
    await app.gone("region", /^Approval needed/);
    await assertNextMessageWorks("Leave it");
    assert.match(model.requests.at(-1).lastResult.text, /The run was stopped/);
    assert.deepEqual(site.requests, []);
  });

  await step("a failed run names the cause, and Try again goes on", async () => {
    model.add(httpError(402, { message: "Out of credit" }), say("Paid up."));
    await app.send("One more thing");
    await app.find("note", /402: Out of credit.*spending limit/);
    await app.click("button", "Try again");
    await app.finished("Paid up.");
    assert.equal(model.requests.at(-1).userText.split("One more thing").length, 2);
    await app.gone("button", "Try again");
  });
});
