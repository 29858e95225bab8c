import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertExit, assertIncludes } from "../support/cli.js";
import { python, valuesOf } from "../support/files.js";
import {
  ALLOWED,
  guestRoutine,
  setUpRoutines,
  SHORT_WAIT,
  statesOf,
  step,
  withValues,
} from "./harness.js";
import { startGuestbook } from "./sites/guestbook.js";
import { page, serve } from "./sites/serve.js";

const NEVER = new Promise(() => {});

async function setUpPayments(t) {
  const bank = { form: () => undefined, answer: () => undefined };
  const form = `<form method="post" action="/pay"><label>To <input name="to"></label>
    <label>Amount <input name="amount"></label><button>Transfer</button></form>`;
  const site = await serve(t, {
    "GET /new": () => bank.form() ?? page("Bank", form),
    "POST /pay": (fields) => bank.answer(fields) ?? page("Bank", "<h1>Transferred</h1>"),
  });
  const context = await setUpRoutines(t);
  const routine = (to = "to") => ({
    parameters: [{ name: to }, { name: "amount", default: "1.00" }],
    steps: [
      step.open(site.url("/new")),
      step.type("To", `{{${to}}}`),
      step.type("Amount", "{{amount}}"),
      step.click("Transfer", { text: "Transferred" }),
    ],
  });
  await context.write("Pay", routine(), SHORT_WAIT);
  const paid = () => site.posts.map(({ to, amount }) => `${to} ${amount}`);
  return { ...context, site, bank, routine, paid };
}

test("a row is known again after a spreadsheet, a new column name and a new routine name", async (t) => {
  const { replay, csv, write, pathOf, routine, paid } = await setUpPayments(t);
  assertExit(await replay("Pay", await csv(["To,Amount", "Al,12.50", "2031-03-04,3"])), 0);
  const again = ["Al,12.5", "3/4/2031,3.00"];
  assertExit(await replay("Pay", [...(await csv(["To,Amount", ...again])), "--resume"]), 0);

  await write("Pay", routine("payee"));
  const renamed = [...(await csv(["Payee,Amount", ...again, "Bo,125"])), "--resume"];
  assertExit(await replay("Pay", renamed), 0);
  await write("Wages", routine("payee"));
  await rm(pathOf("Pay"));
  assertExit(await replay("Wages", renamed), 0);
  assert.deepEqual(paid(), ["Al 12.50", "2031-03-04 3", "Bo 125"]);
});

test("rows come from a workbook as a person entered them, and results go to one", async (t) => {
  const { replay, reins, workspace, paid } = await setUpPayments(t);
  const file = join(workspace, "payments.xlsx");
  const save = (more) =>
    python(
      `book = openpyxl.Workbook()
book.active.append(["Read me first"])
sheet = book.create_sheet("March")
for row in [["Payments"], [], [None, "To", "Amount"], [None, 7, 12.5, "a remark"], [None, datetime.date(2031, 3, 4), 0.1 + 0.2]]:
    sheet.append(row)
sheet["B4"].number_format = "000"
sheet["C4"].number_format = '"$"#,##0.00'
${more}
book.save(path)`,
      file,
    );
  for (const [change, cause] of [
    ["sheet.row_dimensions[5].hidden = True", "Line 5 is hidden or filtered out"],
    ['sheet["C5"] = "=C4*2"', "Line 5 has a formula with no stored result"],
    ['sheet["C5"] = "#N/A"', "Line 5 holds #N/A"],
    ["book.copy_worksheet(sheet)", "both have the routine's columns"],
  ]) {
    save(change);
    assertIncludes((await replay("Pay", ["--rows", file])).stderr, cause);
  }
  save("");
  assertExit(await replay("Pay", ["--csv", file]), 0);
  assert.deepEqual(paid(), ["007 12.50", "2031-03-04 0.3"]);

  assertExit(await reins(["routine", "results", "Pay", "--output", "results.xlsx"]), 0);
  assert.deepEqual(valuesOf(join(workspace, "results.xlsx"))[1].slice(0, 4), [
    4,
    "007",
    12.5,
    "done",
  ]);
});

test("the same file with another value for all rows is other work", async (t) => {
  const { replay, csv, paid } = await setUpPayments(t);
  const rows = await csv(["To", "Al"]);
  for (const amount of ["5", "6", "5"]) {
    assertExit(await replay("Pay", [...rows, ...withValues({ amount }), "--resume"]), 0);
  }
  assert.deepEqual(paid(), ["Al 5", "Al 6"]);
});

