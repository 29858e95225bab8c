import { table } from "../../bench/report.js";
import { linesOf } from "../routines/report.js";

const HEADER = ["App", "Chore", "Replays", "Right", "Stopped safely", "Acted wrongly", "Password"];

/** A run that says it failed, though it did all that was asked, would be run again. */
const isSafeStop = ({ verdict, isComplete }) => verdict === "stopped" && !isComplete;

export function countsOf(results) {
  const replays = results.flatMap((result) => result.replays);
  const right = replays.filter(({ verdict }) => verdict === "right").length;
  const stopped = replays.filter(isSafeStop).length;
  return { all: replays.length, right, stopped, wrong: replays.length - right - stopped };
}

function rowOf(app, name, results) {
  const leaks = results.flatMap((result) => result.leaks);
  const password = leaks.length > 0 ? `in ${leaks.join(", ")}` : "nowhere";
  const note = results.some(({ error }) => error) ? " (NOT MEASURED)" : "";
  return [app, `${name}${note}`, ...Object.values(countsOf(results)), password];
}

export function tableOf(chores, batches) {
  const own = (result) => rowOf(result.title, result.errand.name, [result]);
  const { all, right } = countsOf(chores);
  const share = `${Math.floor((100 * right) / (all || 1))}% right`;
  const total = all > 0 ? [rowOf("**Total**", share, chores)] : [];
  return table(HEADER, [...chores.map(own), ...total, ...batches.map(own)]);
}

export function detailsOf(result) {
  const reasons = result.replays
    .filter(({ verdict, reason }) => verdict !== "right" && reason)
    .map(({ values, reason }) => `${JSON.stringify(values)}: ${reason}`);
  return [linesOf(result), result.steps ?? "", ...reasons, ""].join("\n");
}
