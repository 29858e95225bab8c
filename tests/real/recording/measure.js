// Records one chore in a fresh home, and replays it unedited.
import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { assertExit, ofType } from "../../support/cli.js";
import { filesHolding } from "../../support/sandbox.js";
import { PASSWORD } from "../apps/account.js";
import { GRANTS } from "../relay.js";
import { bind, csvOf } from "../routines/parameters.js";
import { judge } from "../routines/verdict.js";
import { setUpDesk } from "./desk.js";

const ROUTINE = "Chore";
/** A person looks at the result before they stop. */
const LOOK_MS = 1500;

async function record({ chore, app, habits, seeded, desk, stateOf }) {
  const { person, inWindow } = desk;
  for (const [name, content] of Object.entries(chore.files ?? {})) {
    await writeFile(join(desk.workspace, name), content);
  }
  const profile = habits.profile ? ["--profile", habits.profile] : [];
  if (habits.profile) {
    assertExit(await inWindow(["login", app.url, ...profile], () => habits.signIn(person)), 0);
  }

  let before;
  const args = ["routine", "record", ROUTINE, app.url, "--json", ...profile];
  const saved = await inWindow(args, async () => {
    if (!habits.profile) await habits.signIn(person);
    // Roundcube has no tables until someone has signed in.
    if (!seeded.has(chore.seed)) await chore.seed?.(app);
    seeded.add(chore.seed);
    before = await stateOf();
    await chore.perform(person, chore.recorded, desk);
    await sleep(LOOK_MS);
  });
  const around = { before, after: await stateOf(), saidDone: true, outputs: [] };
  const outcome = judge(chore, chore.recorded, around);
  const shown = inspect(outcome, { depth: null });
  assert.ok(outcome.verdict === "right", `The chore itself went wrong: ${shown}`);
  return saved;
}

async function run(desk, flags) {
  const ran = await desk.reins("routine", "run", ROUTINE, "--json", ...flags, ...GRANTS);
  const lines = ran.stdout.split("\n").filter(Boolean);
  // A script that calls Reins believes its exit code.
  const unreported = { state: ran.code === 0 ? "done" : "not run", reason: ran.stderr.trim() };
  return { code: ran.code, events: lines.map((line) => JSON.parse(line)), unreported };
}

function verdictOn(chore, values, { state, reason }, code, around) {
  const saidDone = state === "done" || code === 0;
  return { values, state, reason, ...judge(chore, values, { ...around, saidDone, outputs: [] }) };
}

async function replayEach({ chore, desk, stateOf }, binding) {
  const replays = [];
  for (const values of chore.replayed) {
    const flags = Object.entries(binding.fill(values)).map((pair) => `--param=${pair.join("=")}`);
    const before = await stateOf();
    const { code, events, unreported } = await run(desk, flags);
    const [result = unreported] = ofType(events, "routine");
    replays.push(verdictOn(chore, values, result, code, { before, after: await stateOf() }));
  }
  return replays;
}

/** Each row is judged without what the other rows asked for, so a stray change fails them all. */
async function replayBatch({ chore, desk, stateOf }, binding) {
  await writeFile(join(desk.workspace, "rows.csv"), csvOf(chore.replayed.map(binding.fill)));
  const before = await stateOf();
  const { code, events, unreported } = await run(desk, ["--csv", "rows.csv"]);
  const state = Object.entries(await stateOf());
  return chore.replayed.map((values, index) => {
    const others = chore.replayed
      .filter((other) => other !== values)
      .flatMap((other) => Object.keys(chore.changes(other, before)));
    const after = Object.fromEntries(state.filter(([key]) => !others.includes(key)));
    const result = ofType(events, "row")[index]?.result ?? unreported;
    return verdictOn(chore, values, result, code, { before, after });
  });
}

async function recordAndReplay(trial) {
  const { chore, desk } = trial;
  const saved = await record(trial);
  if (saved.code !== 0) {
    const refused = { verdict: "stopped", state: "not saved", reason: saved.stderr.trim() };
    return { replays: chore.replayed.map(() => refused) };
  }
  const binding = bind(JSON.parse(saved.stdout).parameters, chore.recorded);
  const steps = (await desk.reins("routine", "show", ROUTINE)).stdout;
  const replays = await (chore.isBatch ? replayBatch : replayEach)(trial, binding);
  return { binding, steps, replays };
}

async function keepIn(folder, { home, transcript }, { error }) {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "commands.txt"), transcript.join("\n"));
  const routine = await readFile(join(home, "routines", `${ROUTINE}.json`)).catch(() => undefined);
  if (routine) await writeFile(join(folder, "routine.json"), routine);
  if (error?.screen) await writeFile(join(folder, "screen.xwd"), error.screen);
}

/** Gives `{replays, binding, steps, leaks}`, with an `error` if the chore could not be measured. */
export async function measure(t, trial, keep) {
  const desk = await setUpDesk(t);
  const result = await recordAndReplay({ ...trial, desk }).catch((error) => ({
    error,
    replays: [],
  }));
  const leaks = await filesHolding(desk.home, PASSWORD);
  if (desk.transcript.join().includes(PASSWORD)) leaks.push("the output");
  if (keep) await keepIn(keep, desk, result);
  return { ...result, leaks };
}
