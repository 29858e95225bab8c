import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { written } from "../fixtures/routes.js";
import { ANY, cursor, ref } from "../support/mcp.js";
import { assertHolds } from "./harness.js";
import { inShadow, repeat, writtenPages } from "./written.js";

const setUp = writtenPages();

const step = (n) => `def step_${n}(a):\n\tif a < ${n}:\n\t    return "<b>&é"  # (\n\n\n`;
const LONG = `${repeat(300, step)}done()`;
// Each line would tempt an editor to indent, or to close a bracket or a quote.
const TRICKY = 'class Loom:\n    def warp(self):\n\t\treturn ("ü", [1,\n  2\n\n';

const script = (path) => `<script src="/packages/${path}"></script>`;
const monaco = (editContext) => `${script("monaco-editor/min/vs/loader.js")}<script>
  require.config({ paths: { vs: "/packages/monaco-editor/min/vs" } });
  require(["vs/editor/editor.main"], () => {
    const editor = monaco.editor.create(code, { value: TEXT, language: "python", editContext: ${editContext} });
    ready(() => editor.getValue());
  })</script>`;

const EDITORS = {
  Monaco: monaco(true),
  "Monaco with a text area": monaco(false),
  "CodeMirror 5": `<link rel=stylesheet href="/packages/codemirror5/lib/codemirror.css">
    ${["lib/codemirror", "mode/python/python", "addon/edit/closebrackets"].map((name) => script(`codemirror5/${name}.js`)).join("")}
    <style>.CodeMirror{height:200px}</style><script>
    const editor = CodeMirror(code, { value: TEXT, lineNumbers: true, autoCloseBrackets: true });
    ready(() => editor.getValue())</script>`,
  "CodeMirror 6": `<script src="/apps/codemirror.js"></script>`,
  Ace: `${script("ace-builds/src-min/ace.js")}<script>
    const editor = ace.edit("code", { mode: "ace/mode/python" });
    editor.setValue(TEXT, -1);
    ready(() => editor.getValue())</script>`,
};

/** The lines of the text that one read gives, without what Reins puts round them. */
const linesOf = ({ text }) =>
  text.split("\n").filter((line) => !/^(<\/?untrusted|Page: |textbox |More: )/.test(line));

for (const [name, loader] of Object.entries(EDITORS)) {
  test(name, async (t) => {
    const { reins, site } = await setUp(t);
    const body = `<h1>Pattern</h1><div id=code style="height:200px;width:600px"></div>
      <button>Save</button><script>TEXT = ${JSON.stringify(LONG)};
      ready = (get) => { onCommand("text", get); report("ready") }</script>${loader}`;
    await reins.ok("navigate", { url: site.url(written(body)), timeoutMs: 30_000 });
    await site.waitFor("ready");
    const editor = { ref: ref(await reins.ok("get_content"), "textbox", ANY), timeoutMs: 15_000 };

    await t.test("is read exactly, through the cursor", async () => {
      const reads = [await reins.ok("get_content", editor)];
      while (cursor(reads.at(-1)) && reads.length < 10) {
        reads.push(await reins.ok("get_content", { cursor: cursor(reads.at(-1)) }));
      }
      assert.ok(reads.length > 1);
      assert.deepEqual(reads.flatMap(linesOf), LONG.split("\n"));
    });

    await t.test("is set exactly", async () => {
      await reins.ok("type", { ...editor, text: TRICKY });
      assert.equal(await site.tell("text"), TRICKY);
    });

    await t.test("is appended to", async () => {
      await reins.ok("type", { ...editor, text: "  weft = (", append: true });
      assert.equal(await site.tell("text"), `${TRICKY}  weft = (`);
    });

    await t.test("is cleared", async () => {
      await reins.ok("form", { ...editor, action: "clear" });
      assert.equal(await site.tell("text"), "");
    });

    await t.test("is filled as a field of a form", async () => {
      await reins.ok("form", { action: "fill", fields: [{ ref: editor.ref, value: "'" }] });
      assert.equal(await site.tell("text"), "'");
    });
  });
}

const KEYS = `<script>let keys = ""; onCommand("keys", () => keys);
  addEventListener("keydown", (event) => keys += event.key.length === 1 ? event.key : "")</script>`;

for (const [way, style] of Object.entries({
  transparent: "opacity:0;position:absolute",
  "off the screen": "position:absolute;left:-9999em;width:0;height:0",
  clipped: "position:absolute;clip:rect(0,0,0,0)",
})) {
  test(`keys reach a focused field that is ${way}`, async (t) => {
    const { reins, site, show } = await setUp(t);
    await show(`<pre id=screen onclick="sink.focus()">&gt; <span id=line></span></pre>
      <textarea id=sink style="${style}" oninput="line.textContent = value"></textarea>`);
    await reins.ok("click", { selector: "#screen" });
    assertHolds(await reins.ok("type", { text: "ls -la", atCaret: true }), "ls -la");
    await reins.ok("press_key", { key: "Backspace" });
    assert.equal(await site.tell("value", "sink"), "ls -l");
  });
}

test("a hidden password field gets no keys", async (t) => {
  const { reins, site, show } = await setUp(t);
  await show(
    `<p id=pin onclick="sink.focus()">PIN</p><input id=sink type=password style="opacity:0">`,
  );
  await reins.ok("click", { selector: "#pin" });
  await reins.refused("type", { text: "1234", atCaret: true }, /password/i);
  assert.equal(await site.tell("value", "sink"), "");
});

const CANVAS = `<canvas tabindex=0 aria-label=Grid width=300 height=100></canvas>`;
for (const [place, body] of [
  ["the page", CANVAS],
  ["a shadow root", inShadow(CANVAS)],
]) {
  test(`keys reach a canvas in ${place}`, async (t) => {
    const { reins, site, show } = await setUp(t);
    await reins.ok("click", { ref: ref(await show(body + KEYS), ANY, "Grid") });
    await reins.ok("type", { text: "=A1 + 7", atCaret: true });
    assert.equal(await site.tell("keys"), "=A1 + 7");
  });
}

// There, letters are shortcuts and a space is a click.
for (const [focus, body] of [
  ["the body", "<p id=at>Inbox</p>"],
  ["a button", "<button id=at>Archive</button>"],
  ["a drawn button", "<div id=at role=button tabindex=0>Archive</div>"],
  ["a row", "<ul><li id=at tabindex=0>Letter one<li tabindex=0>Letter two</ul>"],
]) {
  test(`no text is typed at ${focus}`, async (t) => {
    const { reins, site, show } = await setUp(t);
    await show(body + KEYS);
    await reins.ok("click", { selector: "#at" });
    await reins.refused("type", { text: "e e", atCaret: true }, /field|focus/);
    assert.equal(await site.tell("keys"), "");
  });
}

test("a picker that opens a moment after the focus is not left open over the form", async (t) => {
  const { reins, show } = await setUp(t);
  await show(`<input id=day aria-label=Day onblur="picker.hidden = true"
      onfocus="setTimeout(() => (picker.hidden = false), 100)"><input id=note aria-label=Note>
    <div id=picker hidden>April 2026</div>`);
  const fields = ["Day", "Note"].map((name) => ({ name, value: "2026-04-12" }));
  await reins.ok("form", { action: "fill", fields });
  await pause(200);
  assert.doesNotMatch((await reins.ok("get_content")).text, /April/);
});
