import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { startRun } from "../data/harness.js";
import { duckdb } from "../support/extensions.js";
import { printTargets } from "./report.js";
import { asTest, median, timed } from "./timing.js";

const ROWS = 1_000_000;
const ROUNDS = 5;
const MAKE_FILE = `COPY (
  SELECT range AS id, DATE '2020-01-01' + (hash(range) % 1500)::INT AS day,
    ['North', 'South', 'East', 'West'][range % 4 + 1] AS region, 'Item ' || range % 997 AS item,
    range % 20 AS units, (hash(range, 1) % 100000) / 100 AS price
  FROM range(${ROWS})) TO 'sales.csv'`;
const AGGREGATE =
  "SELECT region, round(sum(units * price))::BIGINT AS n FROM sales GROUP BY 1 ORDER BY 1";

async function measure(t) {
  const { data, rows, puppet, workspace } = await startRun(t);
  const bare = async (...args) => {
    const flags = ["-no-init", "-list", "-noheader", "-separator", " | "];
    return (await promisify(execFile)(duckdb(), [...flags, ...args], { cwd: workspace })).stdout;
  };
  await bare("-c", MAKE_FILE);
  const times = { bare: [], load: [], query: [], reins: [] };
  for (let round = 0; round < ROUNDS; round++) {
    let expected, got;
    await rm(join(workspace, "bare.duckdb"), { force: true });
    const script = `CREATE TABLE sales AS FROM 'sales.csv'; ${AGGREGATE}`;
    times.bare.push(await timed(async () => (expected = await bare("bare.duckdb", "-c", script))));
    times.load.push(await timed(() => data.ok("load", { name: "sales.csv" })));
    times.query.push(await timed(async () => (got = await rows(AGGREGATE))));
    times.reins.push(times.load.at(-1) + times.query.at(-1));
    if (got.join("\n") !== expected.trim()) throw new Error(`Reins gave ${got}, not ${expected}`);
  }
  await puppet.finish("Done.");
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)]));
}

export async function dataTargets() {
  const medians = await asTest(measure);
  console.error(medians);
  const name = "Loading and aggregating a million rows, against the bare DuckDB CLI";
  return [{ name, value: medians.reins / medians.bare, limit: 1.5, unit: "×" }];
}

if (process.argv[1] === import.meta.filename) console.log(printTargets(await dataTargets()));
