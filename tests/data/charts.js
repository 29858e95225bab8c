import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { dispatch } from "../support/extensions.js";
import { until } from "../support/until.js";

/** Charts of the table `sales`, and of files of their own. */
export async function checkCharts(t, { app, data, load, write, view, command, workspace }) {
  async function draw(kind, sql, x, y, more) {
    const answer = await data.ok("chart", { kind, title: `A ${kind}`, sql, x, y, ...more });
    return /^Chart (c\d+) has/.exec(answer)[1];
  }

  async function pointsOf(id) {
    const { labels, series } = (await command("getChart", { id })).chart;
    return labels.map((label, at) => [label, ...series.map(({ values }) => values[at])]);
  }

  await t.test("each kind of chart has its query's points", async () => {
    const sql = "SELECT region, sum(amount) AS sum, count(*) AS n FROM sales GROUP BY 1 ORDER BY 1";
    for (const kind of ["bar", "line", "area"]) {
      assert.deepEqual(await pointsOf(await draw(kind, sql, "region", ["sum", "n"])), [
        ["North", 12.5, 2],
        ["South", 31, 1],
        ["West", null, 1],
      ]);
    }
    const squares = "SELECT range AS x, x * x AS y FROM range(2, 4)";
    assert.deepEqual(await pointsOf(await draw("scatter", squares, "x", ["y"])), [
      ["2.0", 4],
      ["3.0", 9],
    ]);
    const histogram = await draw("histogram", "FROM sales", "amount", [], { bins: 3 });
    assert.deepEqual(await pointsOf(histogram), [
      ["0 to 10", 1],
      ["10 to 20", 1],
      ["20 to 30", 0],
      ["30 to 40", 1],
    ]);
    const charts = await view("charts", (charts) => charts.length === 5);
    assert.deepEqual(
      charts.map(({ kind }) => kind),
      ["bar", "line", "area", "scatter", "histogram"],
    );
  });

  await t.test("text, no rows and too many rows are not drawn", async () => {
    const chart = { kind: "bar", title: "Bad", sql: "FROM sales", x: "day", y: ["amount"] };
    const refused = (change, reason) => data.refused("chart", { ...chart, ...change }, reason);
    await refused({ y: ["region"] }, /Could not convert string 'North'/);
    await refused({ y: [] }, /Give 1 to 8 columns/);
    await refused({ sql: "FROM sales WHERE false" }, /no rows/);
    await refused({ sql: "SELECT range AS day, 1 AS amount FROM range(2001)" }, /over 2000 points/);
  });

  await t.test("a live chart follows its file, outlasts a bad one, and stops", async () => {
    await load("visits.csv", "page,n\nhome,1\n", { table: "visits" });
    const drawLive = () => draw("bar", "FROM visits", "page", ["n"], { live: true });
    const [stopped, live] = [await drawLive(), await drawLive()];
    const liveOne = async (check) => (await view("charts", (all) => check(all.at(-1)))).at(-1);
    await command("stopChart", { id: stopped });
    await write({ "visits.csv": "page,n\nhome,2,3\n" });
    const { error } = await liveOne(({ error }) => error);
    assert.match(error, /Line 2 has 3 fields/);
    assert.deepEqual(await pointsOf(live), [["home", 1]]);

    await write({ "visits.csv": "page,n\nhome,5\n" });
    await liveOne(({ error }) => !error);
    assert.deepEqual(
      [await pointsOf(stopped), await pointsOf(live)],
      [[["home", 1]], [["home", 5]]],
    );
    await command("stopChart", { id: null });
    await liveOne(({ live }) => !live);
  });

  await t.test(
    "one of an attachment follows the user's file, until the copy is edited",
    async () => {
      const own = join(workspace, "../rooms.csv");
      await writeFile(own, "room,n\nhall,1\n");
      const sessionId = (await view("session")).id;
      await dispatch(app, { type: "send", sessionId, text: "Chart this", attachments: [own] });
      await data.refused("tables", {}, /sent a new message/);
      await data.ok("load", { name: "attachments/rooms.csv", table: "rooms" });
      const id = await draw("bar", "FROM rooms", "room", ["n"], { live: true });
      const shows = (n) => until(`the value ${n}`, async () => (await pointsOf(id))[0][1] === n);
      await writeFile(own, "room,n\nhall,2\n");
      await shows(2);

      await write({ "attachments/rooms.csv": "room,n\nhall,3\n" });
      await writeFile(own, "room,n\nhall,4\n");
      await shows(3);
      await command("stopChart", { id });
    },
  );

  await t.test("an export holds no cell that a spreadsheet would run", async () => {
    const labels = ["=1+1", " @SUM(A1)", "+A1", "-A1", "a;=1+1", "-5", "Zoë, Jr"];
    const sql = `SELECT unnest(['${labels.join("', '")}']) AS "=x", -1.5 AS "+y"`;
    const path = join(workspace, "../export.csv");
    await command("exportChart", { id: await draw("bar", sql, "=x", ["+y"]), path });
    const cells = ["'=1+1", "' @SUM(A1)", "'+A1", "'-A1", "a;'=1+1", "-5", '"Zoë, Jr"'];
    assert.equal(
      await readFile(path, "utf8"),
      `\ufeff'=x,'+y\n${cells.map((cell) => `${cell},-1.5\n`).join("")}`,
    );
  });
}
