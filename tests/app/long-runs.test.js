import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp, stepsOf } from "../support/app/index.js";
import { ENTER } from "../support/app/screen.js";
import { call, fault, hold, say } from "../support/model/index.js";

const config = {
  agent: { maxSteps: 2 },
  models: { "scripted-1": { price: { input: 2, output: 10, cachedInput: 0.2 } } },
};

test("a session shows what it costs, waits and pauses openly, and changes its model", async (t) => {
  const { start, model } = await setUp(t, { config, listBoth: true });
  const step = stepsOf(t);
  const app = await start();
  const footer = (pattern) =>
    app.eventually(`the footer to match ${pattern}`, async () =>
      pattern.test(await app.evaluate(() => document.querySelector("footer").textContent)),
    );

  async function assertAnsweredBy(id) {
    await app.find("button", `Model: ${id}`);
    const reply = `Reply ${model.requests.length}.`;
    model.add(say(reply));
    await app.send("Who is there?");
    await app.finished(reply);
    assert.equal(model.requests.at(-1).body.model, id);
  }

  await step("the footer has tokens, cache hits and cost, in brief and in full", async () => {
    model.add(say("Hello.", { usage: { input: 12_000, cacheRead: 9000, output: 100 } }));
    await app.send("Say hello");
    await app.finished("Hello.");
    await footer(/12K in · 100 out · 75% cached · \$0\.0088/);
    await footer(/12,000 tokens in, 9,000 of them from the cache; 100 out; \$0\.0088/);
  });

  await step("a retry counts down, and its cause shows once", async () => {
    model.add(fault("rateLimit", { retryAfterMs: 3000 }), say("Through."));
    await app.send("Try now");
    await app.find("timer", /Trying again in [23] s/);
    const notes = await app.all("note");
    assert.equal(notes.length, 1);
    assert.match(notes[0].text, /429/);
    await app.find("timer", "Trying again in 1 s");
    await app.finished("Through.");
    assert.deepEqual(await app.all("timer"), []);
    await app.find("note", /That held up the reply/);
  });

  await step("a limit pauses the run and asks, and Continue goes on", async () => {
    const list = () => call("local_list");
    model.add(list(), list(), say("Nothing there."));
    await app.send("Look around");
    await app.find("note", /limit of 2 steps/);
    await app.find("log", "Conversation", ({ text }) => text.includes("Should Reins go on?"));
    await app.click("button", "Continue");
    await app.finished("Nothing there.");
  });

  await step("/model completes a listed model, whose price is unknown", async () => {
    await app.fill("Message", "/model scr");
    await app.find("option", model.otherId);
    await app.click("option", model.otherId);
    await assertAnsweredBy(model.otherId);
    await footer(/at least \$0\.0/);
    await app.send("/model default");
    await assertAnsweredBy(model.id);
  });

  await step("the picker switches by keyboard, and in the midst of a run", async () => {
    const pause = hold();
    model.add(call("local_list", {}, { hold: pause }), say("Switched."));
    await app.send("Look again");
    await pause.reached;
    await app.send("/model");
    await app.find("option", model.otherId);
    await app.press("Down", "Return");
    await app.find("button", `Model: ${model.otherId}`);
    pause.release();
    await app.finished("Switched.");
    assert.equal(model.requests.at(-1).body.model, model.otherId);
  });

  await step("the footer opens it too, and it leads to the settings", async () => {
    await app.click("button", `Model: ${model.otherId}`);
    await app.fill("Find a model", `unlisted${ENTER}`);
    await app.click("button", "Model: unlisted");
    await app.click("option", `${model.id} Default`);
    await app.click("button", `Model: ${model.id}`);
    await app.click("button", "Model settings");
    await app.find("dialog", "Settings", ({ text }) => text.includes("REINS_PROVIDER chose"));
  });
});
