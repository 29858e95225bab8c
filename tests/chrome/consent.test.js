import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { assertHolds } from "../browser/harness.js";
import { stepsOf } from "../support/app/index.js";
import { skippingClock } from "../support/clock.js";
import { connectionsTo } from "../support/processes.js";
import { until } from "../support/until.js";
import { setUpChrome } from "./harness.js";

// Long enough for Reins to notice that its clock has skipped.
const WATCHED_MS = 4000;

test("each thing that stands between Reins and the user's Chrome is named", async (t) => {
  const clock = await skippingClock(t);
  const { app, agent, chrome, site, ...scene } = await setUpChrome(t, {
    debugging: false,
    folder: (home) => join(home, "elsewhere"),
    env: ({ folder }) => ({ ROLIT_BROWSER_USER_DATA_DIR: folder, ...clock.env }),
  });
  const step = stepsOf(t);
  const url = site.url("/inbox");
  let tries = 0;
  await scene.begin();

  /** Approves a navigation. Its result is wrapped, so that awaiting this does not wait for it. */
  async function approve() {
    // The same call failing three times would stop the run.
    const result = agent.call("navigate", { url: `${url}?try=${++tries}` });
    await app.answer(/Open/, "Allow once");
    return { result };
  }

  await step("it is closed, though a port file is left over", async () => {
    assertHolds(await (await approve()).result, "is not running", "isolated browser");
  });

  await step("it is too old", async () => {
    await writeFile(join(chrome.folder, "Last Version"), "143.0.7499.40");
    assertHolds(await (await approve()).result, "version 143", "144 or later");
  });

  let waiting;
  await step("debugging is off and the port file is stale: set-up is offered", async () => {
    await scene.openChrome();
    waiting = await approve();
    await app.find("button", "Copy address");
    await app.find("button", "Use a separate window instead");
    assertHolds(await app.find("main"), "chrome://inspect/#remote-debugging");
    await chrome.turnDebuggingOn();
  });

  await step("Cancel is told, and nothing tries again", async () => {
    await chrome.cancel();
    assertHolds(await waiting.result, "Cancel was pressed");
    await app.gone("button", "Use a separate window instead");
    await until(
      "the connection to close",
      async () => (await connectionsTo(chrome.port)).length === 0,
    );
    assert.equal(await chrome.isPrompting(), false);
    assert.ok(site.requests.every(({ path }) => path !== "/inbox"));
  });

  await step(
    "a user who takes 40 s to press Allow gets one connection and one prompt",
    async () => {
      const { result } = await approve();
      await chrome.untilPrompt();
      const seen = new Set(await connectionsTo(chrome.port));
      await clock.skip(40 - WATCHED_MS / 1000);
      for (const end = performance.now() + WATCHED_MS; performance.now() < end; await pause(50)) {
        for (const connection of await connectionsTo(chrome.port)) seen.add(connection);
      }
      await chrome.allow();

      assertHolds(await result, "Inbox of ada");
      assert.deepEqual(await connectionsTo(chrome.port), [...seen]);
      assert.equal(seen.size, 1);
      assert.equal(await chrome.isPrompting(), false);
    },
  );

  await step(
    "a user who would rather not gets a separate window, signed in to nothing",
    async () => {
      await agent.ok("reset");
      const denied = agent.refused("navigate", { url }, /denied/i);
      await app.answer(/Open/, "Use a separate window instead");
      await denied;
      assertHolds(await agent.ok("navigate", { url, timeoutMs: 30_000 }), "Nobody is signed in");
      await agent.finish("Done.");
    },
  );
});

test("100 tabs, one of them frozen, are left alone, by the port that a variable names", async (t) => {
  const { agent, chrome, site, theirs, ...scene } = await setUpChrome(t, {
    folder: (home) => join(home, "undiscovered"),
    env: ({ port }) => ({ REINS_BROWSER_DEBUGGING_PORT: String(port) }),
  });
  await scene.openChrome();
  const observer = await chrome.observe();
  const frozen = await scene.anotherSite("127.0.0.2");
  const open = (url) => observer.send("Target.createTarget", { url, background: true });
  await open(frozen.url("/frozen.html"));
  await until("the page to load", () =>
    frozen.tell("freeze").then(
      () => true,
      () => false,
    ),
  );
  await until("the page to freeze", () => frozen.isHeld("freeze"));
  for (let count = 2; count < 100; count++) await open("about:blank");
  const before = await observer.tabs();
  assert.equal(before.length, 100);

  await scene.begin();
  assertHolds(await scene.attach(site.url("/inbox")), "Inbox of ada");
  await agent.finish("Done.");

  const after = await observer.tabs();
  const state = (tabs) => new Set(tabs.map(({ id, url }) => `${id} ${url}`));
  assert.deepEqual(
    after.filter((tab) => tab.wasAttached).map((tab) => tab.title),
    ["Inbox"],
  );
  assert.deepEqual(state(after.filter((tab) => !tab.wasAttached)), state(before));
  assert.deepEqual(await theirs.seen("shown"), ["Their desk"]);
});
