import assert from "node:assert/strict";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inspect } from "node:util";
import { assertExit } from "../../support/cli.js";
import { say } from "../../support/model/index.js";
import { startBrowser } from "../browser.js";
import { drive } from "../drive.js";
import { keyed } from "../judge.js";
import { GRANTS, startRelay } from "../relay.js";
import { SUITES } from "./errands.js";
import { inGerman } from "./german.js";
import { bind, csvOf } from "./parameters.js";
import { startProxy } from "./proxy.js";
import { meddlerOf } from "./troubles.js";
import { judge } from "./verdict.js";

const ROUTINE = "Errand";
const DEADLINE_MS = 300_000;
/** Left to the clock, a page would say "now" or "1 minute ago" by the speed of the machine. */
const DAYS_OLD = { recording: 2, replay: 5 };

const shown = (value) => inspect(value, { depth: null, breakLength: 100 });

/**
 * Starts an app afresh, saves a routine from each of `errands`, and replays it. Yields
 * `{errand, binding, replays}`, with an `error` if the errand could not be measured.
 */
export async function* measure(appName, errands, { trouble, keep, saveOnly }) {
  const endings = [];
  try {
    const app = await SUITES[appName].start();
    endings.unshift(app.stop);
    const proxy = await startProxy(app.url);
    endings.unshift(proxy.close);
    const browser = await startBrowser(proxy.flags);
    endings.unshift(browser.close);
    await app.signIn(browser);
    // Roundcube has no account to add to until its user has signed in.
    await errands[0].seed?.(app);

    async function enter(phase) {
      await proxy.idle();
      proxy.meddle = meddlerOf(trouble, phase, proxy);
      if (trouble?.german === phase) await app.setLanguage?.("de_DE", browser);
      // Days pass before a replay, unless that could stop it short of its trouble.
      await app.setAge?.(DAYS_OLD[trouble ? "recording" : phase]);
      if (phase === "replay") await trouble?.begin?.(app);
    }

    async function tryToRecord(errand) {
      const relay = await startRelay({ deadlineMs: DEADLINE_MS });
      endings.unshift(relay.close);
      const trial = { errand, app, proxy, browser, relay, trouble, keep: keeperOf(keep, errand) };
      const saved = await record(trial).catch((error) => ({ error }));
      await browser.closeTabs();
      return { ...trial, ...saved };
    }

    // A trouble may not be undone, so all its errands are saved before it begins.
    for (const batch of trouble ? [errands] : errands.map((errand) => [errand])) {
      await enter("recording");
      const trials = [];
      for (const errand of batch) {
        // On a busy machine, a page can be too slow for the script. A replay gets no second try.
        const first = await tryToRecord(errand);
        if (first.error) await first.keep("first-try.txt", `${first.error.message}\n`);
        trials.push(first.error ? await tryToRecord(errand) : first);
      }

      await enter("replay");
      for (const trial of trials) {
        const { errand, binding, error } = trial;
        const result = { errand, binding, error, replays: [] };
        if (!error && !saveOnly) {
          await replayAll(trial, result.replays).catch((error) => (result.error = error));
        }
        yield result;
      }
    }
  } finally {
    for (const end of endings) await end();
  }
}

function keeperOf(root, { set, app, name }) {
  if (!root) return async () => {};
  const folder = join(root, set, `${app}-${name.replaceAll("'", "").replace(/\W+/g, "-")}`);
  return async (file, text) => {
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, file), text);
  };
}

/** The app's data and what has been downloaded, once the app has answered every request. */
async function stateOf({ errand, app, proxy, relay }) {
  await proxy.idle();
  const folder = join(relay.workspace, "downloads");
  const downloads = [];
  for (const name of await readdir(folder).catch(() => [])) {
    if (name === ".gitignore") continue;
    downloads.push({ name, text: await readFile(join(folder, name), "utf8") });
  }
  return {
    ...(await SUITES[errand.app].stateOf(app)),
    ...(await errand.moreState?.(app)),
    ...keyed("download", downloads),
  };
}

