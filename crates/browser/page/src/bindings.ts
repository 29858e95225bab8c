/** Ids, and whether what an id was given for is still what is there. */

import { roleOf } from "./affordances";
import type { ElementLine, Id, Refusal } from "./api";
import { hasAtMost, isEditable, isLive, isPageRoot, matches, rawText, tagOf } from "./dom";
import { memo } from "./memo";
import { MAX_NAME, nameOf, otherHoverNameOf, surfaceOf } from "./names";
import { declaredRole, hrefOf } from "./roles";
import { showRow } from "./row-label";
import { type Row, actsOnRecord, groupOf, isGrave, keyOf, readRow, rowOf } from "./rows";
import { statesOf } from "./states";
import { hasWords, quote, shorten } from "./strings";
import { isWithin } from "./tree";
import { isCodeEditor } from "./editors";
import { guessOf } from "./guess";
import { isBeingEdited, isCountingKeys, isOwnDoing, withoutNumbers } from "./own-doing";
import { isRefusal, refusal } from "./refusals";

const MAX_BINDINGS = 20_000;
const MAX_ROW = 60;
const ROWLESS = new Set(["scrollable", "document", "frame", "group"]);

export interface Binding {
  id: Id;
  node: WeakRef<Element>;
  role: string;
  declared: string | null;
  name: string;
  /** For one with no name. */
  guess: string;
  href: string | undefined;
  /** For a row that is itself clicked: all its text, shown or not. */
  ownText: string;
  pieces: string[];
  /** All the text of its row. */
  rowText: string;
  key: string;
  shownRow: string;
  hasTwin: boolean;
}

export interface Target {
  binding: Binding;
  element: Element;
}

const byId = new Map<Id, Binding>();
/** Rows hold nodes, so they are kept by their control and are collected with it. */
const current = new WeakMap<Element, { binding: Binding; row: Row | null }>();
let lastId = 0;

export function anyRole(element: Element): string {
  const role = roleOf(element);
  if (role) return role;
  if (isPageRoot(element)) return "document";
  if (/^h[1-6]$/.test(tagOf(element))) return "heading";
  return hasAtMost(element, 8) && tagOf(element) !== "form" ? "generic" : "group";
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let found = 0;
  for (const text of whole) if (text === part[found]) found++;
  return found >= part.length;
}

function rowHolds({ binding, element }: Target, row: Row | null, midGesture: boolean): boolean {
  if (ROWLESS.has(binding.role)) return true;
  // A control that stood alone may since have been reused for one row of a list.
  if (!row) return midGesture || !rowOf(element)?.hasTwin;
  if (
    !isWithin(element, row.anchor) ||
    (keyOf(row, element) !== binding.key && keyOf(row, element, true) !== binding.key)
  )
    return false;
  if (row.outer && !isLive(row.outer)) return false;
  const now = readRow(row, element).map((piece) => piece.text);
  if (now.join("") === binding.pieces.join("")) return true;
  const others = readRow({ ...row, withoutOwnText: true }, element).map((piece) => piece.text);
  const worded = binding.pieces.filter(hasWords);
  if (others.length < now.filter(hasWords).length && others.join("") === worded.join(""))
    return true;
  const isForRecord = actsOnRecord(binding.name || binding.guess);
  if (isOwnDoing(row.anchor, element, binding.rowText, isForRecord)) {
    // The next input starts from the row as it is now.
    [binding.pieces, binding.rowText] = [now, rawText(row.anchor)];
    return true;
  }
  if (row.tolerates === "nothing" && !midGesture) return false;
  // What stood alone has become one row of several, and its text differs.
  if (!midGesture && !binding.hasTwin && rowOf(element)?.hasTwin) return false;
  if (isSubsequence(binding.pieces, now)) return true;
  if (row.tolerates !== "numbers" || rowOf(element)?.hasTwin) return false;
  const blur = (text: string): string => text.replace(/-?\d[\d.,:]*/g, "0").replace(/s\b/g, "");
  return isSubsequence(binding.pieces.map(blur), now.map(blur));
}

/** A button may relabel itself when pressed, but not into what another control was called. */
function isOwnRelabelling({ binding }: Target, name: string): boolean {
  if (isGrave(name)) return false;
  for (const other of byId.values()) {
    if (other.name === name && other.node.deref() !== binding.node.deref()) return false;
  }
  return true;
}

/** A page that draws its own caret makes it blink. */
const withoutCaret = (name: string): string => name.replace(/ ?[_|▏▌█]$/, "");

