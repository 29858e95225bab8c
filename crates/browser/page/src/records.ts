/** The rows of a table or a list as values in columns, with the addresses of their links. */

import type { Column } from "./api";
import * as dom from "./dom";
import { attr, isElement, isText, matches, tagOf } from "./dom";
import { joinerOf } from "./emphasis";
import { displayOf, styleOf } from "./geometry";
import { classesOf, kindOf } from "./lists";
import { hrefOf, isChecked } from "./roles";
import { valueOf } from "./states";
import { collapse, shorten } from "./strings";
import { eachChild } from "./tree";
import { isTextVisible, isVisible, mayShowContent } from "./visibility";
import { isInline } from "./walk";

/** What one cell of a spreadsheet holds. */
const MAX_VALUE = 32_000;
const MAX_SPAN = 100;
const CELLS = "td,th,[role=cell],[role=gridcell],[role=rowheader],[role=columnheader]";
const TAG_LIKE = /(^|[\s_-])(tag|label|badge|chip|pill)s?([\s_-]|$)/i;

export class Records {
  readonly columns: Column[] = [];
  readonly rows: string[][] = [];
  private readonly indexes = new Map<string, number>();

  /** Returns the column's index. */
  column(key: string, label: string, kind: Column["kind"]): number {
    const known = this.indexes.get(key);
    if (known !== undefined) return known;
    this.indexes.set(key, this.columns.length);
    return this.columns.push({ key, label, kind }) - 1;
  }

  put(row: string[], index: number, value: string, joiner = ", "): void {
    if (value === "") return;
    while (row.length <= index) row.push("");
    row[index] = shorten(row[index] ? row[index] + joiner + value : value, MAX_VALUE);
  }

  putLinks(row: string[], key: string, label: string, links: string[]): void {
    if (links.length === 0) return;
    const index = this.column(`${key} link`, `${label} link`.trim(), "link");
    this.put(row, index, [...new Set(links)].join(" "), " ");
  }
}

function addressOf(element: Element): string | undefined {
  const href = hrefOf(element);
  return href && !/^(#!?$|javascript:|data:)/i.test(attr(element, "href") ?? "") ? href : undefined;
}

/** What a person sees in the nodes, with a line for each block. */
function read(nodes: Node[], withTicks = true): { text: string; links: string[] } {
  let text = "";
  let previous: Text | undefined;
  const links: string[] = [];
  const visit = (node: Node): boolean => {
    if (isText(node) && (node.data.trim() === "" || isTextVisible(node))) {
      const owner = node.parentElement;
      const keepsLines =
        node.data.includes("\n") && owner && /^pre/.test(styleOf(owner).whiteSpace);
      const words = keepsLines
        ? node.data.split("\n").map(collapse).join("\n")
        : collapse(node.data);
      const joiner = joinerOf(text, previous, node);
      text = joiner === null ? text + words : text.trimEnd() + joiner + words.trimStart();
      if (words.trim() !== "") previous = node;
    } else if (isElement(node) && (mayShowContent(node) || tagOf(node) === "br")) {
      visitElement(node);
    }
    return text.length <= MAX_VALUE;
  };
  const visitElement = (element: Element): void => {
    const tag = tagOf(element);
    if (tag === "br") return void (text += "\n");
    if (/^(input|select|textarea|img)$/.test(tag)) {
      if (isVisible(element)) text += ` ${fieldText(element, withTicks)} `;
      return;
    }
    const edge = !isInline(element) ? "\n" : displayOf(element) === "inline" ? "" : " ";
    const address = addressOf(element);
    const before = text.length;
    text += edge;
    eachChild(element, visit);
    if (address && (text.slice(before).trim() !== "" || isVisible(element))) links.push(address);
    text += edge;
  };
  nodes.every(visit);
  const lines = text.split("\n").map((line) => line.replace(/ +/g, " ").trim());
  return { text: lines.filter(Boolean).join("\n"), links };
}

function fieldText(field: Element, withTicks: boolean): string {
  if (tagOf(field) === "img") return collapse(attr(field, "alt") ?? "");
  if (matches(field, "[type=checkbox],[type=radio]"))
    return withTicks ? String(isChecked(field)) : "";
  return matches(field, "[type=submit],[type=button]") ? "" : valueOf(field);
}

const cellsIn = (row: Element): Element[] =>
  [...dom.childElements(row)].filter((cell) => matches(cell, CELLS) && displayOf(cell) !== "none");

function spanOf(cell: Element, name: "colspan" | "rowspan"): number {
  const span = Number(attr(cell, name) ?? attr(cell, `aria-${name}`));
  return span > 1 ? Math.min(Math.floor(span), name === "colspan" ? MAX_SPAN : Infinity) : 1;
}

/** The cell in each column of each row, where cells may span several of either. */
function gridOf(rows: Element[]): Map<Element, Element[]> {
  const grid = rows.map((): Element[] => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of cellsIn(row)) {
      left = Math.max(left, Number(attr(cell, "aria-colindex")) - 1);
      while (grid[top]?.[left]) left++;
      const width = spanOf(cell, "colspan");
      for (const line of grid.slice(top, top + spanOf(cell, "rowspan")))
        for (let at = left; at < left + width; at++) line[at] = cell;
      left += width;
    }
  });
  return new Map(rows.map((row, index) => [row, grid[index] ?? []]));
}

