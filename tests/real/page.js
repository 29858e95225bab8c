import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { cursor, elements } from "../support/mcp.js";

const SEARCHES = 3;
/** A real model's turn takes at least this long, which lets a slow page catch up. */
const TURN_MS = 1000;
const LARGEST_READ = { maxChars: 12_000, maxElements: 400 };

const fits = (wanted, actual) =>
  wanted instanceof RegExp ? wanted.test(actual) : wanted === actual;
const holds = (text, wanted) =>
  wanted instanceof RegExp ? wanted.test(text) : text.includes(wanted);

/** What a model would search for: the text, or the longest run of plain words in the pattern. */
function wordsOf(wanted) {
  if (!(wanted instanceof RegExp)) return wanted;
  const runs = wanted.source.replace(/\\[a-z]|\[.*?\]|\{.*?\}/gi, "|").match(/[\w][\w -]*/g);
  return (runs ?? [""]).reduce((best, run) => (run.length > best.length ? run : best)).trim();
}

/** Leaves out a search's echo of its query, and the elements of a page that was then left. */
function aboutPage(text) {
  const lines = text.split("\n").filter((line) => !line.startsWith("Nothing matches "));
  const start = lines.findIndex((line) => line.startsWith("Page: "));
  return lines.filter((line, index) => index >= start || !/ \[e\d+\]/.test(line)).join("\n");
}

const removedLines = ({ text }) =>
  (text.split(/^Removed:$/m)[1] ?? "").split("\n").map((line) => line.trim());

/** A result names what has gone without its ref or its states. */
const asRemoved = ({ role, name, row }) => `${role} "${name}"${row && ` in "${row}"`}`;

/**
 * What a model can do, given only what results have shown it. `send(tool, args)` makes one call.
 *
 * A target is a role, a name and perhaps a row, each a string or a pattern. It is looked up among
 * the element lines of the results for the current page. If it is not there, the page is searched
 * for it, and `onExtraRead` is told, since a better result would have saved that turn.
 */
export function pageOf({ send, frontPage, onExtraRead }) {
  /** The results since the page last changed, newest first. */
  let shown = [];
  let address;

  async function call(tool, args) {
    const { text, isError } = await send(tool, args);
    assert.ok(!isError, `${tool} ${JSON.stringify(args)} failed:\n${text}`);
    const page = /^Page: ".*" (\S+)$/m.exec(text)?.[1];
    // A read names its page too, whether or not that is a new one.
    if (page && (tool !== "browser_get_content" || page !== address)) shown = [];
    address = page ?? address;
    shown.unshift({ text: aboutPage(text) });
    return text;
  }

  const read = (args = {}) => call("browser_get_content", args);

  /** Gives what `look` finds in the results so far, or else in those of a search. */
  async function seek(what, query, look) {
    let last;
    for (let searches = 0; !look(); searches++) {
      assert.ok(searches < SEARCHES, `No result shows ${what}. The last was:\n${last}`);
      if (searches > 0) await pause(TURN_MS);
      onExtraRead(what);
      last = await read(query ? { query } : {});
    }
    return look();
  }

  /** The matches, each as its newest line has it. Within a result, they keep the page's order. */
  function all(role, name, row = "") {
    const newest = new Map();
    const removed = new Set();
    for (const result of shown) {
      for (const element of elements(result)) {
        if (!newest.has(element.ref) && !removed.has(asRemoved(element))) {
          newest.set(element.ref, element);
        }
      }
      for (const line of removedLines(result)) removed.add(line);
    }
    return [...newest.values()].filter(
      (element) => fits(role, element.role) && fits(name, element.name) && holds(element.row, row),
    );
  }

  function find(role, name, row = "") {
    const what = `${role} ${name}${row && ` in ${row}`}`;
    return seek(what, wordsOf(row) || wordsOf(name), () => all(role, name, row)[0]);
  }

  const refOf = async (target) => (await find(...target)).ref;
  const act = async (tool, target, args) => call(tool, { ref: await refOf(target), ...args });

  return {
    all,
    find,
    read,

    /** Opens the app's front page, which is the only address that an errand is given. */
    open: () => call("browser_navigate", { url: frontPage }),

    /** The text, or the match of a pattern, in a result for this page. */
    see(wanted, query = wordsOf(wanted)) {
      return seek(`the text ${wanted}`, query, () => {
        const text = shown.find(({ text }) => holds(text, wanted))?.text;
        return text && (wanted instanceof RegExp ? wanted.exec(text) : wanted);
      });
    },

    /** Reads the page from its start, in the largest pieces, until `isEnough`. Each is extra. */
    async readUntil(what, isEnough) {
      for (let from = {}; !isEnough(); from = { cursor: cursor(shown[0]) }) {
        assert.ok(!("cursor" in from) || from.cursor, `No result shows ${what}`);
        onExtraRead(what);
        await read({ ...LARGEST_READ, ...from });
      }
    },

    /** The text of the results for this page, oldest first, less what they said had gone. */
    text: () =>
      shown
        .toReversed()
        .map(({ text }) => text.split(/^Removed:$/m)[0])
        .join("\n"),

    click: (...target) => act("browser_click", target),
    clickWith: (args, ...target) => act("browser_click", target, args),
    hover: (...target) => act("browser_hover", target),
    type: (role, name, text, args) => act("browser_type", [role, name], { text, ...args }),
    press: (key) => call("browser_press_key", { key }),
    upload: (role, name, paths) => act("browser_upload", [role, name], { paths }),
    download: (...target) => act("browser_downloads", target, { action: "capture" }),
    selectTab: (tab) => call("browser_tabs", { action: "select", tab }),
    loadTools: (query) => call("tool_search", { query }),
    write: (path, content) => call("local_write", { path, content }),

    /** Says OK to the page's own `confirm()`. */
    async acceptDialog() {
      await call("tool_search", { query: "browser_dialog" });
      return call("browser_dialog", { action: "accept" });
    },

    /** Sets each `[target, value]` in one call, and then clicks `submit` if it is given. */
    async fill(values, submit) {
      const fields = [];
      for (const [target, value] of values) fields.push({ ref: await refOf(target), value });
      const args = { action: "fill", fields, ...(submit && { submit: await refOf(submit) }) };
      return call("browser_form", args);
    },
  };
}