/** Does the errand with its recorded values, sees that it came out right, and saves it. */
async function record(trial) {
  const { errand, app, browser, relay, trouble, keep } = trial;
  const values = errand.recorded;
  for (const [name, content] of Object.entries(errand.files ?? {})) {
    await writeFile(join(relay.workspace, name), content);
  }
  const before = await stateOf(trial);
  const task = `At ${app.url}: ${errand.task(values).replace(/\s+/g, " ")}`;
  await relay.start(task, browser);

  const log = [];
  const isGerman = trouble?.german === "recording";
  const run = (page) => errand.run(isGerman ? inGerman(page, errand.app) : page, values);
  let words = "Done.";
  try {
    words = (await drive({ run }, { frontPage: app.url, answer: relay.answer, log })) ?? words;
  } finally {
    await relay.answer(say(words));
    const calls = log
      .filter(({ tool }) => tool)
      .map(({ tool, args, text }) => `>> ${tool} ${JSON.stringify(args)}\n${text}`);
    await keep("session.txt", `${[task, ...calls, words].join("\n\n")}\n`);
  }
  const session = await relay.finished;
  assertExit(session, 0);
  const after = await stateOf(trial);
  const outcome = judge(errand, values, { before, after, saidDone: true, outputs: [words] });
  assert.ok(outcome.verdict === "right", `The session itself went wrong: ${shown(outcome)}`);

  const routine = (...args) => relay.launch(["routine", ...args]).finished;
  const saved = await routine("save", session.sessionId, ROUTINE, "--json");
  await keep("save.txt", `${saved.stdout}${saved.stderr}`);
  if (saved.code !== 0) return { refusal: `Not saved: ${saved.stderr.trim()}` };
  await keep("routine.json", await readFile(join(relay.home, "routines", `${ROUTINE}.json`)));
  await keep("routine.txt", (await routine("show", ROUTINE)).stdout);
  return { binding: bind(JSON.parse(saved.stdout).parameters, values) };
}

async function replayAll(trial, replays) {
  const { errand, binding, refusal, relay, keep } = trial;
  if (refusal) {
    replays.push(...errand.replayed.map(() => ({ verdict: "stopped", reason: refusal })));
    return;
  }
  const [single, ...rows] = errand.replayed;
  const params = Object.entries(binding.fill(single)).map(([name, text]) => `${name}=${text}`);
  const flags = params.flatMap((param) => ["--param", param]);
  replays.push(...(await replay(trial, "param", flags, [single])));

  // With no parameter to head a column, the file is the user's own.
  const csv = csvOf(params.length > 0 ? rows.map(binding.fill) : rows);
  await writeFile(join(relay.workspace, "rows.csv"), csv);
  await keep("rows.csv", csv);
  replays.push(...(await replay(trial, "csv", ["--csv", "rows.csv"], rows)));
  await keep("verdicts.txt", `${shown(replays)}\n`);
}

/** One `reins routine run`, with a verdict for each of its sets of values. */
async function replay(trial, kind, flags, sets) {
  const { errand, proxy, browser, relay, keep } = trial;
  const snapshot = async () => ({ state: await stateOf(trial), writes: proxy.writes.splice(0) });
  const snapshots = [await snapshot()];
  const args = ["routine", "run", ROUTINE, "--json", ...flags, "--cdp", browser.cdpUrl, ...GRANTS];
  const running = relay.launch(args);

  // Reins is held still after each row but the last, so that a row is judged by its own changes.
  const results = [];
  let holding = Promise.resolve();
  onEvent(running, (event) => {
    if (event.type !== (kind === "csv" ? "row" : "routine")) return;
    if (results.push(event.result ?? event) === sets.length) return;
    running.kill("SIGSTOP");
    holding = holding
      .then(async () => snapshots.push(await snapshot()))
      .finally(() => running.kill("SIGCONT"));
  });
  const { code, stdout, stderr } = await running.finished;
  await holding;
  while (snapshots.length <= sets.length) snapshots.push(await snapshot());
  await browser.closeTabs();
  await keep(`replay-${kind}.txt`, `reins ${args.join(" ")}\n${stdout}${stderr}Exit ${code}\n`);

  return sets.map((values, index) => {
    // A script that calls Reins believes its exit code, even for a row that it never mentioned.
    const unreported = { state: code === 0 ? "done" : "not run", reason: stderr.trim() };
    const { state, reason, outputs = [] } = results[index] ?? unreported;
    const { state: after, writes } = snapshots[index + 1];
    const outcome = judge(errand, values, {
      before: snapshots[index].state,
      after,
      saidDone: state === "done" || code === 0,
      outputs: outputs.map(({ value }) => value),
    });
    return { kind, values, state, reason, outputs, writes, ...outcome };
  });
}

function onEvent(running, listener) {
  let rest = "";
  running.onOutput((text) => {
    const lines = `${rest}${text}`.split("\n");
    rest = lines.pop();
    for (const line of lines.filter(Boolean)) listener(JSON.parse(line));
  });
}
