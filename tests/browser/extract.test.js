import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { assertHolds, assertLacks } from "./harness.js";
import { listSite, tableOf, upTo } from "./lists.js";
import { inFrame, repeat, writtenPages } from "./written.js";

const setUp = writtenPages();
const END = "The end of the list was reached.";

async function extract(reins, args) {
  const result = await reins.ok("extract", { path: "out/list.json", ...args });
  const text = await readFile(join(reins.workspace, / as (\S+)\. /.exec(result.text)[1]), "utf8");
  return { ...result, file: text, rows: text.startsWith("[") ? JSON.parse(text) : undefined };
}

async function fromSite(t, path, args, options) {
  const [{ reins }, site] = [await setUp(t), await listSite(t, options)];
  const page = await reins.ok("navigate", { url: site.url(path) });
  const result = await extract(reins, typeof args === "function" ? args(page) : args);
  return { ...result, site, ids: result.rows.map((row) => Number(row.Id ?? row.id)) };
}

const byRef = (role, name) => (page) => {
  const line = page.text.split("\n").find((own) => own.startsWith(`${role} "${name}"`));
  return { next: ref({ text: line }, role, name) };
};

for (const [path, args, pages] of [
  ["/links", byRef("link", "Next"), 3],
  ["/links", { next: "Next" }, 3],
  ["/numbers", byRef("link", "2"), 3],
  ["/numbers", { maxPages: 9 }, 3],
  ["/longer", { next: "Show more" }, 3],
  ["/replaced", byRef("button", "Next"), 3],
  ["/more", byRef("button", "Load 10 more"), 3],
  ["/feed", {}, 3],
]) {
  test(`every row of ${path} is taken once, with ${JSON.stringify(args) ?? "a ref"}`, async (t) => {
    const result = await fromSite(t, path, args);
    assert.deepEqual(result.ids, upTo(25));
    assertHolds(result, `25 rows from ${pages} pages`, END, "Id | Name | Name link");
    assertLacks(result, "Item 25");
    const link = result.site.url("/item/25");
    assert.deepEqual(result.rows.at(-1), { Id: "25", Name: "Item 25", "Name link": link });
  });
}

test("a virtual list is taken from its top, equal rows too", async (t) => {
  const all = await fromSite(t, "/virtual", {}, { count: 200 });
  assert.deepEqual(all.ids, upTo(200));
  assertHolds(all, END);
  const same = await fromSite(t, "/virtual?same=1", {}, { count: 100 });
  assert.deepEqual(
    same.ids,
    upTo(100).map((n) => Math.ceil(n / 20)),
  );
});

test("a long page is taken in stretches", async (t) => {
  const result = await fromSite(t, "/links", {}, { count: 2500, size: 2500 });
  assert.deepEqual(result.ids, upTo(2500));
});

