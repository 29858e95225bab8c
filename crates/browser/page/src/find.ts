/** Finds the element that a routine's step describes. */

import type { Cell, RowRule, Sighting, Sought } from "./api";
import { bind } from "./bindings";
import { MAX_CELL, cellsOf } from "./cells";
import * as dom from "./dom";
import { attr, matches } from "./dom";
import { shownNameOf } from "./guess";
import { surfaceOf } from "./names";
import { distinct, everywhere, fold, leadsTo, namesakesOf, usable } from "./namesakes";
import { isPassword } from "./passwords";
import { MAX_DISCOVERY } from "./query";
import { findRegions } from "./regions";
import { CONTROLS, declaredRole, isDisabled, isFieldRole } from "./roles";
import { titleOf } from "./row-label";
import { groupOf, rowOf } from "./rows";
import { statesOf, valueOf } from "./states";
import { clean, shorten } from "./strings";
import { climb, discoverRoots, parentOf } from "./tree";
import { isVisible } from "./visibility";

const MAX_JOINED_CELLS = 4;
const LISTS = "[role=combobox],[role=radiogroup],[role=listbox][aria-label]";
const PAGERS = ":is([class*=pagin i],[class*=pager i],[class*=pagenav i],[aria-label*=pagin i])";

/** Without a sort arrow or other marks. */
export const wordsOf = (text: string): string =>
  (fold(text).match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");

export const hasPhrase = (text: string, phrase: string): boolean =>
  wordsOf(phrase) !== "" && ` ${wordsOf(text)} `.includes(` ${wordsOf(phrase)} `);

export function sectionOf(control: Element): string {
  const row = rowOf(control);
  return shorten((row?.hasTwin && titleOf(row, control)) || groupOf(control), MAX_CELL);
}

/** What the page's own code calls it, unless that is numbered. */
export function fieldOf(control: Element): string {
  const own = attr(control, "name") ?? attr(control, "id") ?? "";
  return /\d|^:/.test(own) ? "" : shorten(own, MAX_CELL);
}

/** The name of the drawn list that it is an entry of. */
export function listOf(control: Element): string {
  const list = climb(parentOf(control), (at) => matches(at, LISTS));
  const role = declaredRole(control) ?? "";
  return list && !isFieldRole(role) ? shownNameOf(list, declaredRole(list) ?? "") : "";
}

export const isTicked = (control: Element, role: string): boolean =>
  statesOf(control, role).includes("checked");

export function showsPassword(): boolean {
  return everywhere("input")
    .slice(0, 200)
    .some((input) => isPassword(input) && isVisible(input));
}

export function hashOf(text: string): string {
  let hash = 0;
  for (const letter of text) hash = (hash * 131 + letter.charCodeAt(0)) % 68_719_476_731;
  return hash.toString(36);
}

/**
 * Stands for its row on a later visit too, where the row's state or its age may read otherwise.
 * A row that has nothing but its texts has a part for each, and then the length of its list.
 */
export function keyOf(control: Element): string {
  const anchor = rowOf(control)?.anchor ?? control;
  const box = dom.queryOne(anchor, "[type=checkbox][value]:not([value=on])");
  const own = (box && attr(box, "value")) ?? attr(anchor, "data-id") ?? attr(anchor, "data-key");
  const texts = cellsOf(control).map((cell) => cell.text);
  const id = attr(anchor, "id");
  // Some pages number their rows anew when one has gone.
  if (own ?? id) return hashOf(own ?? `${id} ${texts[0] ?? ""}`);
  return `${texts.map(hashOf).join(".")} ${[...dom.childElements(parentOf(anchor) ?? anchor)].length}`;
}

export function isNextPage(control: Element): boolean {
  if (!matches(control, "a,button")) return false;
  if (matches(control, "[rel~=next]")) return true;
  const pager = dom.closest(control, PAGERS);
  const hints = [control, parentOf(control) ?? control].map(dom.hintsOf).join(" ");
  const words = `${hints} ${attr(control, "aria-label")} ${dom.rawText(control).trim()}`;
  if (/(^|[\s_-])next([\s_-]?page)?(\s|$)/i.test(words))
    return !!pager || /next.?page/i.test(words);
  // Some pagers have only numbers.
  const item = parentOf(control) === pager ? control : parentOf(control);
  const before = pager && item && dom.previousElement(item);
  return (
    !!before &&
    matches(before, "[aria-current],.active,.current,.this-page,:has(>[aria-current])") &&
    Number(dom.rawText(before)) + 1 === Number(dom.rawText(control))
  );
}

export const isOn = (at: Element): boolean => !isDisabled(at) && !dom.closest(at, ".disabled");

export function nextPages(): Element[] {
  return everywhere("a[href],button").filter((at) => isNextPage(at) && surfaceOf(at) && isOn(at));
}

function withNameLike(role: string, pattern: string): Element[] {
  const [, before, part = "", after] = /^(\*)?(.*?)(\*)?$/s.exec(fold(pattern)) ?? [];
  const isLike = (name: string): boolean =>
    before && after ? name.includes(part) : before ? name.endsWith(part) : name.startsWith(part);
  const controls = everywhere(CONTROLS).filter((at) => declaredRole(at) === role);
  return usable(controls.filter((at) => isLike(fold(shownNameOf(at, role)))));
}

/** A control's own words are not among its cells, so each is tried. */
function oneOfEachRow(rules: RowRule[]): Element[] {
  const fits = (control: Element): boolean =>
    isVisible(control) && rules.every((rule) => meets(cellsOf(control), rule, 0));
  const rows = everywhere(CONTROLS).filter(fits).reverse();
  return [...new Map(rows.map((at) => [dom.closest(at, "tr") ?? rowOf(at)?.anchor, at])).values()];
}

/** In a table a value may have been taken apart, such as a first and a last name. */
function startsAt(cells: Cell[], index: number, value: string, through?: string): boolean {
  const wanted = fold(shorten(clean(value), MAX_CELL));
  const column = cells[index]?.column;
  const texts = cells
    .slice(index, index + (column ? MAX_JOINED_CELLS : 1))
    .filter((cell) => cell.column === column || cell.column === through)
    .map(({ text }) => fold(text));
  return texts.some((_, last) => texts.slice(0, last + 1).join(" ") === wanted);
}

/** `usual` is how many cells most rows have. */
export function meets(
  cells: Cell[],
  { is, has, column, through, position }: RowRule,
  usual: number,
): boolean {
  if (is == null) {
    const under = cells.filter(
      (cell) => column == null || wordsOf(cell.column) === wordsOf(column),
    );
    return hasPhrase(under.map((cell) => cell.text).join(" "), has ?? "");
  }
  // With no header to go by, an empty cell moves the values after it into its position, and two
  // values of one sort may have changed places.
  const alike = cells.filter(({ text }) => /\d/.test(text) === /\d/.test(is));
  const mayHaveMoved = column != null && (cells.length < usual || alike.length > 1);
  const isInPlace = (cell: Cell, index: number): boolean =>
    column != null && cell.column !== ""
      ? wordsOf(cell.column) === wordsOf(column)
      : position == null || (index === position - 1 && !mayHaveMoved);
  return cells.some(
    (cell, index) =>
      (isInPlace(cell, index) && startsAt(cells, index, is, through)) ||
      (column != null && cell.column === "" && fold(cell.text) === fold(`${column}: ${is}`)),
  );
}

/** Once a table has lost its headers, nothing says that a position still means that column. */
function isRival(cells: Cell[], { is, column }: RowRule): boolean {
  if (is == null || column == null) return false;
  return cells.some((cell, index) => cell.column === "" && startsAt(cells, index, is));
}

/** The larger, where two are as common. */
function usualLength(rows: Cell[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** Between the two stands one value, and no list of them. */
function isHeldRound(control: Element, [start, end]: [string, string]): boolean {
  const text = valueOf(control).trim();
  const between = text.slice(start.trimStart().length, text.length - end.trimEnd().length);
  return text === `${start}${between}${end}`.trim() && !/[,\n]/.test(between);
}

function fits(control: Element, sought: Sought): boolean {
  const isAs = (wanted: string | undefined, of: (control: Element) => string): boolean =>
    wanted == null || fold(of(control)) === fold(wanted);
  return (
    isAs(sought.section, sectionOf) &&
    isAs(sought.leadsTo, leadsTo) &&
    isAs(sought.field, fieldOf) &&
    isAs(sought.list, listOf) &&
    (!sought.endsLine || /(^|\n)$/.test((control as HTMLTextAreaElement).value)) &&
    (sought.holds == null || isHeldRound(control, sought.holds))
  );
}

/**
 * Equal rows have one key, which then stands for as many of them as it is given for. A row that has
 * only its texts is also known by the first that is its own, since acting on it may change the rest.
 * Where rows share that text too, the next comes twice, and so fits no step.
 */
function firstBut(elements: Element[], except: string[], rules: RowRule[]): Element[] {
  const left = [...except];
  const takes = (fits: (key: string) => boolean): boolean => {
    const index = left.findIndex(fits);
    return index >= 0 && left.splice(index, 1).length > 0;
  };
  const isLike = (at: Element, key: string): boolean => {
    const own = cellsOf(at).findIndex(({ text }) =>
      rules.every(({ is }) => fold(is ?? "") !== fold(text)),
    );
    const [[texts = "", length], [ownTexts = "", ownLength]] = [
      key.split(" "),
      keyOf(at).split(" "),
    ];
    const isInSameList = length !== undefined && length === ownLength;
    return own >= 0 && isInSameList && texts.split(".")[own] === ownTexts.split(".")[own];
  };
  const unknown = elements.filter(
    (at) => !takes((key) => key.split(" ")[0] === keyOf(at).split(" ")[0]),
  );
  for (const at of unknown) {
    if (!left.some((key) => isLike(at, key))) return [at];
    if (unknown.some((other) => other !== at && isLike(at, keyOf(other)))) return [at, at];
    takes((key) => isLike(at, key));
  }
  return [];
}

export function find(sought: Sought): Sighting {
  const { role, name, row = [], counted, except, ticked } = sought;
  discoverRoots(MAX_DISCOVERY);
  const named = sought.nextPage
    ? nextPages().slice(0, 1)
    : role === "any"
      ? oneOfEachRow(row)
      : sought.wild
        ? withNameLike(role, name)
        : namesakesOf(role, name, counted);
  const placed = named.filter((at) => fits(at, sought));
  const usual = row.length > 0 ? usualLength(placed.map(cellsOf)) : 0;
  const fitting = placed.filter((at) => row.every((rule) => meets(cellsOf(at), rule, usual)));
  const [only, ...more] = except ? firstBut(fitting, except, row) : distinct(fitting, named.length);
  const rivals = placed.filter(
    (at) =>
      only !== undefined &&
      !fitting.includes(at) &&
      row.every((rule) => meets(cellsOf(at), rule, usual) || isRival(cellsOf(at), rule)),
  );
  return {
    id: only ? bind(only).id : null,
    count: only ? 1 + more.length + rivals.length : 0,
    named: named.length,
    isInOtherState: !!only && ticked != null && isTicked(only, role) !== ticked,
    password: showsPassword(),
    asksWho:
      !only && everywhere("[autocomplete~=username],[autocomplete=one-time-code]").some(isVisible),
    modal: findRegions().modal !== undefined,
    loading: document.readyState === "loading",
    frame: window.frameElement?.getAttribute("title") ?? window.name,
  };
}
