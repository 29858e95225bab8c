import { cpus } from "node:os";
import { targets } from "./targets.js";

const number = (value) =>
  value.toLocaleString("en-US", { maximumFractionDigits: value < 100 ? 1 : 0 });

const withCalls = (metric) => [[metric, `${metric}.calls`], (ms, calls) => `${ms} (${calls})`];
const withSize = (metric) => [[metric, `${metric}.kb`], (ms, size) => `${ms} / ${size}`];

const ROWS = [
  ["Start to first page, ms", ["start"], String],
  ["Navigate and see, ms (calls)", ...withCalls("navigate")],
  ["Click and see, ms (calls)", ...withCalls("click")],
  ["Type and see, ms (calls)", ...withCalls("type")],
  ["10-field form, ms (calls)", ...withCalls("form")],
  ["Default read of `Vec`, ms / KB", ...withSize("vec")],
  ["Default read of 5,000 rows, ms / KB", ...withSize("table5000")],
  ["Default read of 50,000 rows, ms / KB", ...withSize("table50000")],
  ["Attach and read, beside 1 tab / 100, ms", ["attach1", "attach100"], (a, b) => `${a} / ${b}`],
  ["Tool definitions, KB", ["tools.kb"], String],
  ["PSS, small pages → after `Vec`, MB", ["small.pss", "vec.pss"], (a, b) => `${a} → ${b}`],
];

function cell(contestant, metrics, format) {
  const values = metrics.map((metric) => contestant.median(metric));
  return values.includes(undefined) ? "" : format(...values.map(number));
}

export function table(header, rows) {
  const lines = [header, header.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function targetRow({ name, value, limit, unit, strict, atLeast }) {
  const wanted = `${atLeast ? "≥" : strict ? "<" : "≤"} ${limit} ${unit}`;
  if (!Number.isFinite(value)) return [name, "", wanted, "not measured"];
  const met = atLeast ? value >= limit : strict ? value < limit : value <= limit;
  return [name, `${Number(value.toPrecision(3))} ${unit}`, wanted, met ? "met" : "**missed**"];
}

export const printTargets = (rows) =>
  table(["Target", "Reins", "Wanted", "Result"], rows.map(targetRow));

export function report(contestants) {
  const measurements = ROWS.map(([name, metrics, format]) => [
    name,
    ...contestants.map((contestant) => cell(contestant, metrics, format)),
  ]).filter(([, ...cells]) => cells.some(Boolean));

  return [
    `Medians after warm-up, on ${cpus().length} × ${cpus()[0].model}, Node ${process.version}.`,
    table(["", ...contestants.map(({ driver }) => driver.title)], measurements),
    printTargets(targets(contestants)),
  ].join("\n\n");
}

/** Measures the parts that the command line names, or all of them. */
export async function printParts(script, parts) {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
  if (!names.every((name) => Object.hasOwn(parts, name))) {
    console.error(`Usage: ${script} [${Object.keys(parts).join("] [")}]`);
    process.exit(2);
  }
  const rows = [];
  for (const name of names) rows.push(...(await parts[name]()));
  console.log(printTargets(rows));
}
