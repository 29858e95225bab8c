import assert from "node:assert/strict";
import { truncate } from "node:fs/promises";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { score } from "../bench/documents/score.js";
import { assertIncludes } from "../support/cli.js";
import { fixture, fixtures, python, withFiles } from "../support/files.js";

const read = (path, more) => ["local_read", { path, ...more }];

/** A PDF with one page for each stream of drawing instructions. */
function pdfOf(streams, filter = "") {
  const page = (_, index) =>
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents ${3 + streams.length + index} 0 R
      /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${streams.length}/Kids[${streams.map((_, at) => `${at + 3} 0 R`).join(" ")}]>>`,
    ...streams.map(page),
    ...streams.map((own) => `<</Length ${own.length}${filter}>>stream\n${own}\nendstream`),
  ];
  const body = objects.map((own, index) => `${index + 1} 0 obj\n${own}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer<</Root 1 0 R>>\n%%EOF\n`, "latin1");
}

const at = (x, line, text) => `BT/F 10 Tf ${x} ${800 - line * 16} Td(${text})Tj ET `;
const row = (line, cells) => cells.map((cell, index) => at(50 + index * 110, line, cell)).join("");

test("documents of real programs keep their words, cells, order and fields", async (t) => {
  const names = [
    ...["invoice-ruled", "invoice-plain", "invoice-tagged"].map((name) => `${name}.pdf`),
    ...["statement.pdf", "columns.pdf", "form.pdf", "restricted.pdf", "letter.docx", "letter.odt"],
    ...["slides.pptx", "slides.odp", "book.xlsx", "book.ods", "rich.xlsx"],
  ];
  const { use } = await withFiles(t, await fixtures(...names));
  const actions = await use(names.map((name) => read(name)));
  for (const [index, name] of names.entries()) {
    const truth = JSON.parse(await fixture(`${name}.json`));
    for (const [measure, { missed, total }] of Object.entries(
      score(truth, actions[index].result),
    )) {
      const allowed = measure === "words" ? total * 0.02 : 0;
      assert.ok(missed.length <= allowed, `${name} lacks ${measure}: ${missed.join("; ")}`);
    }
  }
});

test("a page, a slide and a sheet are read by their numbers and names", async (t) => {
  const { use } = await withFiles(t, await fixtures("statement.pdf", "slides.pptx", "book.xlsx"));
  const results = await use([
    read("statement.pdf", { page: 2 }),
    read("slides.pptx", { page: 3 }),
    read("book.xlsx", { sheet: "staff list", line: 5 }),
    read("statement.pdf", { page: 3 }),
    read("book.xlsx", { sheet: "Wages" }),
    read("book.xlsx", { picture: true }),
  ]);
  [
    /^statement.pdf \(PDF, 2 pages\)\n\[Page 2\]\n/,
    /^slides.pptx \(.*3 slides\)\n\[Slide 3\]\n/,
    /\| 1 \| Name \| Town .*\n\| 5 \| Amélie Tanaka .*Two lines<br>of text/,
    /no page 3. It is a PDF, 2 pages/,
    /no sheet "Wages".*"Orders", "Workings", "Staff list"/,
    /Only the pages of a PDF/,
  ].forEach((expected, index) => assert.match(results[index].result, expected));
});

test("a long document is read in parts that leave nothing out", async (t) => {
  const lines = (page) => Array.from({ length: 45 }, (_, line) => `Line ${line} of page ${page}.`);
  const pages = Array.from({ length: 40 }, (_, page) => lines(page));
  const streams = pages.map((own) => own.map((text, line) => at(50, line, text)).join(""));
  const { use, path } = await withFiles(t, { "long.pdf": pdfOf(streams) });
  python(
    `book = openpyxl.Workbook()
for number in range(2500): book.active.append([f"Item {number}.", number])
book.save(path)`,
    path("long.xlsx"),
  );
  const items = Array.from({ length: 2500 }, (_, number) => `Item ${number}.`);
  for (const [name, expected] of [
    ["long.pdf", pages.flat()],
    ["long.xlsx", items],
  ]) {
    const parts = [];
    for (let next = {}; next;) {
      const [{ result }] = await use([read(name, next)]);
      assert.ok(result.length < 16_200, `${result.length} characters`);
      parts.push(result);
      const given = /Go on with (.*)\.\)$/.exec(result)?.[1];
      next = given && JSON.parse(`{${given.replace(/(\w+): /g, '"$1": ')}}`);
    }
    assert.ok(parts.length > 2);
    assert.deepEqual(
      [...new Set(parts.join("").match(/Line \d+ of page \d+\.|Item \d+\./g))],
      expected,
    );
  }
});

test("a table keeps its columns on later pages that have no header and no credit", async (t) => {
  const header = row(0, ["Date", "Details", "Debit", "Credit", "Balance"]);
  const debit = (line) => row(line, ["02.01.25", "Rent", "10.00", "", "90.00"]);
  const credit = row(2, ["03.01.25", "Wage", "", "5.00", "95.00"]);
  const { use } = await withFiles(t, {
    "bank.pdf": pdfOf([header + debit(1) + credit, debit(0) + debit(1), debit(0)]),
  });
  const [{ result }] = await use([read("bank.pdf", { page: 3 })]);
  assertIncludes(result, "| Date | Details | Debit | Credit | Balance |");
  assertIncludes(result, "| 02.01.25 | Rent | 10.00 |  | 90.00 |");
});

test("a scan comes as a picture, and so does any page that is asked for", async (t) => {
  const { use, model } = await withFiles(t, await fixtures("scan.pdf", "statement.pdf"));
  const [scan] = await use([
    read("scan.pdf"),
    read("statement.pdf"),
    read("statement.pdf", { page: 2, picture: true }),
  ]);
  assert.match(scan.result, /is a scan[^]*Read page 1 from the picture/);
  assert.deepEqual(
    model.requests.map(({ images }) => images.length),
    [0, 1, 1, 2],
  );
});

test("a search names the page, slide or row, and what it could not search", async (t) => {
  const names = ["form.pdf", "slides.odp", "book.xlsx", "letter.docx", "scan.pdf", "locked.pdf"];
  const { use } = await withFiles(t, await fixtures(...names));
  const query = "14 Harbour Road|Open the café|Keys \\W+ badge|Registered charity";
  const [{ result }] = await use([["local_search", { query, regex: true }]]);
  for (const expected of [
    /^form.pdf \[Page 1\]:\d+: .*14 Harbour Road/m,
    /^slides.odp \[Slide 1\]:\d+: - Open the café/m,
    /^book.xlsx \[Sheet "Staff list"\]:4: /m,
    /^letter.docx:\d+: Footer: Registered charity/m,
    /locked.pdf: Not searched. It is encrypted/,
    /scan.pdf: It has 1 scanned page/,
  ]) {
    assert.match(result, expected);
  }
});

test("a formula with no stored result is shown, and a key in a document is masked", async (t) => {
  const { use, path } = await withFiles(t);
  python(
    `book = openpyxl.Workbook()
book.active.append([2, "=A1*3", "ghp_" + "a1" * 18])
book.active.append([5])
book.active.row_dimensions[2].hidden = True
book.save(path)`,
    path("sums.xlsx"),
  );
  const [{ result }] = await use([read("sums.xlsx")]);
  assertIncludes(result, "| 1 | 2 | =A1*3 | [redacted] |");
  assert.match(result, /hidden or filtered out: 2\.[^]*No result is stored for 1 cell/);
});

test("a bad document is refused with its cause, and the next is read", async (t) => {
  const good = await fixtures("locked.pdf", "locked.docx", "letter.docx");
  const zeros = deflateSync(deflateSync(Buffer.alloc(40e6)));
  const bomb = pdfOf([zeros.toString("latin1")], "/Filter[/FlateDecode/FlateDecode]");
  const repeated = `/Contents[${"4 0 R ".repeat(200)}]`;
  const { use, path } = await withFiles(t, {
    ...good,
    "cut.docx": good["letter.docx"].subarray(0, 9000),
    "cut.pdf": (await fixture("invoice-ruled.pdf")).subarray(0, 600),
    "letter.pdf": good["letter.docx"],
    "page.pdf": "<!doctype html><title>Sign in</title>",
    "table.xlsx": "a,b\n1,2\n",
    "empty.pptx": "",
    "huge.pdf": "%PDF-",
    "bomb.pdf": Buffer.from(bomb.toString("latin1").replace("/Contents 4 0 R", repeated), "latin1"),
  });
  await truncate(path("huge.pdf"), 5e9);
  const withText = (name, text) =>
    python(
      `old = zipfile.ZipFile(path)
new = zipfile.ZipFile(path.replace("letter", "${name}"), "w", zipfile.ZIP_DEFLATED, compresslevel=1)
for part in old.namelist(): new.writestr(part, ${text} if part == "word/document.xml" else old.read(part))
new.close()`,
      path("letter.docx"),
    );
  withText("bomb", 'b" " * 270_000_000');
  withText("deep", '"<a>" * 500_000 + "</a>" * 500_000');
  withText("entity", `'<!DOCTYPE a [<!ENTITY e SYSTEM "table.xlsx">]><a><p><t>&e;</t></p></a>'`);
  const cases = {
    "locked.pdf": /encrypted, and needs a password/,
    "locked.docx": /encrypted, and needs a password/,
    "cut.docx": /It is damaged/,
    "cut.pdf": /damaged.*its end is missing/,
    "letter.pdf": /misnamed: it is a Word document, and not a PDF.*\.docx/,
    "page.pdf": /misnamed: it is a web page/,
    "table.xlsx": /misnamed: it is plain text/,
    "empty.pptx": /It is empty/,
    "huge.pdf": /limit of 100 MB/,
    "bomb.pdf": /over 1000 MB of memory|over 20 s/,
    "bomb.docx": /Unpacked, a part of it is over the limit of 250 MB/,
    "deep.docx": /nested too deeply|It is damaged/,
    "entity.docx": /It is damaged.*DTD/,
    "letter.docx": /# Your yearly review/,
  };
  const actions = await use(Object.keys(cases).map((name) => read(name)));
  Object.values(cases).forEach((cause, index) => assert.match(actions[index].result, cause));
});

test("values stay under headings that are centred, and no row is repeated as a header", async (t) => {
  const rows = (first) =>
    [0, 1].map((at) => row(at, [`${first + at} Mar`, "Rent", "9.00"])).join("");
  const files = { ...(await fixtures("centred.pdf")), "bare.pdf": pdfOf([rows(1), rows(3)]) };
  const { use } = await withFiles(t, files);
  const [centred, bare] = await use([read("centred.pdf"), read("bare.pdf")]);
  const times = (text, line) => text.split(line).length - 1;
  assert.equal(times(centred.result, "| Date | Details | Paid out | Paid in | Balance |"), 4);
  assert.equal(times(centred.result, "| 2 Mar | Salary |  | 2,000.00 | 2,100.00 |"), 4);
  assert.equal(times(centred.result, "| 1 Mar | Rent | 900.00 |  | 100.00 |"), 3);
  assertIncludes(centred.result, "| Base | 0.81 |  |\n| Ours |  | 0.93 |");
  assert.equal(times(bare.result, "1 Mar"), 1);
});

test("struck and raised figures, symbols, inner tables and stacked shapes keep their meaning", async (t) => {
  const struck = `${at(50, 0, "Was 90 now 70")} 72.5 803 m 83.5 803 l S`;
  const files = { ...(await fixtures("marks.docx", "stacked.pptx")), "sale.pdf": pdfOf([struck]) };
  const { use } = await withFiles(t, files);
  const [word, slides, sale] = await use(Object.keys(files).map((name) => read(name)));
  for (const expected of [
    "Price ~~90~~70 10^6",
    "Tick ☑ yes ☐ no; 5 μg",
    "| r1c3<br>(inner table 1) |\n|  | r2c1 |",
    "Inner table 1:\n\n| n1 | n2 |",
  ]) {
    assertIncludes(word.result, expected);
  }
  assert.match(slides.result, /Basic\s+Pro\s+\$10\s+\$30/);
  assertIncludes(sale.result, "Was ~~90~~ now 70");
});
