import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHolds } from "../browser/harness.js";
import { BROWSER_READY, setUp, stepsOf } from "../support/app/index.js";
import { puppetOf } from "../support/app/puppet.js";

test("the model asks the user", async (t) => {
  const { start, model, site } = await setUp(t, {
    config: { ...BROWSER_READY, approvalMode: "auto" },
  });
  const step = stepsOf(t);
  const app = await start();
  const agent = puppetOf(app, model);

  await step(
    "a session starts with the light tools, and a search about reading finds the fetch first",
    async () => {
      const { tools } = await agent.start("Book a workshop");
      const others = tools.filter((name) => !/^(local|browser)_/.test(name));
      assert.deepEqual(others.toSorted(), ["agent_ask_user", "tool_search", "web_fetch"]);
      const { text } = await agent.ok("tool_search", { query: "read a web page" });
      assert.equal(/(web|browser)_\w+/.exec(text)[0], "web_fetch");
    },
  );

  await step(
    "a question is shown as text, and its answer comes back as the user's own words",
    async () => {
      const question = "Monday or <b>Friday</b>?";
      const answered = agent.ok("agent_ask_user", { question });
      assertHolds(await app.find("region", /^Question/), question);
      await app.send("Friday, please");
      await answered;
      assertHolds({ text: model.requests.at(-1).userText }, "Friday, please");
      await app.gone("region", /^Question/);
    },
  );

  await step("a browser with no window cannot be handed over", async () => {
    await agent.ok("navigate", { url: site.url("/login.html"), timeoutMs: 30_000 });
    await agent.refused("agent_ask_user", { question: "Sign in", handOver: true }, /no window/);
  });

  await step("Stop withdraws a question, and the session goes on", async () => {
    agent.lastCall("agent_ask_user", { question: "Which room?" });
    await app.find("region", /^Question/);
    await app.click("button", "Stop");
    await app.gone("region", /^Question/);
    await app.gone("button", "Stop");
    assert.ok((await agent.start("Never mind")).lastResult.isError);
    await agent.finish("Fine.");
  });
});