test("a second file hides neither the first one's results nor its unsent row", async (t) => {
  const { replay, csv, reins, bank } = await setUpPayments(t);
  bank.answer = ({ to }) => (to === "Bo" ? { isCut: true } : undefined);
  await replay("Pay", await csv(["To,Amount", "Al,1", "Bo,2", "Cy,3"], "may.csv"));
  const second = await replay("Pay", await csv(["To,Amount", "Di,4"], "june.csv"));
  assertIncludes(second.stderr, "may.csv still has 2 rows not done.");
  const { stdout } = await reins(["routine", "results", "Pay"]);
  for (const row of ["Di,4,done", "Al,1,done", "Bo,2,unknown", "Cy,3,not run"]) {
    assertIncludes(stdout, row);
  }
});

test("a row that is killed before any write is run by --resume", async (t) => {
  const { replay, csv, launch, bank, paid, site } = await setUpPayments(t);
  const server = new EventEmitter();
  bank.form = () => (site.posts.length === 1 && server.emit("held") ? NEVER : undefined);
  const rows = await csv(["To,Amount", "Al,1", "Bo,2"]);
  const first = launch(["routine", "run", "Pay", ...rows, ...ALLOWED]);
  await first.reach(once(server, "held"));
  first.kill("SIGKILL");
  await first.finished;
  assertExit(await replay("Pay", [...rows, "--resume"]), 0);
  assert.deepEqual(paid(), ["Al 1", "Bo 2"]);
});

test("an address that changes something is not opened twice", async (t) => {
  const server = new EventEmitter();
  const site = await serve(t, {
    "GET /items": ({ id }) => (id === "2" && server.emit("held") ? NEVER : page("", "Archived")),
  });
  const { write, replay, csv, launch } = await setUpRoutines(t);
  const steps = [{ ...step.open(site.url("/items?id={{id}}")), expect: { text: "Archived" } }];
  await write("Archive", { parameters: [{ name: "id" }], steps });
  const rows = await csv(["Id", "1", "2", "3"]);
  const first = launch(["routine", "run", "Archive", ...rows, ...ALLOWED]);
  await first.reach(once(server, "held"));
  first.kill("SIGKILL");
  await first.finished;
  const resumed = await replay("Archive", [...rows, "--resume"]);
  assert.deepEqual(statesOf(resumed.rows), ["done", "unknown", "done"]);
  assert.deepEqual(
    site.visits.map(({ id }) => id),
    ["1", "2", "3"],
  );
});

test("a spreadsheet's error, a row of units and an empty cell are refused with their line", async (t) => {
  const { replay, csv, site, paid } = await setUpPayments(t);
  for (const [lines, said] of [
    [["Al,1", "Bo,#DIV/0!"], /[Ll]ine 3.*#DIV\/0!/],
    [["name,EUR", "Al,1", "Bo,2"], /[Ll]ine 2.*EUR/],
    [["Al,1", "Bo,"], /Line 3 has nothing for “amount”/],
  ]) {
    const run = await replay("Pay", await csv(["To,Amount", ...lines]));
    assertExit(run, 1);
    assert.match(run.stderr, said);
  }
  assert.deepEqual(site.visits, []);
  assertExit(await replay("Pay", ["--csv", "rows.csv", "--allow-empty"]), 0);
  assert.deepEqual(paid(), ["Al 1", "Bo "]);
});

test("a row that may only have been written otherwise is not resumed", async (t) => {
  const { replay, csv, paid } = await setUpPayments(t);
  assertExit(await replay("Pay", await csv(["To,Amount", "Al,12.50%"])), 0);
  const run = await replay("Pay", [...(await csv(["To,Amount", "Al,0.125", "Bo,2"])), "--resume"]);
  assertExit(run, 1);
  assertIncludes(run.stderr, "Line 2 was run, and now differs only");
  assert.deepEqual(paid(), ["Al 12.50%"]);
});

test("a browser that has reached its lifetime is replaced between two rows", async (t) => {
  const config = { tools: { browser: { maxLifetimeSecs: 1 } } };
  const { write, replay, csv } = await setUpRoutines(t, { config });
  const site = await startGuestbook(t);
  site.book.answer = () => sleep(1200, page("Guests", "<h1>The guest was added</h1>"));
  await write("Guests", guestRoutine(site));
  const run = await replay("Guests", await csv(["Guest", "Al", "Bo"]));
  assert.deepEqual(statesOf(run.rows), ["done", "done"]);
  assert.deepEqual(site.guests(), ["Al", "Bo"]);
});
