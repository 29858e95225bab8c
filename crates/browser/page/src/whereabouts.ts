/** What a routine records of a target: where it stands, and what tells it from each namesake. */

import type { Rival, Whereabouts } from "./api";
import { bind } from "./bindings";
import { MAX_CELL, cellsOf, columnRound } from "./cells";
import { ACTION_FIELD, dialogRound } from "./circumstances";
import * as dom from "./dom";
import { attr, hasAtMost, matches } from "./dom";
import {
  fieldOf,
  isNextPage,
  isTicked,
  keyOf,
  listOf,
  meets,
  sectionOf,
  showsPassword,
} from "./find";
import { shownNameOf } from "./guess";
import { MAX_NAME, contentOf } from "./names";
import {
  INFERRED,
  MEASURE,
  doesTheSame,
  everywhere,
  hasName,
  leadsTo,
  namesakesOf,
  withoutCount,
} from "./namesakes";
import { CONTROLS, DIALOGS } from "./roles";
import { ROWS, groupOf, hasLookalike, isDialog, rowOf } from "./rows";
import { shorten } from "./strings";
import { parentOf } from "./tree";

/** Among more, looking for namesakes would slow down every action. */
const MAX_COMPARED = 3000;
const CHOICES = /^(link|clickable|option|radio|checkbox|treeitem|menuitem(radio|checkbox))$/;
const MENUS = "nav,header,footer,[role=navigation],[role=menubar],[role=tablist]";

/** Commands act on ticked rows. With nothing to tick, a field named "action" is a value like any other. */
function listsCommands(control: Element): boolean {
  if (!matches(control, "select") || !ACTION_FIELD.test(attr(control, "name") ?? "")) return false;
  const box = (control as HTMLSelectElement).form ?? dom.pageRoot();
  return !!box && !!dom.queryOne(box, "[type=checkbox],[role=checkbox]");
}

function companyOf(control: Element): Whereabouts["among"] {
  const row = rowOf(control);
  if (!row) return "nothing";
  if (row.hasTwin) return "twins";
  if (matches(row.anchor, DIALOGS) || isDialog(row.anchor)) return "dialog";
  return matches(row.anchor, `${ROWS},article`) || hasLookalike(row.anchor) ? "list" : "text";
}

/** Whether other checkboxes are sent under its name. */
function isInGroup(box: Element): boolean {
  const name = attr(box, "name");
  return name !== null && everywhere(`[type=checkbox][name="${CSS.escape(name)}"]`).length > 1;
}

function isChoice(control: Element, role: string): boolean {
  if (listOf(control) !== "") return !matches(control, "input:not([type=checkbox],[type=radio])");
  if (!CHOICES.test(role)) return false;
  // A form's own boxes stand in like paragraphs too, but each asks a question of its own.
  const isAlike = role === "checkbox" && !isInGroup(control) ? () => false : hasLookalike;
  let at: Element | null = control;
  for (let level = 0; at && level < 4; level++, at = parentOf(at)) {
    if (matches(at, `${ROWS},[role=option],[type=radio]`) || isAlike(at)) return true;
  }
  return false;
}

/** What the choices that it is one of are called. */
function labelOf(control: Element): string {
  const group = dom.closest(control, "fieldset,details");
  const title = group && dom.queryOne(group, ":scope>legend,:scope>summary");
  return listOf(control) || columnRound(control) || (title ? contentOf(title, "seen") : "");
}

const isNumberOf = (link: Element, number: string): boolean =>
  new RegExp(`(?<!\\d)${number}(?!\\d)`).test(leadsTo(link));

/** A number in a badge or in brackets counts things, and so does any on a button or before a filter. */
function stemOf(control: Element, role: string, name: string): string {
  const stem = withoutCount(name);
  if (stem === name || !/\p{L}/u.test(stem)) return "";
  const isBadge = (part: Element): boolean => /^\W*\d[\d.,k+]*\W*$/.test(dom.rawText(part).trim());
  const isApart = new RegExp(MEASURE).test(name) || [...dom.queryAll(control, "*")].some(isBadge);
  const count = /^\d+(?= )/.exec(name)?.[0];
  const isFilter =
    count !== undefined && leadsTo(control).includes("=") && !isNumberOf(control, count);
  return isApart || isFilter || /^(button|tab)$/.test(role) || dom.closest(control, MENUS)
    ? stem
    : "";
}

/** Namesakes that differ from the control in the same ways are given once, with their number. */
function rivalsOf(control: Element, role: string, name: string, stem: string): Rival[] | null {
  const page = dom.pageRoot();
  const isLarge = !page || !hasAtMost(page, MAX_COMPARED);
  if (isLarge && (INFERRED.test(role) || everywhere(CONTROLS).length > MAX_COMPARED / 3))
    return null;
  const all = namesakesOf(role, stem || name, stem !== "");
  const others = all.filter((at) => at !== control && !doesTheSame(at, control, all.length));
  const own = cellsOf(control);
  const rivals = new Map<string, Rival>();
  for (const other of others) {
    const same = {
      name: hasName(other, role, name),
      cells: own.flatMap(({ text, column }, index) =>
        meets(cellsOf(other), { is: text, column: column || undefined, position: index + 1 }, 0)
          ? index
          : [],
      ),
      section: sectionOf(other) === sectionOf(control),
      leadsTo: leadsTo(other) === leadsTo(control),
      field: fieldOf(other) === fieldOf(control),
      list: listOf(other) === listOf(control),
    };
    const key = JSON.stringify(same);
    rivals.set(key, { ...same, count: (rivals.get(key)?.count ?? 0) + 1 });
  }
  return [...rivals.values()];
}

export function whereaboutsOf(control: Element): Whereabouts {
  const { role } = bind(control);
  const name = shownNameOf(control, role);
  const stem = stemOf(control, role, name);
  const rivals = rivalsOf(control, role, name, stem);
  const cells = cellsOf(control);
  const choice = isChoice(control, role);
  const isContested = rivals === null ? cells.length === 0 : rivals.length > 0;
  return {
    role,
    name: shorten(name, MAX_NAME),
    stem,
    cells,
    among: cells.length > 0 && rivals?.some(({ name }) => name) ? "twins" : companyOf(control),
    section: isContested || name === "" ? sectionOf(control) : "",
    rivals,
    leadsTo: shorten(leadsTo(control), MAX_CELL),
    field: fieldOf(control),
    list: listOf(control),
    label: shorten(labelOf(control) || (choice ? groupOf(control) : ""), MAX_NAME),
    key: cells.length > 0 ? keyOf(control) : "",
    isChoice: choice,
    isTicked: isTicked(control, role),
    isCommand: listsCommands(control),
    isNextPage: isNextPage(control),
    endsLine: control instanceof HTMLTextAreaElement && control.value.endsWith("\n"),
    inMenu: dom.closest(control, MENUS) !== null,
    inDialog: dialogRound(control) !== null,
    besidePassword: showsPassword(),
  };
}
