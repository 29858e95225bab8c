/** Finds a page's table or repeated list, and a selector by which a later page has the same one. */

import type { Refusal } from "./api";
import { TABLES, TABLE_ROWS } from "./cells";
import * as dom from "./dom";
import { attr, matches, tagOf } from "./dom";
import { everywhere } from "./namesakes";
import { unsuitable } from "./refusals";
import { findRegions } from "./regions";
import { climb, isWithin, parentOf } from "./tree";
import { mayShowContent } from "./visibility";

const NEVER_ROWS = "p,br,hr,script,style,template,option,optgroup,h1,h2,h3,h4,h5,h6,svg *,pre *";
const FURNITURE = "nav,[role=navigation],[role=menu],[role=menubar],[role=tablist]";
const SAMPLED_ROWS = 30;
const TELLING_LENGTH = 150;
const MAX_PATH = 8;

export interface List {
  /** Of the table, or else of the rows. */
  selector: string;
  score: number;
}

interface Candidate {
  /** The table, or the parents of the rows. */
  holders: Element[];
  rows: Element[];
  /** Empty for a table. */
  rowKind: string;
  score: number;
}

/** A name with a digit in it is usually made up for one row or one build. */
export const classesOf = (element: Element): string[] =>
  (attr(element, "class") ?? "").split(/\s+/).filter((name) => /^[a-z][a-z_-]*$/i.test(name));

export function kindOf(element: Element): string {
  const [first] = classesOf(element);
  return CSS.escape(tagOf(element)) + (first ? `.${first}` : "");
}

