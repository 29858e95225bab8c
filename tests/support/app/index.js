import { commandLineOf } from "../cli.js";
import { endingsOf } from "../endings.js";
import { startModel } from "../model/index.js";
import { sandbox } from "../sandbox.js";
import { startSite } from "../site.js";
import { chatOf } from "./chat.js";
import { startDesktop } from "./desktop.js";
import { openWindow } from "./window.js";

/** A config for tests that are not about turning the browser on. */
export const BROWSER_READY = {
  network: { allowHosts: ["127.0.0.1"] },
  tools: { browser: { enabled: true, mode: "headless" } },
};

/** A sandbox, a desktop, a scripted model and the fixture site, all ended with the test. */
export async function setUp(t, { config, size, session, scale, ...modelOptions } = {}) {
  const atEnd = endingsOf(t);
  const box = await sandbox({ config });
  atEnd(box.remove);
  const model = await startModel(modelOptions);
  atEnd(model.close);
  const site = await startSite();
  atEnd(site.close);
  const desktop = await startDesktop({ ...box.env, REINS_WORKSPACE: box.workspace }, atEnd, {
    size,
    session,
    scale,
  });

  const cli = commandLineOf(box, model);
  atEnd(cli.killAll);

  return {
    cli,
    home: box.home,
    workspace: box.workspace,
    atEnd,
    model,
    site,
    desktop,

    /** Starts the app. Unless `env` is given, the environment chooses the scripted model. */
    async start(env = model.env) {
      const window = await openWindow(desktop, env, atEnd);
      return { ...window, ...chatOf(window) };
    },
  };
}

/** Runs steps that build on each other as subtests, and stops at the first that fails. */
export function stepsOf(t) {
  return async (name, body) => {
    let passed = false;
    await t.test(name, async () => {
      await body();
      passed = true;
    });
    if (!passed) throw new Error(`The steps after "${name}" depend on it`);
  };
}
