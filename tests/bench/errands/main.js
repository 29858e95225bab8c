// Replays the stored calls on fresh apps, or takes the figures of their plays, and prints tables.
import { parseArgs } from "node:util";
import { startAttempt } from "./attempt.js";
import { DRIVERS } from "./drivers.js";
import { ERRANDS } from "./list.js";
import { hasRecord, readRecord, withPlaces } from "./records.js";
import { report } from "./report.js";

function fail(message) {
  console.error(message);
  process.exit(2);
}

function chosen(all, list) {
  const names = list?.split(",") ?? Object.keys(all);
  const unknown = names.find((name) => !Object.hasOwn(all, name));
  return unknown ? fail(`"${unknown}" is none of: ${Object.keys(all).join(", ")}`) : names;
}

async function replay(driver, errand, record) {
  console.error(`${errand}: ${driver}`);
  const attempt = await startAttempt(driver, errand);
  try {
    const { turns, answer } = withPlaces(record, attempt.places);
    const seen = [];
    for (const calls of turns) seen.push(await attempt.turn(calls));
    const outcome = await attempt.finish(answer);
    // The stored answer would be right whatever happened, so the replay must have come across it.
    const { evidence } = ERRANDS[errand];
    if (outcome.isRight && evidence && !evidence.test(JSON.stringify(seen))) {
      Object.assign(outcome, { isRight: false, reason: "No result held the answer as text" });
    }
    if (!outcome.isRight) console.error(outcome.reason);
    return outcome;
  } finally {
    await attempt.close();
  }
}

const { values } = parseArgs({
  options: {
    only: { type: "string" },
    errand: { type: "string" },
    stored: { type: "boolean" },
    list: { type: "boolean" },
  },
});
const drivers = chosen(DRIVERS, values.only);
const pairs = chosen(ERRANDS, values.errand)
  .flatMap((errand) => drivers.map((driver) => ({ driver, errand })))
  .filter(({ driver, errand }) => hasRecord(driver, errand));
if (pairs.length === 0) fail("No calls are stored for that. See: scripts/bench-errands play");

if (values.list) {
  console.log([...new Set(pairs.map(({ driver }) => driver))].join("\n"));
} else {
  const rows = [];
  for (const { driver, errand } of pairs) {
    const record = await readRecord(driver, errand);
    const outcome = values.stored ? record.played : await replay(driver, errand, record);
    rows.push({ driver, errand, ...outcome });
  }
  console.log(report(rows));
}
