import assert from "node:assert/strict";
import { test } from "node:test";
import { python, valuesOf, withFiles } from "../support/files.js";

const LIST = `[["Item", "Qty", "Sum"], ["a", 1, "=B2*2"], ["b", 2, "=B3*2"]]`;
const TABLE = `sheet.add_table(openpyxl.worksheet.table.Table(displayName="T", ref="A1:C3"))`;

/** Makes a workbook with openpyxl, edits it, and gives the result and the sheet's rows. */
async function edited(t, rows, more, edit = { rows: [["c", "3"]] }) {
  const { use, path } = await withFiles(t);
  const file = path("book.xlsx");
  const script = `book = openpyxl.Workbook()\nsheet = book.active\nfor row in ${rows}: sheet.append(row)`;
  python(`${script}\n${more}\nbook.save(path)`, file);
  const [{ result }] = await use([["local_edit_sheet", { path: "book.xlsx", ...edit }]]);
  const look = (what) => python(`sheet = openpyxl.load_workbook(path).active\nshow(${what})`, file);
  return { result, values: valuesOf(file), look };
}

test("a row goes under its list, whatever else the sheet holds", async (t) => {
  for (const more of [
    `for row in range(1, 9): sheet.cell(row, 7, "lookup")`,
    `for row in range(4, 9): sheet.cell(row, 3, f"=B{row}*2")`,
  ]) {
    const { values } = await edited(t, LIST, more);
    assert.deepEqual(values[3].slice(0, 3), ["c", 3, "=B4*2"], more);
  }
  const offset = `[["Title"], [], [None, None, "Item", "Qty"], [None, None, "a", 1]]`;
  assert.deepEqual((await edited(t, offset, "")).values[4], [null, null, "c", 3]);
  const running = `[["Item", "Qty", "Balance"], ["a", 1, "=B2"], ["b", 2, "=C2+B3"]]`;
  assert.deepEqual((await edited(t, running, "")).values[3], ["c", 3, "=C3+B4"]);
});

test("no row goes below a total, and a sum elsewhere that misses it is named", async (t) => {
  for (const total of [
    `sheet.append(["Due", None, "=SUM(C2:C3)"]); sheet.append(["VAT", None, "=C4*0.2"])`,
    `sheet.append([None, "=B2+B3"]); sheet.append(["Thank you"])`,
    `sheet.append(["Total", 3])`,
  ]) {
    assert.match((await edited(t, LIST, total)).result, /Row 4 is a total/, total);
  }
  const { result } = await edited(
    t,
    LIST,
    `sheet["G1"] = "=SUM(C2:C3)"; sheet["G2"] = "=SUM(C:C)"; sheet.print_area = "A1:C3"`,
  );
  assert.match(result, /leave them out: Sheet!G1 \(=SUM\(C2:C3\)\), the print area\./);
});

test("a table and a rule grow, and a rule's list is kept to", async (t) => {
  const cells = [{ cell: "A4", value: "c" }];
  assert.equal((await edited(t, LIST, TABLE, { cells })).look('sheet.tables["T"].ref'), "A1:C4");
  const rule = (area) =>
    `sheet.add_data_validation(openpyxl.worksheet.datavalidation.DataValidation("list", '"a,b,c"', sqref="${area}"))`;
  const grown = await edited(t, LIST, rule("A2:A3"));
  assert.equal(grown.look("str(sheet.data_validations.dataValidation[0].sqref)"), "A2:A4");
  const refused = await edited(t, LIST, rule("A2:A9"), { rows: [["z"]] });
  assert.match(refused.result, /A4 takes only one of: a,b,c/);
});

test("a value is of the kind that its column holds", async (t) => {
  const rows = `[["Hours", "Paid", "Code", "Postcode", "Sum"], [datetime.time(2, 30), True, 123, "10115", 4.5]]`;
  const padded = `sheet["C2"].number_format = "00000"`;
  const { values } = await edited(t, rows, padded, { rows: [["1:30", "FALSE", "00456", "20095"]] });
  assert.deepEqual(values[2], ["date 01:30:00", false, 456, "20095", null]);
  const { result } = await edited(t, rows, "", { rows: [["", "", "", "", "(5.00)"]] });
  assert.match(result, /E3 is among numbers or dates, and "\(5.00\)" would be text/);
});
