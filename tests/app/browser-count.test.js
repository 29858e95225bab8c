import { test } from "node:test";
import { assertHolds } from "../browser/harness.js";
import { BROWSER_READY, setUp } from "../support/app/index.js";
import { puppetOf } from "../support/app/puppet.js";
import { newConversation } from "../support/model/index.js";
import { assertGone, browserOf } from "../support/processes.js";

test("maxSessions ends the browser of a finished run to make room", async (t) => {
  const browser = { ...BROWSER_READY.tools.browser, preload: true, maxSessions: 1 };
  const { start, model, site } = await setUp(t, {
    config: { ...BROWSER_READY, approvalMode: "auto", tools: { browser } },
  });
  const app = await start();
  const agent = puppetOf(app, model);
  async function run(task) {
    await agent.start(task);
    assertHolds(
      await agent.ok("navigate", { url: site.url("/ledger.html"), timeoutMs: 30_000 }),
      "Balance",
    );
    await agent.finish("Done.");
  }

  await run("First task");
  const first = await browserOf(app.pid);
  await app.send("/new");
  model.add(newConversation);
  await run("Second task");

  await assertGone(first);
  await app.click("button", /^First task/);
  await app.find("log", "Conversation", ({ text }) => text.includes("maxSessions is 1"));
});