/** The shortest path from above that matches only these elements. */
export function selectorOf(elements: Element[]): string {
  const step = (at: Element, counts: boolean): string => {
    const id = attr(at, "id") ?? "";
    const isShared = elements.length > 1 && elements.includes(at);
    if (!isShared && /^[a-z][a-z_-]*$/i.test(id)) return `${CSS.escape(tagOf(at))}#${id}`;
    const alike = [...(at.parentElement?.children ?? [])].filter((it) => tagOf(it) === tagOf(at));
    const isCounted = counts && !isShared && alike.length > 1;
    return kindOf(at) + (isCounted ? `:nth-of-type(${alike.indexOf(at) + 1})` : "");
  };
  let path = "";
  for (const counts of [false, true]) {
    path = "";
    let at = elements[0] ?? null;
    for (let level = 0; at && level < MAX_PATH; level++, at = at.parentElement) {
      path = step(at, counts) + (path && ` > ${path}`);
      const isTelling = /[#.]/.test(path) || level > 1 || !at.parentElement;
      if (isTelling && everywhere(path).length === elements.length) return path;
    }
  }
  return path;
}

export function rowsOfTable(table: Element): Element[] {
  if (table instanceof HTMLTableElement) return [...table.rows];
  return [...dom.queryAll(table, TABLE_ROWS)].filter((row) => dom.closest(row, TABLES) === table);
}

/** Rows that are built alike count in full. The parts of a page's layout are not built alike. */
function scoreOf(rows: Element[]): number {
  const sample = rows.slice(0, SAMPLED_ROWS);
  const skeletonOf = (row: Element): string =>
    [...dom.queryAll(row, ":scope>*,:scope>:first-child>*")].slice(0, 3).map(tagOf).join();
  const groups = Map.groupBy(sample, skeletonOf);
  const alike = Math.max(0, ...[...groups.values()].map((group) => group.length));
  const lengths = sample.map((row) => dom.rawText(row).replace(/\s+/g, " ").trim().length);
  const text = lengths.reduce((sum, length) => sum + Math.min(length, TELLING_LENGTH), 0);
  const uniformity = alike < 2 ? 0.1 : alike / sample.length;
  return (text / Math.max(1, sample.length)) * rows.length * uniformity;
}

function groupsIn(holder: Element): { rows: Element[]; rowKind: string }[] {
  const children = [...dom.childElements(holder)].filter((child) => !matches(child, NEVER_ROWS));
  return [...Map.groupBy(children, tagOf)].flatMap(([tag, all]) => {
    const names = [...Map.groupBy(all.flatMap(classesOf), String)];
    const [name, count = []] = names.sort((a, b) => b[1].length - a[1].length)[0] ?? [];
    // A class that every other row has, such as "odd", is no mark of a row.
    const isCommon = count.length > all.length * 0.7 && tag !== "li";
    const rowKind = CSS.escape(tag) + (isCommon ? `.${name}` : "");
    const rows = all.filter((row) => matches(row, rowKind) && mayShowContent(row));
    return rows.length > 1 ? [{ rows, rowKind }] : [];
  });
}

/** Cards are often laid out a few to a line, each line in an element of its own. */
function overLines(holder: Element, rows: Element[], rowKind: string): Candidate | null {
  const isCard = (row: Element): boolean => !dom.hasAtMost(row, 2);
  const kind = kindOf(holder);
  const holders = [...(holder.parentElement?.children ?? [])].filter((at) => kindOf(at) === kind);
  const isLine = holders.every((at) => [...at.children].every((row) => matches(row, rowKind)));
  if (holders.length < 2 || !isLine || !rows.every(isCard)) return null;
  // The cells of one record differ in how they begin.
  const startOf = (row: Element): string => kindOf(dom.firstElement(row) ?? row);
  if (!rowKind.includes(".") || new Set(rows.map(startOf)).size > 1) return null;
  const all = holders.flatMap((at) => [...at.children]);
  return { holders, rows: all, rowKind, score: scoreOf(all) };
}

function candidates(): Candidate[] {
  const { modal, site, content } = findRegions();
  const found: Candidate[] = [];
  const merged = new Set<Element>();
  for (const holder of everywhere(`${TABLES},:has(>*+*):not(head,svg *,select)`)) {
    if (merged.has(holder) || matches(holder, `thead,tbody,tfoot,${TABLE_ROWS}`)) continue;
    if (!mayShowContent(holder) || (modal && !isWithin(holder, modal))) continue;
    if (matches(holder, TABLES)) {
      const rows = rowsOfTable(holder);
      const isLayout = dom.queryOne(holder, "table") !== null && !dom.queryOne(holder, "th");
      const score = (scoreOf(rows) + 1) * (isLayout ? 0.3 : 3);
      found.push({ holders: [holder], rows, rowKind: "", score });
    } else if (!dom.queryOne(holder, ":scope>[role=row]") || !dom.closest(holder, TABLES)) {
      for (const { rows, rowKind } of groupsIn(holder)) {
        const lines = overLines(holder, rows, rowKind);
        lines?.holders.forEach((line) => merged.add(line));
        found.push(lines ?? { holders: [holder], rows, rowKind, score: scoreOf(rows) });
      }
    }
  }
  for (const candidate of found) {
    const [holder] = candidate.holders;
    const region = climb(holder ?? null, (at) => content.includes(at) || site.includes(at));
    if ((region && !content.includes(region)) || (holder && dom.closest(holder, FURNITURE)))
      candidate.score *= 0.02;
  }
  return found
    .filter(({ score, rows }) => score > 0 && !rows.every((row) => merged.has(row)))
    .sort((a, b) => b.score - a.score);
}

function nearest(all: Candidate[], element: Element): Candidate | undefined {
  const inside = (scope: Element): Candidate | undefined =>
    all.find(({ holders }) => holders[0] === scope) ??
    all.find(({ holders }) => holders.some((holder) => isWithin(holder, scope)));
  const around = all.find(({ rows }) => rows.some((row) => isWithin(element, row)));
  const isInRow = matches(element, "a,button,input,select,tr,th,td,li,[role=row]");
  if (around && isInRow) {
    const table = all.find(({ holders }) => holders[0] === dom.closest(element, TABLES));
    return table ?? around;
  }
  for (let scope: Element | null = element; scope; scope = parentOf(scope)) {
    const list = inside(scope);
    if (list) return list;
  }
  return undefined;
}

/** The page's main list, or the one in or round `element`. */
export function findList(element: Element | null): List | null {
  const all = candidates();
  const best = element ? nearest(all, element) : all[0];
  if (!best) return null;
  const holders = selectorOf(best.holders);
  return { selector: best.rowKind ? `${holders} > ${best.rowKind}` : holders, score: best.score };
}

/** Several matches are the rows, and one is where the list is. */
export function listOfMatches(selector: string, found: Element[]): List | Refusal | null {
  const [first, second] = found;
  if (!first) return null;
  if (!second) return findList(first);
  if (!found.some((match) => matches(match, TABLES))) return { selector, score: found.length };
  return unsuitable(`The selector matches ${found.length} tables.`, "Give one that matches one.");
}
