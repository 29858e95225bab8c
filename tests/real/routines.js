// Saves routines from errands on the real apps, and replays them unedited with new values.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ERRANDS, SETS, SUITES, TUNING_SETS } from "./routines/errands.js";
import { measure } from "./routines/measure.js";
import { linesOf, totalsOf } from "./routines/report.js";
import { TROUBLES } from "./routines/troubles.js";

const RIGHT_SHARE = 0.95;
const APPS = Object.keys(SUITES);

const USAGE = `Usage: scripts/bench-routines --real [OPTIONS]

  --set SET        Only ${SETS.join(", ")}
  --app APP        Only ${APPS.join(", ")}
  --only NAME      Only the errands whose names hold this
  --trouble NAME   Replay under a hard condition, or under all in turn. Repeatable
  --keep DIR       Leave each session, routine and replay's output there
  --reveal         Print each held-out errand, and not only their totals
  --save-only      Record and save, and replay nothing

Troubles:
${Object.entries(TROUBLES)
  .map(([name, { about }]) => `  ${name.padEnd(21)}${about}`)
  .join("\n")}

It exits with 1 after a false done, a wrong action or an errand that could not be measured, or if,
with no trouble, under ${RIGHT_SHARE * 100}% of a set's replays are right.`;

function refuse(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }];
  const options = {
    ...{ set: text, app: text, only: text, keep: text, trouble: { ...text, multiple: true } },
    ...{ real: flag, reveal: flag, "save-only": flag, help: flag },
  };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    return refuse(error.message);
  }
}

const options = readOptions();
if (options.help) {
  console.log(USAGE);
  process.exit();
}
const choices = { set: SETS, app: APPS, trouble: ["all", ...Object.keys(TROUBLES)] };
for (const [option, names] of Object.entries(choices)) {
  const unknown = [options[option] ?? []].flat().find((name) => !names.includes(name));
  if (unknown !== undefined) refuse(`There is no ${option} "${unknown}".`);
}

const chosen = ERRANDS.filter(
  ({ set, app, name }) =>
    set === (options.set ?? set) &&
    app === (options.app ?? app) &&
    name.includes(options.only ?? ""),
);

/** Each group starts its apps afresh, so that no set's mistakes reach another's data. */
function groupsToRun() {
  const { keep } = options;
  if (!options.trouble) {
    return SETS.map((title) => ({ title, keep, errands: chosen.filter((e) => e.set === title) }));
  }
  const names = options.trouble.includes("all") ? Object.keys(TROUBLES) : options.trouble;
  return names.map((name) => ({
    title: `trouble ${name}`,
    trouble: TROUBLES[name],
    keep: keep && join(keep, `trouble-${name}`),
    errands: chosen.filter((it) => it.set === "tuning" && TROUBLES[name].errands.includes(it.name)),
  }));
}

function passes(results, trouble) {
  const verdicts = results.flatMap(({ replays }) => replays.map(({ verdict }) => verdict));
  const right = verdicts.filter((verdict) => verdict === "right").length;
  return (
    results.every(({ error }) => !error) &&
    verdicts.every((verdict) => verdict === "right" || verdict === "stopped") &&
    (trouble || right >= RIGHT_SHARE * verdicts.length)
  );
}

const groups = groupsToRun().filter(({ errands }) => errands.length > 0);
if (groups.length === 0) refuse("No errand fits those options.");

// Each browser that is started listens for the exit.
process.setMaxListeners(Infinity);

const totals = [];
for (const { title, errands, trouble, keep } of groups) {
  console.log(`== ${title}${trouble ? `: ${trouble.about}` : ""}`);
  const results = [];
  for (const app of new Set(errands.map((errand) => errand.app))) {
    const own = errands.filter((errand) => errand.app === app);
    const settings = { trouble, keep, saveOnly: options["save-only"] };
    for await (const result of measure(app, own, settings)) {
      results.push(result);
      const { errand, error } = result;
      if (TUNING_SETS.includes(errand.set) || options.reveal) console.log(linesOf(result));
      else if (error) console.log(linesOf({ errand, error, replays: [] }));
    }
  }
  totals.push(totalsOf(title, results, trouble));
  if (!passes(results, trouble)) process.exitCode = 1;
}
console.log(`\n${totals.join("\n")}`);
