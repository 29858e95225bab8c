import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdir } from "node:fs/promises";
import { test } from "node:test";
import { assertIncludes } from "../support/cli.js";
import { fixture, fixtures, python, valuesOf, withFiles } from "../support/files.js";

const write = (path, content) => ["local_write", { path, content }];
const edit = (path, more) => ["local_edit_sheet", { path, ...more }];
const set = (cell, value) => ({ cells: [{ cell, value }] });

const partsOf = (path) =>
  python(
    "own = zipfile.ZipFile(path)\nshow({it: own.read(it).decode('latin1') for it in own.namelist()})",
    path,
  );

const REPORT = `# Café report

Dear **Zoë**, see [the site](https://example.com/?a=1&b=2) & <b>this</b>.

1. Ελένη
2. Иван
   - nested

| Item | Sum |
|---|--:|
| Tea \\| milk | 1,234.50 |
${Array.from({ length: 70 }, (_, number) => `| Row ${number} | ${number}.00 |`).join("\n")}
`;

test("a workbook has numbers and dates, and codes and formulas stay text", async (t) => {
  const { use, path } = await withFiles(t);
  const csv = `Code,Card,Day,Sum,Share,Note\n007,4111111111111111,2025-03-04,"-1,234.50",7.5%,=1+1
12,+4930123,2025-03-04 09:30,$3,1,"two\nlines"\n`;
  const [created] = await use([
    write("out/sums.xlsx", csv),
    write("de.xlsx", "Tag;Betrag\n13.02.2025;1.234,5\n01.02.2025;1.000"),
  ]);
  assert.match(created.result, /^Created out\/sums.xlsx: a workbook. .*"=1\+1", is text/);
  assert.deepEqual(valuesOf(path("out/sums.xlsx")).slice(1), [
    ["007", "4111111111111111", "date 2025-03-04 00:00:00", -1234.5, 0.075, "=1+1"],
    [12, "+4930123", "date 2025-03-04 09:30:00", 3, 1, "two\nlines"],
  ]);
  assert.ok(!partsOf(path("out/sums.xlsx"))["xl/worksheets/sheet1.xml"].includes("<f>"));
  assert.deepEqual(valuesOf(path("de.xlsx")).slice(1), [
    ["date 2025-02-13 00:00:00", 1234.5],
    ["date 2025-02-01 00:00:00", 1000],
  ]);
});

test("Markdown becomes a Word document and a PDF that read back", async (t) => {
  const { use, path } = await withFiles(t);
  const names = ["report.docx", "report.pdf"];
  const actions = await use(
    names.flatMap((name) => [write(name, REPORT), ["local_read", { path: name }]]),
  );
  for (const { result } of [actions[1], actions[3]]) {
    for (const part of ["# Café report", "& <b>this</b>.", "2. Иван", "- nested"])
      assertIncludes(result, part);
    assertIncludes(result, "| Tea \\| milk | 1,234.50 |");
    assertIncludes(result, "| Row 69 | 69.00 |");
  }
  assertIncludes(actions[1].result, "[the site](https://example.com/?a=1&b=2)");
  const printed = execFileSync("pdftotext", ["-layout", path("report.pdf"), "-"], {
    encoding: "utf8",
  });
  assert.match(printed, /Dear Zoë, see the site[^]*Ελένη[^]*\f\s*Item +Sum[^]*Row 69 +69.00/);
});

