import { setUp } from "../support/app/index.js";
import { puppetOf } from "../support/app/puppet.js";
import { usersChrome } from "../support/app/users-chrome.js";
import { startSite } from "../support/site.js";

/**
 * The app in auto, and the user's Chromium, not yet opened. `site` is where the agent works, and
 * `theirs` is what the user has open.
 */
export async function setUpChrome(t, { debugging, folder, env, policy, browser } = {}) {
  const config = {
    approvalMode: "auto",
    policy,
    network: { allowHosts: ["127.0.0.1", "127.0.0.2"] },
    tools: { browser: { enabled: true, preload: true, ...browser } },
  };
  const scene = await setUp(t, { config });
  const { atEnd, desktop, model, site } = scene;
  const anotherSite = async (host) => {
    const started = await startSite({ host });
    atEnd(started.close);
    return started;
  };
  const theirs = await anotherSite();
  const chrome = await usersChrome(desktop, atEnd, {
    debugging,
    folder: folder?.(desktop.env.HOME),
  });
  const app = await scene.start({ ...model.env, ...env?.(chrome) });
  const agent = puppetOf(app, model);

  return {
    ...scene,
    app,
    agent,
    chrome,
    person: chrome.person,
    theirs,
    anotherSite,

    /** Opens the browser, signed in as Ada, on the user's own desk. */
    async openChrome() {
      const before = (await theirs.seen("shown")).length;
      const to = theirs.url("/desk.html?title=Their+desk");
      await chrome.open(site.url(`/sign-in/ada?${new URLSearchParams({ to })}`));
      await app.eventually("their desk", async () => (await theirs.seen("shown")).length > before);
    },

    /** Opens a page, with the user's yes to Reins and then to Chrome. */
    async attach(url, { prompts = true } = {}) {
      const opened = agent.ok("navigate", { url, timeoutMs: 30_000 });
      await app.answer(/Open/, "Allow once");
      if (prompts) await chrome.allow();
      return opened;
    },

    /** Starts a run whose first request offers every browser tool. */
    async begin(task = `Work on ${site.origin}`) {
      await agent.start(task);
      await agent.call("tool_search", { query: "browser" });
    },
  };
}
