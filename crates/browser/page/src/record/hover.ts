/** Works out what the pointer had to rest on for a control to show. */

import { roleOf } from "../affordances";
import * as dom from "../dom";
import { isElement, isLive, matches } from "../dom";
import { positionOf } from "../geometry";
import { activity, onTouch } from "../mutations";
import { surfaceOf } from "../names";
import { everywhere } from "../namesakes";
import { CONTROLS } from "../roles";
import { selectorsIn } from "../sheets";
import { climb, isWithin, parentOf } from "../tree";
import { isRecorded } from "./gestures";

const MAX_CONTROLS = 1500;
const MAX_MENU_SIZE = 300;
const MAX_LEVELS = 3;
const OPENS_WITHIN_MS = 1000;
const TRAIL = 40;

/** The controls that did not show once the last step had settled, and those that did. */
let [hidden, shown] = [new WeakSet<Element>(), new WeakSet<Element>()];
let noted = -1;
/** What the pointer has been over, the latest last. */
const trail: { element: Element; at: number }[] = [];
/** What the pointer was on when a script brought this in, with no step to explain it. */
const openers = new WeakMap<Element, Element>();

export function noteHidden(): void {
  if (!isRecorded() || noted === activity.actedAt) return;
  noted = activity.actedAt;
  [hidden, shown] = [new WeakSet(), new WeakSet()];
  const { revealedNow } = selectorsIn(document);
  const panels = revealedNow === "" ? [] : [...document.querySelectorAll(revealedNow)];
  const isByHover = (at: Element): boolean => panels.some((panel) => panel.contains(at));
  for (const control of everywhere(CONTROLS).slice(0, MAX_CONTROLS))
    (surfaceOf(control) && !isByHover(control) ? shown : hidden).add(control);
  onTouch(noteOpening);
}

export function notePointerOver(element: Element): void {
  if (trail.at(-1)?.element === element) return;
  if (trail.push({ element, at: performance.now() }) > TRAIL) trail.shift();
}

function noteOpening(node: Node): void {
  const last = trail.at(-1);
  if (!last || activity.isActing || !isElement(node) || isWithin(last.element, node)) return;
  const isPrompt = last.at > activity.actedAt && performance.now() - last.at < OPENS_WITHIN_MS;
  if (isPrompt && roleOf(last.element)) openers.set(node, last.element);
}

/** The part round the control that only a style sheet's rule for `:hover` shows. */
function panelByStyle(control: Element): Element | null {
  const { revealedNow } = selectorsIn(document);
  return revealedNow === "" ? null : climb(control, (at) => matches(at, revealedNow));
}

/** Something that always shows, in the nearest part of the page that holds the panel too. */
function handleOf(panel: Element): Element | null {
  const isApart = (at: Element): boolean => !isWithin(at, panel) && !hidden.has(at) && isLive(at);
  let at = parentOf(panel);
  for (; at && dom.hasAtMost(at, MAX_MENU_SIZE) && !dom.isPageRoot(at); at = parentOf(at)) {
    const box = at;
    const isRow = matches(box, "tr,[role=row]");
    if (!isRow && roleOf(box) === "clickable") return box;
    const controls = [...dom.queryAll(box, CONTROLS)].filter((it) => isApart(it) && surfaceOf(it));
    // A submenu's own title showed no more than the submenu did.
    const first = dom.firstElement(box);
    const isTitle = first && !isWithin(panel, first) && !isWithin(first, panel);
    const title = isTitle && matches(box, "li") && matches(first, CONTROLS) ? first : null;
    const passed = trail.findLast(({ element }) => isApart(element) && isWithin(element, box));
    const hasWords = (cell: Element): boolean => isApart(cell) && /\p{L}/u.test(dom.rawText(cell));
    const cell = isRow ? [...dom.childElements(box)].find(hasWords) : null;
    const handle =
      title ?? controls[0] ?? cell ?? (passed?.element === box ? null : passed?.element);
    if (handle) return handle;
  }
  return null;
}

function openerOf(control: Element): Element | null {
  const isFloating = (at: Element): boolean => /absolute|fixed/.test(positionOf(at));
  const opened = shown.has(control) ? null : climb(control, (at) => openers.has(at));
  const opener = opened && climb(control, isFloating) ? openers.get(opened) : undefined;
  if (opener && isLive(opener) && opener !== control) return opener;
  const panel = shown.has(control) ? null : panelByStyle(control);
  if (panel) return handleOf(panel);
  if (!hidden.has(control)) return null;
  const allHidden = (at: Element): boolean =>
    dom.hasAtMost(at, MAX_MENU_SIZE) &&
    [...dom.queryAll(at, CONTROLS)].every((it) => hidden.has(it));
  const parent = parentOf(control);
  return handleOf(parent && !matches(parent, "li") && allHidden(parent) ? parent : control);
}

/** The outermost first. */
export function openersOf(control: Element): Element[] {
  const found: Element[] = [];
  for (let at = openerOf(control); at && found.length < MAX_LEVELS; at = openerOf(at)) {
    if (found.includes(at)) break;
    found.unshift(at);
  }
  return found;
}
