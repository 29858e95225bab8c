import assert from "node:assert/strict";
import { test } from "node:test";
import { written } from "../fixtures/routes.js";
import { ref } from "../support/mcp.js";
import { assertHolds, assertLacks, ownReins } from "./harness.js";
import { inFrame, inShadow, repeat, writtenPages } from "./written.js";

const setUp = writtenPages();
const says = (word) => `onclick="document.querySelector('h1').textContent = 'Did ${word}'"`;
const button = (name, word = name) => `<button type="button" ${says(word)}>${name}</button>`;
const row = (name, boss = "Eve") => `<tr><td>${name}<td>${boss}<td>${button("Delete", name)}`;
const table = (...rows) => `<table><thead><tr><th>Name<th>Boss<th><tbody>${rows.join("")}</table>`;
const section = (title) => `<section><h2>${title}</h2>${button("Save", title)}</section>`;

for (const [what, body, target, word] of [
  ["a whole name", button("Save") + button("Save as"), { name: "save" }, "Save"],
  ["a role", `<a href="#">Go</a>${button("Go")}`, { name: "Go", role: "button" }, "Go"],
  ["a row", table(row("Ann"), row("Bob")), { name: "Delete", in: "Bob" }, "Bob"],
  ["whole words", table(row("No 10"), row("No 1")), { name: "Delete", in: "No 1" }, "No 1"],
  ["a whole cell", table(row("Bob Ray"), row("Bob")), { name: "Delete", in: "Bob" }, "Bob"],
  ["a role in a row", table(row("Ann"), row("Bob")), { role: "button", in: "Ann" }, "Ann"],
  ["a section", section("Home") + section("Work"), { name: "Save", in: "Work" }, "Work"],
  [
    "what is drawn",
    `<button aria-label="Quit now" ${says("x")}>Quit</button>`,
    { name: "Quit" },
    "x",
  ],
  [
    "no role of its own",
    `<div style="cursor:pointer" ${says("x")}>Menu</div>`,
    { name: "Menu" },
    "x",
  ],
  ["a closed shadow root", inShadow(button("Deep"), "closed"), { name: "Deep" }, "Deep"],
  ["what shows", `<p hidden>${button("Go", "no")}</p>${button("Go")}`, { name: "Go" }, "Go"],
]) {
  test(`a target is found by ${what}`, async (t) => {
    const { reins, show } = await setUp(t);
    await show(`<h1>Desk</h1>${body}`);
    assertHolds(await reins.ok("click", target), `# Did ${word}\n`);
  });
}

for (const [what, body, target, reason] of [
  ["two rows", table(row("Ann"), row("Bob")), { name: "Delete" }, /matches 2[^]*"Ann[^]*"Bob/],
  ["two columns", table(row("Ann Lee"), row("Bob", "Ann")), { name: "Delete", in: "Ann" }, /2 el/],
  ["a longer name", button("Delete all"), { name: "Delete" }, /no element[^]*"Delete all"/],
  ["a count", button("Order 12"), { name: "Order" }, /no element/],
  [
    "another row",
    `<h2>Results for Bob</h2>${table(row("Ann"))}`,
    { name: "Delete", in: "Bob" },
    /no el/,
  ],
  ["a twin in a frame", button("Go") + inFrame(button("Go")), { name: "Go" }, /matches 2/],
  ["only a role", button("Go"), { role: "button" }, /`name`/],
  ["a selector too", button("Go"), { name: "Go", selector: "button" }, /without/],
]) {
  test(`a name is refused for ${what}`, async (t) => {
    const { reins, show } = await setUp(t);
    await show(`<h1>Desk</h1>${body}`);
    await reins.refused("click", { ...target, timeoutMs: 300 }, reason);
    assertLacks(await reins.ok("get_content"), "Did ");
  });
}

test("a refusal's candidates have refs that work", async (t) => {
  const { reins, show } = await setUp(t);
  await show(`<h1>Desk</h1>${table(row("Ann"), row("Bob"))}`);
  const refusal = await reins.refused("click", { name: "Delete" }, /matches 2/);
  assertHolds(await reins.ok("click", { ref: ref(refusal, "button", "Delete", "Bob") }), "Did Bob");
});

test("a form is filled by its labels, and a field is told from the button of its name", async (t) => {
  const { reins, show } = await setUp(t);
  await show(`<h1>Desk</h1><form onsubmit="event.preventDefault();
    document.querySelector('h1').textContent = [...new FormData(this).values()].join('+')">
    <label>Search: <input name="a"></label><label>Town * <input name="b"></label>
    <label><input type="checkbox" name="c">Near</label><button>Search</button></form>`);
  const fields = Object.entries({ Search: "oak", Town: "Ely", Near: "true" });
  const form = { fields: fields.map(([name, value]) => ({ name, value })), submit: "Search" };
  assertHolds(await reins.ok("form", form), "# oak+Ely+on");
});

test("a name is waited for, by an action and by wait_for", async (t) => {
  const { reins, show } = await setUp(t);
  await show(`<h1>Desk</h1><p hidden>${button("Late")}</p>
    <script>onhashchange = () => setTimeout(() => (document.querySelector("p").hidden = false), 1500)</script>
    <a href="#go">Go</a>`);
  assertHolds(await reins.ok("wait_for", { name: "Late", timeoutMs: 100 }), "found: false");
  await reins.ok("click", { name: "Go" });
  assertHolds(await reins.ok("click", { name: "Late", timeoutMs: 20_000 }), "Did Late");
  assertHolds(await reins.ok("wait_for", { name: "Late", state: "enabled" }), "found: true");
});

test("strict mode takes no name", async (t) => {
  const { reins, open } = await ownReins(t, { config: { tools: { browser: { strict: true } } } });
  await open(written(button("Go") + table(row("Ann"), row("Bob"))));
  await reins.refused("click", { name: "Go" }, /Strict mode/);
  await reins.refused("wait_for", { name: "Go" }, /Strict mode/);
  await reins.refused("extract", { next: "Go" }, /Strict mode/);
});

test("a text-only read has all of an article's words, in order, and no refs", async (t) => {
  const { reins, show } = await setUp(t);
  await show(`<nav><a href="/">Home</a></nav><main><h1>Oaks</h1><ul><li><a href="/a">Elms</a></ul>
    <script>for (let n = 1; n <= 600; n++) document.write(\`<p>Part \${n} tells of
      <a href="/\${n}">acorns</a> at some length, and of their cups.</p><button>Like</button>\`)</script></main>`);
  let read = await reins.ok("get_content", { textOnly: true });
  const reads = [read.text];
  for (let at; (at = /cursor "(c\d+)"/.exec(read.text)?.[1]); reads.push(read.text))
    read = await reins.ok("get_content", { textOnly: true, cursor: at });

  assert.equal(reads.length, 2);
  const lines = reads.join("\n").split("\n");
  assert.equal(
    lines.filter((line) => line.startsWith("Part")).join(""),
    repeat(600, (n) => `Part ${n} tells of acorns at some length, and of their cups.`),
  );
  assertHolds({ text: reads[0] }, "# Oaks\nElms\n");
  assertLacks({ text: reads.join() }, "[e", "Like", "Home");
});