test("what cannot be written whole is refused, and only Reins's own document is replaced", async (t) => {
  const files = await fixtures("letter.docx", "rich.xlsx", "form.pdf");
  const { use, path, bytes } = await withFiles(t, files);
  const cases = [
    [write("talk.pptx", "x"), /cannot write a \.pptx file/],
    [write("old.XLS", "x"), /cannot write a \.xls file/],
    [write("logo.png", "x"), /cannot write a \.png file/],
    [write("a.xlsx", "Name,Sum\nAl,1,50\n"), /Line 2 has 3 cells, and its header has 2/],
    [write("a.xlsx", 'Name,Sum\n"Al,1\nBo,2\n'), /quote that is never closed/],
    [write("a.xlsx", 'Name,Sum\n5" pipe,1\n"Al,1\nBo,2'), /quote that is never closed/],
    [write("a.xlsx", "| a | b |\n|---|---|"), /must be CSV/],
    [write("a.xlsx", `a\n${"x".repeat(40_000)}`), /row 2 has over 32767 characters/],
    [write("a.docx", "| a |\n|---|\n| 1 | 2 |"), /more cells than its table's header/],
    [write("a.pdf", "\u{10FFF0}"), /No font on this machine.*U\+10FFF0/],
    [write("letter.docx", "x"), /would lose/],
    [write("form.pdf", "x"), /would lose/],
    [write("rich.xlsx", "x"), /would lose.*local_edit_sheet/],
    [["local_edit", { path: "rich.xlsx", old: "a", new: "b" }], /local_edit_sheet/],
    ...["own.pdf", "own.xlsx"].flatMap((name) => [
      [write(name, "a"), /^Created/],
      [write(name, "b"), /^Changed/],
    ]),
  ];
  const actions = await use(cases.map(([one]) => one));
  cases.forEach(([, cause], index) => assert.match(actions[index].result, cause));
  assert.deepEqual(await readdir(path(".")), [...Object.keys(files), "own.pdf", "own.xlsx"].sort());
  for (const [name, content] of Object.entries(files)) assert.deepEqual(await bytes(name), content);
});

test("rows and cells go into a workbook, all else is kept, and it is undone", async (t) => {
  const { use, path, reins, bytes } = await withFiles(t, await fixtures("rich.xlsx"));
  const before = partsOf(path("rich.xlsx"));
  const rows = [
    ["2025-04-01", "007", 2, "9.50"],
    ["2025-04-02", "=cmd() & <b>", 1, 3],
  ];
  const actions = await use([
    edit("rich.xlsx", { sheet: "Sales", rows, ...set("C2", 4) }),
    ["local_read", { path: "rich.xlsx" }],
  ]);
  assert.match(actions[0].result, /rows 6 to 7 added and 1 cell set in the sheet "Sales"/);
  assertIncludes(actions[0].diff, "-C2: 3\n+C2: 4\n");

  const values = valuesOf(path("rich.xlsx"));
  assert.deepEqual(values[5].slice(0, 4), ["date 2025-04-01 00:00:00", "007", 2, 9.5]);
  assert.equal(values[6][1], "=cmd() & <b>");
  assert.equal(values[6][4], values[4][4].replaceAll("5", "7"), "the formula is filled down");
  assert.equal(valuesOf(path("rich.xlsx"), 0, "data_only=True")[1][4], null);
  assert.doesNotMatch(actions[1].result, /\b637\b/, "the old total is not shown as the total");

  const after = partsOf(path("rich.xlsx"));
  assert.deepEqual(Object.keys(after), Object.keys(before));
  const changed = Object.keys(before).filter((name) => before[name] !== after[name]);
  assert.deepEqual(
    changed.filter((name) => !/sheet\d.xml$|table1.xml$|workbook.xml$/.test(name)),
    [],
  );
  assertIncludes(after["xl/tables/table1.xml"], 'ref="A1:E7"');
  const rest = (parts) => parts["xl/worksheets/sheet1.xml"].split("</sheetData>")[1];
  assert.equal(rest(after), rest(before).replaceAll(/(sqref="\w+:\w)5"/g, '$17"'));

  await reins(["sessions", "undo", actions.sessionId]);
  assert.deepEqual(await bytes("rich.xlsx"), await fixture("rich.xlsx"));
});

test("a result that an edit leaves true is kept, and a date gets a format", async (t) => {
  const { use, path } = await withFiles(t, await fixtures("book.xlsx"));
  const cells = [
    { cell: "E2", value: 10 },
    { cell: "J3", value: "2025-12-31" },
    { cell: "B4", value: "" },
  ];
  await use([edit("book.xlsx", { sheet: "Orders", cells })]);
  const values = valuesOf(path("book.xlsx"), 0, "data_only=True");
  assert.deepEqual(
    [values[1][7], values[2][7], values[2][9], values[3][1]],
    [null, 17979.42, "date 2025-12-31 00:00:00", null],
  );
});

test("an edit that would lose something is refused", async (t) => {
  const files = await fixtures("rich.xlsx", "book.ods");
  const { use, bytes } = await withFiles(t, files);
  const cases = [
    [edit("rich.xlsx", set("A9", "x")), /sheets "Sales", "Summary". Name one/],
    [
      edit("rich.xlsx", { sheet: "Sales", ...set("E2", 1) }),
      /E2 holds the formula .*would be lost/,
    ],
    [edit("rich.xlsx", { sheet: "Sales", ...set("B1", "x") }), /names a column of the table/],
    [edit("rich.xlsx", { sheet: "Summary", ...set("B1", "x") }), /merged cells A1:.*Set A1/],
    [edit("rich.xlsx", { sheet: "Sales", ...set("B0", "x") }), /"B0" is not a cell's address/],
    [edit("rich.xlsx", { sheet: "Sales" }), /Give `rows` to add or `cells`/],
    [edit("book.ods", set("A1", "x")), /only an .xlsx can be changed/],
    [edit("none.xlsx", set("A1", "x")), /There is no none.xlsx/],
  ];
  const actions = await use(cases.map(([one]) => one));
  cases.forEach(([, cause], index) => assert.match(actions[index].result, cause));
  for (const [name, content] of Object.entries(files)) assert.deepEqual(await bytes(name), content);
});
