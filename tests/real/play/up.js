import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { hasEnded } from "../../support/app/programs.js";
import { APPS } from "../apps/index.js";
import { startBrowser } from "../browser.js";
import { startRelay } from "../relay.js";
import { describeFirst, describeNext } from "./describe.js";
import { listen } from "./listen.js";

/** Starts the apps, and serves the other commands of play.js until `down` or a signal. */
export async function up(folder, names) {
  const stateFile = join(folder, "state.json");
  const earlier = await readFile(stateFile, "utf8").then(JSON.parse, () => undefined);
  if (earlier && !(await hasEnded(earlier.pid))) throw new Error(`${folder} is already up`);
  const unknown = names.find((name) => !APPS[name]);
  if (unknown) throw new Error(`There is no app "${unknown}"`);
  await mkdir(folder, { recursive: true });

  const apps = {};
  const browser = await startBrowser();
  let run;
  let request;

  async function down() {
    await run?.close();
    await browser.close();
    for (const app of Object.values(apps)) await app.stop();
    await rm(stateFile, { force: true });
    return "Everything has ended.";
  }
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => down().finally(process.exit));

  async function answer(reply) {
    if (!request) throw new Error("No run is waiting. Start one with: play.js task TEXT");
    const before = request;
    request = await run.answer(reply);
    if (request) return describeNext(request, before, folder);
    const { code, stderr, sessionId, end } = await run.finished;
    return `Session ${sessionId} ended: ${end?.status}, exit ${code}.\n${stderr}`.trim();
  }

  const commands = {
    async task([text], binDir) {
      request = undefined;
      await run?.close();
      await browser.closeTabs();
      if (binDir) process.env.REINS_BIN_DIR = binDir;
      else delete process.env.REINS_BIN_DIR;
      run = await startRelay({ deadlineMs: 24 * 3_600_000 });
      request = await run.start(text, browser);
      return `Workspace: ${run.workspace}\nREINS_HOME: ${run.home}\n\n${describeFirst(request)}`;
    },
    call: ([name, args = "{}"]) => answer({ calls: [{ name, args: JSON.parse(args) }] }),
    say: ([text]) => answer({ text }),
    async query([name, sql]) {
      if (!apps[name]) throw new Error(`"${name}" is not up`);
      return (await apps[name].query(sql)).map((row) => JSON.stringify(row)).join("\n");
    },
    down,
  };

  try {
    for (const name of names.length > 0 ? names : Object.keys(APPS)) {
      apps[name] = await APPS[name]();
      await apps[name].signIn(browser);
      console.log(`${name}: ${apps[name].url}`);
    }
  } catch (error) {
    await down();
    throw error;
  }

  const control = await listen(commands);
  const urls = Object.fromEntries(Object.entries(apps).map(([name, { url }]) => [name, url]));
  const state = { pid: process.pid, control, cdp: browser.cdpUrl, ...urls };
  await writeFile(stateFile, JSON.stringify(state, null, 2), { mode: 0o600 });
  console.log(`debugging address: ${browser.cdpUrl}\nReady. The addresses are in ${stateFile}`);
}