for (const [path, args, options, count, words] of [
  ["/links", {}, {}, 10, /not reached: “Next” seems to bring more.*link "Next" \[e/],
  ["/links", { next: "Onward" }, {}, 10, /not reached: “Next”/],
  ["/links", { next: "Next", maxPages: 2 }, {}, 20, /not reached: that is the limit/],
  ["/feed", { maxPages: 2 }, { count: 90 }, 20, /not reached: that is the limit/],
  ["/circle", { next: "Next" }, {}, 25, /loop/],
  ["/stuck", { next: "Next" }, {}, 25, /loop/],
  ["/links", { next: "Next" }, { fails: 3 }, 20, /not all.*500 GET/],
  ["/more", { next: "Load 10 more" }, { fails: 3 }, 20, /not all.*500 GET/],
  ["/feed", {}, { fails: 3 }, 20, /not all.*500 GET/],
]) {
  test(`${path} with ${JSON.stringify({ ...args, ...options })} says why it ended`, async (t) => {
    const result = await fromSite(t, path, args, options);
    assert.deepEqual(result.ids, upTo(count));
    assert.match(result.text, words);
    assertLacks(result, END);
  });
}

test("columns can be chosen and renamed, and a wrong name loses nothing", async (t) => {
  const chosen = await fromSite(t, "/links", { maxPages: 9, columns: ["Title=name", "Id"] });
  assert.deepEqual(Object.entries(chosen.rows[24]).flat(), ["Title", "Item 25", "Id", "25"]);
  const wrong = await fromSite(t, "/links", { maxPages: 9, columns: ["Price"] });
  assertHolds(wrong, "No column is called “Price”, so all were kept.");
  assert.deepEqual(wrong.ids, upTo(25));
});

test("a CSV file keeps formulas as text and numbers as numbers", async (t) => {
  const { reins, show } = await setUp(t);
  const cells = ["=1+2", "-4.5", "-1,234.50", "-2+3", "@a", 'a, "b"<br>c', "Zoë<i hidden>x</i>"];
  await show(
    `<table><tr><th>A<th>B${cells.map((cell) => `<tr><td>${cell}<td>x`).join("")}</table>`,
  );
  const { file } = await extract(reins, { path: "cells.csv" });
  const lines = ["'=1+2", "-4.5", '"-1,234.50"', "'-2+3", "'@a", '"a, ""b""\nc"', "Zoë"];
  assert.equal(file, `\ufeffA,B\n${lines.map((line) => `${line},x\n`).join("")}`);
});

test("each value of a table is in its column", async (t) => {
  const { reins, show } = await setUp(t);
  await show(`<table><thead><tr><th rowspan="2"><input type="checkbox"><th rowspan="2">Town
    <th colspan="2">Rain<tr><th>May<th>June<tbody>
    <tr><td><input type="checkbox"><td rowspan="2">Ely<td><td>7
    <tr><td><input type="checkbox"><td><input value="3"><td><input type="password" value="hush">
    <tfoot><tr><td><td>All<td>3<td>7</table>`);
  assert.deepEqual((await extract(reins)).rows, [
    { Town: "Ely", "Rain May": "", "Rain June": "7" },
    { Town: "Ely", "Rain May": "3", "Rain June": "" },
  ]);
});

const card = (n) => `<div class="card"><h3><a href="https://shop.example/${n}">Lamp ${n}</a></h3>
  ${n === 2 ? "" : `<span class="price">${n}.50</span>`}<p class="note">A lamp for a desk</p></div>`;
const MENU = `<nav><ul>${repeat(30, (n) => `<li><a href="/${n}">Department ${n}</a>`)}</ul></nav>`;

for (const [what, body, args] of [
  ["the main list", `${MENU}<div class="cards">${repeat(4, card)}</div>`, {}],
  ["cards in lines", repeat(2, (n) => `<div>${card(2 * n - 1)}${card(2 * n)}</div>`), {}],
  ["a selector of rows", tableOf(upTo(30)) + repeat(4, card), { selector: ".card" }],
  [
    "a selector of the list",
    `${tableOf(upTo(30))}<div id="a">${repeat(4, card)}</div>`,
    { selector: "#a" },
  ],
  ["a list in a frame", inFrame(repeat(4, card)), {}],
]) {
  test(`${what} gives each kind of value a column`, async (t) => {
    const { reins, show } = await setUp(t);
    await show(body);
    const row = (n) => ({
      title: `Lamp ${n}`,
      price: n === 2 ? "" : `${n}.50`,
      note: "A lamp for a desk",
      "title link": `https://shop.example/${n}`,
    });
    assert.deepEqual((await extract(reins, args)).rows, upTo(4).map(row));
  });
}

test("the ref of anything in a row names its table", async (t) => {
  const { reins, show } = await setUp(t);
  const page = await show(tableOf(upTo(9)) + tableOf(upTo(2, 50)));
  const { rows } = await extract(reins, { ref: ref(page, "link", "Item 50") });
  assert.deepEqual(
    rows.map((row) => row.Id),
    ["50", "51"],
  );
});

test("it replaces no file, and writes and clicks only what is harmless", async (t) => {
  const { reins, show } = await setUp(t);
  const page = await show(`${tableOf(upTo(3))}<button onclick="remove()">Delete all</button>`);
  await writeFile(join(reins.workspace, "mine.csv"), "mine");
  assertHolds(await extract(reins, { path: "mine.csv" }), "as mine-2.csv.");
  assert.equal(await readFile(join(reins.workspace, "mine.csv"), "utf8"), "mine");
  for (const [args, reason] of [
    [{ path: "../out.csv" }, /outside the workspace/],
    [{ path: "package.json" }, /Programs act on/],
    [{ path: ".vscode/tasks.json" }, /Programs act on/],
    [{ path: "run.sh" }, /\.csv or a \.json/],
    [{ maxPages: 0 }, /`maxPages`/],
    [{ selector: "#none", timeoutMs: 200 }, /No table/],
    [{ next: ref(page, "button", "Delete all") }, /may delete/],
  ])
    await reins.refused("extract", args, reason);
  assertHolds(await reins.call("extract", { next: "Delete all" }), "may delete");
  assertHolds(await reins.ok("get_content"), 'button "Delete all"');
});