/** `midGesture` allows for what pressing a control does to it: a new label, an opened menu. */
export function stillHolds(target: Target, midGesture = false): boolean {
  const { binding, element } = target;
  const bound = current.get(element);
  if (bound?.binding !== binding || !isLive(element)) return false;
  if (declaredRole(element) !== binding.declared || hrefOf(element) !== binding.href) return false;
  const name = nameOf(element, binding.role);
  // A hidden element has no readable name; acting on it is refused as hidden instead.
  // A tooltip library empties a title while the pointer is over it.
  const isSameName =
    name === binding.name ||
    otherHoverNameOf(element, binding.role) === binding.name ||
    (isEditable(element) && isBeingEdited(element)) ||
    // A row may show other columns while the pointer is on it.
    (binding.ownText !== "" && binding.ownText === rawText(element)) ||
    (!binding.declared && withoutCaret(name) === withoutCaret(binding.name)) ||
    ((isCountingKeys(element) || isCodeEditor(element)) &&
      withoutNumbers(name) === withoutNumbers(binding.name)) ||
    (name === "" && (!surfaceOf(element) || matches(element, "[title=''],:has([title=''])")));
  if (!isSameName && !(midGesture && isOwnRelabelling(target, name))) return false;
  // An icon may change its look under the pointer, but not into that of something grave.
  const guess = binding.guess && guessOf(element, binding.role);
  if (isGrave(guess) && !isGrave(binding.guess)) return false;
  return rowHolds(target, bound.row, midGesture);
}

export const bind = memo(findOrMakeBinding);

function findOrMakeBinding(element: Element): Binding {
  const known = current.get(element);
  if (known && byId.has(known.binding.id) && stillHolds({ binding: known.binding, element })) {
    known.binding.shownRow = showRow(known.row, element);
    if (!known.binding.declared) known.binding.role = upgradedRole(known.binding, element);
    return known.binding;
  }
  const role = anyRole(element);
  const row = ROWLESS.has(role) ? null : rowOf(element);
  const binding: Binding = {
    id: ++lastId,
    node: new WeakRef(element),
    role,
    declared: declaredRole(element),
    name: nameOf(element, role),
    guess: guessOf(element, role),
    href: hrefOf(element),
    ownText: role === "clickable" && matches(element, "tr,[role=row]") ? rawText(element) : "",
    rowText: row && hasAtMost(row.anchor, 300) ? rawText(row.anchor) : "",
    pieces: row ? readRow(row, element).map((piece) => piece.text) : [],
    key: row ? keyOf(row, element) : "",
    shownRow: showRow(row, element),
    hasTwin: row?.hasTwin === true,
  };
  current.set(element, { binding, row });
  byId.set(binding.id, binding);
  if (byId.size > MAX_BINDINGS) prune();
  return binding;
}

/** An inferred role sharpens as listeners become known, which is no change in the page. */
function upgradedRole(binding: Binding, element: Element): string {
  const role = roleOf(element);
  return role && nameOf(element, role) === binding.name ? role : binding.role;
}

function prune(): void {
  for (const [id, { node }] of byId) if (!node.deref()) byId.delete(id);
  for (const id of byId.keys()) if (byId.size > MAX_BINDINGS * 0.75) byId.delete(id);
}

export function lineOf(element: Element, isAmbiguous = false, inspect = false): ElementLine {
  const { id, role, name, shownRow, hasTwin } = bind(element);
  const shown = name || guessOf(element, role);
  const line: ElementLine = { kind: "element", id, role, name: shorten(shown, MAX_NAME) };
  const row = (isAmbiguous || hasTwin) && !ROWLESS.has(role) && (shownRow || groupOf(element));
  if (row && row !== shown) line.row = shorten(row, MAX_ROW);
  const states = statesOf(element, role, inspect);
  if (states.length > 0) line.states = states;
  return line;
}

export function describe({ role, name, guess, shownRow }: Binding): string {
  return `${role} ${quote(name || guess, MAX_NAME)}${shownRow ? ` in ${quote(shownRow, MAX_ROW)}` : ""}`;
}

/** The elements that now look most like the one that was bound. */
function successorsOf(binding: Binding): Element[] {
  const found: Element[] = [];
  const tags =
    { button: "button,[role=button]", link: "a" }[binding.role] ?? "input,select,textarea";
  let left = 400;
  for (const other of document.querySelectorAll(tags)) {
    if (left-- < 0) break;
    if (nameOf(other, binding.role) !== binding.name || !surfaceOf(other)) continue;
    if (showRow(rowOf(other), other) === binding.shownRow && found.push(other) === 3) break;
  }
  return found;
}

export function staleRefusal(binding: Binding): Refusal {
  const element = binding.node.deref();
  const isThere = element !== undefined && isLive(element);
  const was = describe(binding);
  const shown = new Set([
    ...(isThere && surfaceOf(element) ? [element] : []),
    ...successorsOf(binding),
  ]);
  const lines = [...shown].map((other) => lineOf(other, true));
  const advice =
    lines.length > 0 ? "Check what is there now, or read the page again." : "Read the page again.";
  const happened = isThere ? "has changed since it was read" : "is no longer on the page";
  return { ...refusal("stale", `The ${was} ${happened}.`, advice), lines };
}

/** The element, if it is still on the page, whether or not its binding holds. */
export function locate(id: Id): Target | Refusal {
  const binding = byId.get(id);
  if (!binding) return refusal("stale", "This ref has expired.", "Read the page again.");
  const element = binding.node.deref();
  return element && isLive(element) ? { binding, element } : staleRefusal(binding);
}

export function resolve(id: Id): Target | Refusal {
  const target = locate(id);
  return isRefusal(target) || stillHolds(target) ? target : staleRefusal(target.binding);
}
