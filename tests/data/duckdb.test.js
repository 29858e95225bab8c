import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { stepsOf } from "../support/app/index.js";
import { assertExit, assertIncludes, setUp } from "../support/cli.js";
import { skippingClock } from "../support/clock.js";
import { allEnd, coreOf, dispatch, processesOf, withDuckdb } from "../support/extensions.js";
import { call, say } from "../support/model/index.js";
import { startRegistries } from "../support/registries.js";
import { until } from "../support/until.js";
import { checkCharts } from "./charts.js";
import { startRun } from "./harness.js";
import { checkLimits } from "./limits.js";

const SALES = `region,day,amount
North,2024-01-05,10.1
North,2024-02-06,2.4
South,2024-02-07,31
West,2024-03-08,
`;
const ENDLESS = { sql: "SELECT sleep_ms(600000)" };

async function queryOf({ pid }) {
  const running = () => processesOf(pid, /^\S*duckdb\S* -no-init/);
  return until("DuckDB to start", () => running().then((pids) => pids.length > 0 && pids));
}

async function fromSetUpToCharts(t) {
  const registries = await startRegistries();
  t.after(registries.close);
  const run = await startRun(t, registries.env);
  const { app, data, puppet, view, command, write, load, rows, home } = run;
  const step = stepsOf(t);

  await step("a corrupt download is refused, and the real one is installed", async () => {
    assertIncludes(run.offered.text, "/setup duckdb");
    registries.corrupt(true);
    await command("installDuckdb");
    const failed = await view("extensions", ({ duckdbInstall }) => duckdbInstall.error);
    assert.match(failed.duckdbInstall.error, /does not match its published checksum/);
    assert.deepEqual([failed.duckdb, await readdir(join(home, "programs"))], [null, []]);

    registries.corrupt(false);
    await command("installDuckdb");
    const { duckdb } = await view("extensions", ({ duckdb }) => duckdb);
    await puppet.ok("tool_search", { query: "duckdb" });
    assert.deepEqual(await rows("SELECT version()"), [`v${duckdb}`]);
  });

  await step("a file is listed, loaded, described and queried", async () => {
    await write({ "sales.csv": SALES, "notes.txt": "", "node_modules/a/package.json": "{}" });
    assert.equal(
      await data.ok("tables"),
      `Tables:\nnone\nData files, newest first:\nsales.csv (${SALES.length} bytes)`,
    );
    assert.equal(
      await data.ok("load", { name: "sales.csv" }),
      "The table sales has 4 rows.\nColumns: region VARCHAR, day DATE, amount DOUBLE",
    );
    const described = await data.ok("describe", { table: "sales" });
    assertIncludes(described, "amount | DOUBLE | 2.4 | 31.0 | 3 | 25.00");
    assertIncludes(described, "West | 2024-03-08 | NULL");
    assert.equal(
      await data.ok("query", {
        sql: "SELECT month(day) AS m, sum(amount) AS n FROM sales GROUP BY 1 ORDER BY 1;",
      }),
      "m | n\n1 | 10.1\n2 | 33.4\n3 | NULL\n(3 rows)",
    );
    await data.refused("query", { sql: "SELECT amont FROM sales" }, /"amont" not found.*"amount"/);
  });

  await t.test("a table says when its file has changed, and survives a bad load", async () => {
    await load("stock.csv", "n\n1\n", { table: "stock" });
    assert.ok((await load("stock.csv", "a,b\n1,2,3\n", { table: "stock" })).isError);
    assert.match(
      await data.ok("query", { sql: "FROM stock" }),
      /^n\n1\n.*\n\(stock.csv has changed since stock was loaded/,
    );
    const { text } = await load("old/stock.csv", "n\n2\n", { table: undefined });
    assertIncludes(text, "It replaces the table from stock.csv");
  });

  await t.test("a description says what it left out", async () => {
    const names = Array.from({ length: 210 }, (_, at) => `c${at}`);
    await load("wide.csv", `${names}\n${names.map(() => "true")}\n`);
    assertIncludes(await data.ok("describe", { table: "t" }), "only the first 200 columns");
  });

  await checkLimits(t, run);
  await checkCharts(t, run);

  await step("Stop ends a query", async () => {
    puppet.lastCall("duckdb_query", ENDLESS);
    const [query, { id }] = [await queryOf(app), await view("session")];
    await dispatch(app, { type: "stop", sessionId: id });
    await allEnd(query);
  });

  await step("tables and charts outlast the app, and a query does not", async () => {
    const [{ id }, charts] = [await view("session"), await view("charts")];
    await view("session", ({ status }) => status !== "running");
    await puppet.start("Go on");
    puppet.lastCall("duckdb_query", ENDLESS);
    const query = await queryOf(app);
    await app.kill();
    await allEnd(query);

    const again = await run.start();
    const core = await coreOf(again, run.model);
    await dispatch(again, { type: "openSession", sessionId: id });
    assert.deepEqual(await core.view("charts", ({ length }) => length > 0), charts);
    await core.puppet.start("Go on");
    const { lastResult } = await core.puppet.together(["duckdb_query", { sql: "FROM sales" }]);
    assertIncludes(lastResult.text, "(4 rows)");
    await core.puppet.finish("Done.");
  });
}

describe("DuckDB", { concurrency: true }, () => {
  test("from its set-up to charts", fromSetUpToCharts);

  test("a query is ended after 30 s", async (t) => {
    const clock = await skippingClock(t);
    const { app, data, puppet } = await startRun(t, { ...withDuckdb(), ...clock.env });
    const refused = data.refused("query", ENDLESS, /stopped after 30 s/);
    const query = await queryOf(app);
    await clock.skip(30);
    await refused;
    await allEnd(query);
    await puppet.finish("Done.");
  });

  test("`reins run` neither offers nor runs its tools", async (t) => {
    const { model, run } = await setUp(t);
    model.add(
      call("tool_search", { query: "duckdb" }),
      call("duckdb_query", { sql: "SELECT 1" }),
      say("No."),
    );
    assertExit(await run("Query the data", [], withDuckdb()), 0);
    const { tools, deferredTools, lastResult } = model.requests.at(-1);
    assert.deepEqual(
      [...tools, ...deferredTools].filter((name) => name.startsWith("duckdb")),
      [],
    );
    assert.ok(lastResult.isError);
    assertIncludes(lastResult.text, "They work only in the app");
  });
});
