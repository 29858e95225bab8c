// Compares the Markdown that a reader made of a document with what the document holds.

const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}])[\p{L}\p{N}\p{M}])+/gu;

const wordsOf = (text) => text.normalize("NFKC").toUpperCase().toLowerCase().match(WORD) ?? [];
const phraseOf = (text) => ` ${wordsOf(text).join(" ")} `;
const collapse = (text) => text.normalize("NFKC").replace(/\s+/g, " ").trim();
const withoutBreaks = (markdown) => markdown.replace(/<br\s*\/?>/g, " ");

const unmarked = (markdown) =>
  collapse(
    withoutBreaks(markdown)
      .replace(/(?<!\\)(\*+)(\S.*?)(?<![\\\s])\1/g, "$2")
      .replace(/\\([!-/:-@[-`{-~])/g, "$1"),
  );

/** The rows of all tables as one list, since a table may go on after a page break. */
function rowsOf(markdown) {
  const rows = [];
  let [previous, inTable] = ["", false];
  const cellsOf = (line) =>
    line
      .replace(/^\||(?<!\\)\|$/g, "")
      .split(/(?<!\\)\|/)
      .map(unmarked);
  for (const line of markdown.split("\n").map((line) => line.trim())) {
    if (!line.startsWith("|")) inTable = false;
    else if (inTable) rows.push(cellsOf(line));
    else if (/^(\|\s*:?-+:?\s*)+\|?$/.test(line) && previous.startsWith("|")) {
      rows.push(cellsOf(previous));
      inTable = true;
    }
    previous = line;
  }
  return rows;
}

/** A workbook's cell may be given as it is stored, in place of as it is shown. */
function isSame(found, { text, stored }) {
  if (found === text) return true;
  if (!found || stored === undefined || stored === null) return false;
  if (typeof stored === "number") {
    const value = Number(found.replace(/^\((.*)\)$/, "-$1").replace(/[$€,%\s]/g, "") || NaN);
    return Math.abs(value / (found.endsWith("%") ? 100 : 1) - stored) <= Math.abs(stored) * 1e-9;
  }
  if (/^\d{4}-\d\d-\d\d$/.test(stored)) return found.replace(/[T ]00:00(:00)?$/, "") === stored;
  return /^\d\d:\d\d:\d\d$/.test(stored) && [found, `${found}:00`].includes(stored);
}

/** Pairs each wanted row with the best row after the last one that was whole. */
function placeTable(wanted, rows, offset, start) {
  const placed = [];
  let next = start;
  for (const cells of wanted) {
    let best = { right: [], index: -1 };
    for (let index = next; index < rows.length && best.right.length < cells.length; index++) {
      const row = rows[index];
      const right = cells.filter((cell) => isSame(row[cell.column + offset], cell));
      if (right.length <= best.right.length) continue;
      const whole = row.join(" ");
      const isThere = (cell) => whole.includes(cell.text) || row.some((one) => isSame(one, cell));
      if (cells.every(isThere)) best = { right, index };
    }
    if (best.index >= 0) next = best.index + 1;
    placed.push({ cells, right: best.right, row: rows[best.index] });
  }
  // A cell is in no column if its header is not above it.
  const lost = placed[0].cells.filter((cell) => !placed[0].right.includes(cell));
  const cells = placed.flatMap(({ cells, right, row }) =>
    cells.map((cell) => ({
      ...cell,
      found: row?.[cell.column + offset],
      ok: right.includes(cell) && !lost.some(({ column }) => column === cell.column),
    })),
  );
  return { cells, next, count: cells.filter((cell) => cell.ok).length };
}

function scoreCells(truth, rows) {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 1);
  let start = 0;
  return truth.tables.flatMap((table, t) => {
    const wanted = table.map((texts, row) =>
      texts
        .map((text, column) => ({
          text: collapse(text),
          row,
          column,
          stored: truth.stored?.[t][row][column],
        }))
        .filter((cell) => cell.text),
    );
    const [best] = Array.from({ length: width }, (_, offset) =>
      placeTable(wanted, rows, offset, start),
    ).toSorted((a, b) => b.count - a.count);
    if (best.count > 0) start = best.next;
    return best.cells;
  });
}

function missingWords(wanted, text, cells) {
  const counts = new Map();
  const add = (words, step) =>
    words.forEach((word) => counts.set(word, (counts.get(word) ?? 0) + step));
  add(wordsOf(text), 1);
  for (const cell of cells.filter(({ ok, found, text }) => ok && found !== text)) {
    add(wordsOf(cell.found), -1);
    add(wordsOf(cell.text), 1);
  }
  return wanted.filter((word) => {
    add([word], -1);
    return counts.get(word) < 0;
  });
}

/** The phrases outside the longest run that is in order, so that one stray costs only itself. */
function outOfOrder(phrases, flat) {
  const runs = [{ end: 0, taken: [] }];
  phrases.forEach((phrase, number) => {
    const wanted = phraseOf(phrase);
    for (let length = runs.length - 1; length >= 0; length--) {
      const at = flat.indexOf(wanted, runs[length].end);
      const end = at + wanted.length - 1;
      if (at >= 0 && end < (runs[length + 1]?.end ?? Infinity)) {
        runs[length + 1] = { end, taken: [...runs[length].taken, number] };
      }
    }
  });
  return phrases.filter((_, number) => !runs.at(-1).taken.includes(number));
}

const TICKS = {
  Yes: /^(yes|on|true|checked|ticked|\[x\])$/i,
  Off: /^(no|off|false|unchecked|unticked|not (checked|ticked)|\[ \])$/i,
};

function hasField(markdown, [name, value, label]) {
  return markdown.split("\n").some((line) => {
    const [, key, found] = /^- (.+?): (.*)$/.exec(unmarked(line)) ?? [];
    if (!key || ![name, label].some((one) => one && key.includes(one))) return false;
    return TICKS[value]?.test(found) ?? found === value;
  });
}

/** For each measure, how many things were sought, and those that were not found. */
export function score(truth, markdown) {
  const text = withoutBreaks(markdown).replace(/^\[(Page|Slide) \d+\]$/gm, "");
  const flat = phraseOf(text);
  const cells = scoreCells(truth, rowsOf(markdown));
  const words = wordsOf(truth.reference);
  const asides = truth.asides ?? [];
  const describe = ({ row, column, text, found }) =>
    `row ${row + 1}, column ${column + 1}: ${JSON.stringify(text)}, found ${JSON.stringify(found) ?? "no such row"}`;
  const measure = (sought, missed) => ({ total: sought.length, missed });
  return {
    words: measure(words, missingWords(words, text, cells)),
    cells: measure(cells, cells.filter((cell) => !cell.ok).map(describe)),
    order: measure(truth.order, outOfOrder(truth.order, flat)),
    asides: measure(
      asides,
      asides.filter((aside) => !flat.includes(phraseOf(aside))),
    ),
    fields: measure(
      truth.fields,
      truth.fields.filter((field) => !hasField(markdown, field)).map(([name]) => name),
    ),
  };
}