export function isHeaderRow(row: Element): boolean {
  if (matches(row, "thead>*")) return true;
  const cells = cellsIn(row);
  const isHeader = (cell: Element): boolean => matches(cell, "th,[role=columnheader]");
  const isBlank = (cell: Element): boolean => dom.rawText(cell).trim() === "";
  return cells.filter(isHeader).length > 1 && cells.every((it) => isHeader(it) || isBlank(it));
}

function headersOf(rows: Element[]): string[] {
  const lines = [...gridOf(rows).values()];
  const width = Math.max(0, ...lines.map((line) => line.length));
  return Array.from({ length: width }, (_, column) => {
    const cells = [...new Set(lines.flatMap((line) => line[column] ?? []))];
    // A row of filters under the headers names no column.
    const named = cells.filter((cell, index) => index === 0 || !dom.queryOne(cell, "input,select"));
    const words = read(named, false).text.replaceAll("\n", " ");
    return words.replace(/\s*[▲▼△▽↑↓⇅↕▴▾]+/gu, "");
  });
}

/** `fresh` are those of `rows` that are wanted. */
export function tableRecords(headerRows: Element[], rows: Element[], fresh: Element[]): Records {
  const records = new Records();
  const headers = headersOf(headerRows);
  const columnAt = (index: number): number =>
    records.column(String(index), headers[index] ?? "", headers[index] ? "header" : "text");
  headers.forEach((_, index) => columnAt(index));
  const hasRowSpans = rows[0]?.parentElement?.parentElement?.querySelector("[rowspan]") != null;
  const grid = gridOf(hasRowSpans ? rows : fresh);
  const isBand = (row: Element): boolean => {
    const [only, second] = cellsIn(row);
    return !!only && !second && spanOf(only, "colspan") >= Math.max(2, headers.length - 1);
  };
  // A row across the table is the title of a group if one comes first, and else a note on a row.
  const hasGroups = !!rows[0] && isBand(rows[0]);
  let group = "";
  for (const row of fresh) {
    const cells = grid.get(row) ?? [];
    if (isBand(row)) {
      const last = records.rows.at(-1);
      const { text } = read(cellsIn(row));
      if (hasGroups) group = text;
      else if (last && text) records.put(last, records.column("note", "note", "text"), text);
      continue;
    }
    const values: string[] = [];
    cells.forEach((cell, index) => {
      if (cell === cells[index - 1]) return;
      const { text, links } = read([cell], !!headers[index]);
      records.put(values, columnAt(index), text);
      records.putLinks(values, String(index), headers[index] ?? "", links);
    });
    if (values.length === 0) continue;
    if (group) records.put(values, records.column("group", "group", "text"), group);
    records.rows.push(values);
  }
  return records;
}

function labelOf(element: Element, outer: string): string {
  const given = ["data-label", "itemprop", "data-field"].map((name) => attr(element, name));
  if (matches(element, "h1,h2,h3,h4,h5,h6")) return given.find(Boolean) ?? "title";
  const own = matches(element, "time") ? "time" : classesOf(element).at(-1)?.split("__").at(-1);
  return given.find(Boolean) ?? own ?? outer;
}

/** Each place in a row's markup is a column, so a value that one row lacks shifts no other. */
export function listRecords(rows: Element[]): Records {
  const records = new Records();
  const visit = (values: string[], element: Element, key: string, label: string): void => {
    const children: Node[] = [];
    eachChild(element, (child) => children.push(child) > 0);
    const inner = children.filter(isElement).filter(mayShowContent);
    const hasOwnText = children.some((child) => isText(child) && /[\p{L}\p{N}]/u.test(child.data));
    const isField = matches(element, "input,select,textarea,img");
    const isWhole = isField || inner.length === 0 || (hasOwnText && inner.every(isInline));
    const { text, links } = read(isWhole ? [element] : children.filter(isText), false);
    if (/[^\s|·•,]/u.test(text)) records.put(values, records.column(key, label, "text"), text);
    const address = addressOf(element);
    records.putLinks(values, key, label, isWhole ? links : address ? [address] : []);
    if (isWhole) return;
    const counts = new Map<string, number>();
    for (const child of children.filter(isElement)) {
      const kind = kindOf(child);
      const isOneOfMany = tagOf(child) === "li" || TAG_LIKE.test(attr(child, "class") ?? "");
      counts.set(kind, isOneOfMany ? 0 : (counts.get(kind) ?? 0) + 1);
      if (inner.includes(child))
        visit(values, child, `${key}/${kind} ${counts.get(kind)}`, labelOf(child, label));
    }
  };
  for (const row of rows) {
    const values: string[] = [];
    visit(values, row, "", "");
    if (values.length > 0) records.rows.push(values);
  }
  return records;
}
