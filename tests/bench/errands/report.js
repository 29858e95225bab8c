import { total } from "../../real/figures.js";
import { printTargets, table } from "../report.js";
import { DRIVERS } from "./drivers.js";

const TARGET = 0.5;
const COMPARED = { turns: "Turns", requestBytes: "Request bytes" };

const COLUMNS = [
  ["Turns", "turns", 1, 0],
  ["Calls", "calls", 1, 0],
  ["Failed calls", "errors", 1, 0],
  ["Request KB", "requestBytes", 1024, 0],
  ["Of that, definitions", "definitionBytes", 1024, 0],
  ["Driver seconds", "driverMs", 1000, 1],
];
const titles = COLUMNS.map(([title]) => title);
const cells = (rows) =>
  COLUMNS.map(([, key, unit, digits]) => (total(rows, key) / unit).toFixed(digits));

const by = (rows, driver) => rows.filter((row) => row.driver === driver);

/** Totals compare only over the same errands, so this keeps those that every driver has. */
function shared(rows) {
  const drivers = Object.keys(DRIVERS).length;
  return rows.filter(
    ({ errand }) => rows.filter((row) => row.errand === errand).length === drivers,
  );
}

/** The better peer is chosen for each figure by itself, which is the harder test for Reins. */
function ratios(rows, which) {
  const peers = Object.keys(DRIVERS).filter((driver) => driver !== "reins");
  const own = by(rows, "reins");
  return Object.entries(COMPARED).map(([key, title]) => ({
    name: `${title} against the better peer, on the ${own.length} errands that ${which}`,
    value: total(own, key) / Math.min(...peers.map((peer) => total(by(rows, peer), key))),
    limit: TARGET,
    unit: "×",
  }));
}

export function report(rows) {
  const totals = Object.entries(DRIVERS)
    .map(([driver, { title }]) => [title, by(rows, driver)])
    .filter(([, own]) => own.length > 0)
    .map(([title, own]) => [title, `${total(own, "isRight")} of ${own.length}`, ...cells(own)]);
  const errands = rows.map((row) => [
    row.errand,
    row.driver,
    row.isRight ? "right" : "**wrong**",
    ...cells([row]),
  ]);
  return [
    table(["Driver", "Errands right", ...titles], totals),
    table(["Errand", "Driver", "Result", ...titles], errands),
    printTargets([
      ...ratios(shared(rows), "all played"),
      // Giving up early is cheap, so a wrong errand can flatter its driver.
      ...ratios(shared(rows.filter(({ isRight }) => isRight)), "all got right"),
    ]),
  ].join("\n\n");
}
