/** A row as separate values, which mean the same whether it is a table row, a list item or a card. */

import type { Cell } from "./api";
import * as dom from "./dom";
import { isText, matches } from "./dom";
import { memo } from "./memo";
import { contentOf } from "./names";
import { type Piece, areJoined, showPieces } from "./row-text";
import { readRow, rowOf } from "./rows";
import { shorten } from "./strings";
import { climb, isWithin, parentOf } from "./tree";
import { isInline } from "./walk";

const MAX_CELLS = 16;
export const MAX_CELL = 200;
const CELLS = "td,th,dt,dd,[role=cell],[role=gridcell],[role=rowheader],[role=columnheader]";
export const TABLES = "table,[role=table],[role=grid],[role=treegrid]";
export const TABLE_ROWS = "tr,[role=row]";
const WORDS = /[\p{L}\p{N}]/u;
const LABEL = /^(\p{L}[^:]{0,40}):$/u;
const BORDERS = / [|·•] |(?<=^| )([$€£]?-?\d[\d,.]*[.,]\d\d(?: ?[€$£])?)(?= |$)/;

const cellsIn = (row: Element): Element[] =>
  [...dom.childElements(row)].filter((child) => matches(child, CELLS));

const headersOf = memo((table: Element): string[] => {
  const header = dom.queryOne(table, "thead th,thead td,tr:first-child>th+th,[role=columnheader]");
  const row = climb(header, (at) => matches(at, TABLE_ROWS));
  if (!row || climb(row, (at) => matches(at, TABLES)) !== table) return [];
  return cellsIn(row).map((cell) => shorten(contentOf(cell, "spoken"), MAX_CELL));
});

function termOf(cell: Element): string {
  let term: Element | null = cell;
  while (term && !matches(term, "dt")) term = dom.previousElement(term);
  return term && term !== cell ? shorten(contentOf(term, "spoken"), MAX_CELL) : "";
}

/** Empty where cells span columns, since counting would then give the wrong header. */
function columnOf(cell: Element): string {
  if (matches(cell, "dt,dd")) return termOf(cell);
  const row = parentOf(cell);
  const table = climb(row, (at) => matches(at, TABLES));
  if (!row || !table) return "";
  const [cells, headers] = [cellsIn(row), headersOf(table)];
  return cells.length === headers.length ? (headers[cells.indexOf(cell)] ?? "") : "";
}

export function columnRound(control: Element): string {
  const cell = climb(control, (at) => matches(at, CELLS));
  return cell ? columnOf(cell) : "";
}

function hasOwnText(element: Element): boolean {
  for (let child = dom.firstChild(element); child; child = dom.nextSibling(child)) {
    if (isText(child) && WORDS.test(child.data)) return true;
  }
  return false;
}

/** Markup round one word of a name does not make that word a value of its own. */
function ownerOf({ node, kind }: Piece, cell: Element | null, anchor: Element): Node | null {
  if (kind === "value") return node;
  const isMarkup = (at: Element): boolean => {
    if (cell) return at !== cell && isInline(at);
    const parent = parentOf(at);
    const isInText = matches(at, "b,strong,em,i,u") || (parent !== anchor && isInline(at));
    return (
      (isInText && at !== anchor && parent !== null && hasOwnText(parent)) || matches(at, "mark")
    );
  };
  return climb(node, (at) => !isMarkup(at));
}

/** Under a header, each line of a cell is a value, such as a name above its address. */
function isLineBetween(cell: Element | null, before: Node, after: Node): boolean {
  const follows = (a: Node, b: Node): boolean =>
    (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  const breaks = cell && columnOf(cell) !== "" ? [...dom.queryAll(cell, "br")] : [];
  return breaks.some((at) => follows(before, at) && follows(at, after));
}

interface Group {
  owner: Node | null;
  cell: Element | null;
  column: string;
  pieces: Piece[];
}

/** A label such as "Customer:" stands apart, and names what follows it in its own block. */
function groupsOf(pieces: Piece[], anchor: Element): Group[] {
  const groups: Group[] = [];
  let label: { text: string; block: Element } | undefined;
  for (const piece of pieces) {
    const around = climb(piece.node, (at) => matches(at, CELLS));
    const cell = around && isWithin(around, anchor) ? around : null;
    const owner = ownerOf(piece, cell, anchor);
    const text = cell ? undefined : LABEL.exec(piece.text)?.[1];
    const last = label || text ? undefined : groups.at(-1);
    const previous = last?.pieces.at(-1);
    if (
      last &&
      previous &&
      (last.owner === owner || areJoined(previous.node, piece.node)) &&
      !isLineBetween(cell, previous.node, piece.node)
    ) {
      last.pieces.push(piece);
    } else {
      const column = label && isWithin(piece.node, label.block) ? label.text : "";
      const own = text ? { ...piece, text } : piece;
      groups.push({ owner, cell, column: cell ? columnOf(cell) : column, pieces: [own] });
    }
    const block = text ? climb(piece.node, (at) => !isInline(at)) : null;
    label = text && block ? { text, block } : undefined;
  }
  return groups;
}

export const cellsOf = memo((control: Element): Cell[] => {
  const row = rowOf(control);
  if (!row) return [];
  const pieces = readRow(row, control);
  const hasText = pieces.some(({ kind }) => kind === "text");
  const telling = pieces.filter(({ kind }) => !hasText || kind === "text");
  const cells = groupsOf(telling, row.anchor).flatMap(({ cell, column, pieces: own }) => {
    const text = showPieces(own, control);
    // A group of the pattern that took no part gives undefined.
    const parts: (string | undefined)[] = cell ? [text] : text.split(BORDERS);
    return parts.map((part = "", index) => ({
      text: shorten(part.trim(), MAX_CELL),
      column: index === 0 ? column : "",
    }));
  });
  return cells.filter(({ text }) => WORDS.test(text)).slice(0, MAX_CELLS);
});
