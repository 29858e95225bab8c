// Records chores on the real apps with real input, and replays them unedited with new values.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { asTest } from "../bench/timing.js";
import { django } from "./recording/chores/django.js";
import { gitea } from "./recording/chores/gitea.js";
import { roundcube } from "./recording/chores/roundcube.js";
import { trac } from "./recording/chores/trac.js";
import { wagtail } from "./recording/chores/wagtail.js";
import { wordpress } from "./recording/chores/wordpress.js";
import { HELD_OUT } from "./recording/held-out/index.js";
import { measure } from "./recording/measure.js";
import { countsOf, detailsOf, tableOf } from "./recording/report.js";
import { SUITES } from "./routines/errands.js";

const RIGHT_SHARE = 0.95;
/** An app with a `profile` is signed in to by `reins login`, and any other in the recording. */
const HABITS = { gitea, wordpress, roundcube, django, trac, wagtail };
/** The recorder was corrected against the first set. The second says how it does on new chores. */
const SETS = { tuning: (app) => HABITS[app].chores ?? [], "held-out": (app) => HELD_OUT[app] };

const USAGE = `Usage: scripts/bench-recording [OPTIONS]

  --set NAME          Only tuning, or only held-out. By default both, each with its own table
  --only SUBSTRING    Only the chores whose "app: name" holds this
  --keep DIR          Leave each routine and the output of each command there
  --verbose           Print each routine's steps, and why a replay was not right
  --latency [CLICKS]  Time what recording adds to an input event instead

It exits with 1 if, in either set, a replay acts wrongly, under ${RIGHT_SHARE * 100}% are right,
a row of the batch is not right, the password is found, or a chore could not be measured.`;

function refuse(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }];
  try {
    return parseArgs({ options: { set: text, only: text, keep: text, verbose: flag, help: flag } })
      .values;
  } catch (error) {
    return refuse(error.message);
  }
}

const { set, only = "", keep, verbose, help } = readOptions();
if (help) {
  console.log(USAGE);
  process.exit();
}

if (set !== undefined && !Object.hasOwn(SETS, set)) refuse(`There is no set called "${set}".`);

/** Each set starts its own apps, so that what one seeds or changes is not on the other's pages. */
async function measureSet(choresOf) {
  const results = [];
  for (const [name, habits] of Object.entries(HABITS)) {
    const chores = choresOf(name).filter((chore) => `${name}: ${chore.name}`.includes(only));
    if (chores.length === 0) continue;
    const { title, start, stateOf } = SUITES[name];
    const app = await start();
    try {
      const seeded = new Set();
      for (const chore of chores) {
        const trial = { chore, app, habits, seeded, stateOf: () => stateOf(app) };
        const folder = keep && join(keep, `${name}-${chore.name.replace(/\W+/g, "-")}`);
        const measured = await asTest((t) => measure(t, trial, folder));
        const result = { ...measured, title, errand: { ...chore, app: name } };
        results.push(result);
        if (verbose || result.error) console.error(detailsOf(result));
      }
    } finally {
      await app.stop();
    }
  }
  return results;
}

/** Prints a set's table, and says whether the set passes. */
function report(name, results) {
  const chores = results.filter(({ errand }) => !errand.isBatch);
  const batches = results.filter(({ errand }) => errand.isBatch);
  console.log(`The ${name} set:\n\n${tableOf(chores, batches)}\n`);

  const [single, rows] = [chores, batches].map(countsOf);
  return (
    results.every(({ error, leaks }) => !error && leaks.length === 0) &&
    single.wrong === 0 &&
    single.right >= RIGHT_SHARE * single.all &&
    rows.right === rows.all
  );
}

const passes = [];
for (const name of set ? [set] : Object.keys(SETS)) {
  const results = await measureSet(SETS[name]);
  if (results.length > 0) passes.push(report(name, results));
}
if (passes.length === 0) refuse("No chore fits that.");
if (passes.includes(false)) process.exitCode = 1;
