/** Alerts, toasts and status lines, caught when they show, since many are gone by the next look. */

import { Allowance } from "./budget";
import * as dom from "./dom";
import { isElement, isLive, matches } from "./dom";
import { isInEditor } from "./editors";
import { boxOf, heightOf, positionOf } from "./geometry";
import type { Item } from "./lines";
import { spansOf } from "./marked";
import { forget } from "./memo";
import { activity, isTicker, onTouch, watch } from "./mutations";
import { nameOf } from "./names";
import { withoutNumbers } from "./own-doing";
import { lineOwner } from "./query";
import { DIALOGS } from "./roles";
import { scrubbed } from "./scrub";
import { tell } from "./signals";
import { hasWords, isInProgress } from "./strings";
import { startTimer } from "./timing";
import { climb, findLandmarks, parentOf } from "./tree";
import { isInView } from "./visibility";

const MAX_CANDIDATES = 24;
const MAX_CHARS = 400;
const MAX_AT_ONCE = 3;
/** Nothing that is gone sooner can be read, and most fades have begun by then. */
const CHECK_MS = 200;
const CHECKS = 3;
/** Other text that comes and goes is told only this soon after an action. */
const PASSING_MS = 15_000;

const hinted = (words: string): string =>
  words
    .split(" ")
    .map((word) => `[class*=${word} i]`)
    .join();
/** What is an outcome even on a page that has just loaded. */
const OUTCOMES = `[role=alert],#message,${hinted("toast snackbar flash error success")},.danger,.alert-danger,.negative`;
export const MESSAGES = `${OUTCOMES},[role=status],[aria-live=polite],[aria-live=assertive],${hinted("alert notice notif warning feedback")}`;
const ERRORS = `${hinted("error danger")},.negative`;
const NEVER_MESSAGES = `a,button,label,input,select,textarea,option,tr,td,pre,code,nav,body,${DIALOGS},${hinted("no-error boundary")}`;
const PANELS = `${DIALOGS},[role=menu],[role=listbox],[role=tooltip],nav,header,footer,aside`;

/** With how many more times each is looked at. */
const candidates = new Map<Node, number>();
const lastTold = new WeakMap<Element, string>();
const clocks = new Set<string>();
let passing = new Map<Element, string>();
let timer = 0;
let hasLooked = false;

function wordsOf(item: Item): string {
  if (item.kind === "text") {
    const spans = spansOf(item).filter(
      (span) => typeof span === "string" || !span.marks.includes("layout"),
    );
    return spans
      .map((span) => (typeof span === "string" ? span : span.text))
      .join("")
      .replace(/\[icon[^\]]*\]/g, "")
      .trim();
  }
  // A toast that a click dismisses is all one control.
  return item.kind === "control" && item.role === "clickable" && !item.isInText
    ? nameOf(item.element, item.role)
    : "";
}

/** Empty if it does not show, or is too long to be a message. */
function textOf(element: Element): string {
  if (!isLive(element) || !dom.hasAtMost(element, 40)) return "";
  const allowance = new Allowance({ maxChars: MAX_CHARS, maxElements: 6 });
  if (allowance.fill({ root: element })) return "";
  return allowance.items.map(wordsOf).filter(hasWords).join("\n");
}

function isMessage(element: Element, selector: string): boolean {
  return (
    matches(element, selector) &&
    !dom.closest(element, "a,button,pre,code,[contenteditable]") &&
    !matches(element, NEVER_MESSAGES) &&
    !dom.queryOne(element, "input:not([type=hidden]),select,textarea,table")
  );
}

function messageRound(node: Node, selector: string): Element | null {
  let left = 5;
  const found = climb(node, (at) => left-- === 0 || isMessage(at, selector));
  return left >= 0 ? found : null;
}

/** A small box that floats over the page, with no more to press than Undo and Close. */
function isToast(element: Element): boolean {
  const holder = [element, parentOf(element)].find((at) => at && positionOf(at) === "fixed");
  if (!holder || !dom.hasAtMost(element, 12) || heightOf(boxOf(holder)) > 200) return false;
  if (climb(element, (at) => matches(at, PANELS)) || /tip|menu|pop/i.test(dom.hintsOf(element)))
    return false;
  return dom.queryAll(element, "a,button,input,li").length <= 2;
}

function messagesAt(node: Node): Element[] {
  const round = messageRound(node, MESSAGES);
  // A live region may keep its earlier messages, and only the new one is news.
  if (round) return [isElement(node) && lineOwner(node) === node ? node : round];
  if (!isElement(node)) return [];
  if (isToast(node)) return [node];
  const inside = dom.hasAtMost(node, 2000) ? [...dom.queryAll(node, OUTCOMES)] : [];
  return inside.slice(0, 10).filter((at) => isMessage(at, OUTCOMES) && !dom.closest(at, "tr"));
}

/** Whether it holds a time of day with seconds, and the same words have been seen with another. */
function isKnownClock(text: string): boolean {
  if (!/\d:\d\d:\d\d/.test(text) || text.length > MAX_CHARS) return false;
  if (clocks.has(withoutNumbers(text))) return true;
  if (clocks.size < MAX_CANDIDATES) clocks.add(withoutNumbers(text));
  return false;
}

/** By the page's own name for it, which is the same in any language. */
function isError(message: Element): boolean {
  const holders = [message, parentOf(message) ?? message];
  return holders.some((at) => matches(at, ERRORS) && !matches(at, NEVER_MESSAGES));
}

/** Returns whether it shows. */
function announce(message: Element, told: Set<string>): boolean {
  const [text, earlier] = [textOf(message), lastTold.get(message) ?? ""];
  lastTold.set(message, text);
  // A countdown is news only once.
  const isSame =
    text === earlier ||
    isKnownClock(text) ||
    (!activity.isActing && isTicker(message) && withoutNumbers(text) === withoutNumbers(earlier));
  const isPartOfTold = [...told].some((other) => other.includes(text));
  if (text && !isSame && !isPartOfTold && !isInProgress(text) && told.size < MAX_AT_ONCE) {
    told.add(text);
    tell({ [isError(message) ? "error" : "message"]: scrubbed(text) });
  }
  return text !== "";
}

function notePassing(node: Node): void {
  const owner = performance.now() - activity.actedAt < PASSING_MS ? lineOwner(node) : null;
  if (
    !owner ||
    isTicker(owner) ||
    passing.size >= MAX_AT_ONCE ||
    !isInView(owner) ||
    isInEditor(owner)
  )
    return;
  const text = textOf(owner);
  if (/\p{L}{2}/u.test(text) && !isInProgress(text)) passing.set(owner, text);
}

function examine(isLook: boolean): void {
  const told = new Set<string>();
  for (const [node, left] of candidates) {
    const messages = isLive(node) && !isInEditor(node) ? messagesAt(node) : [];
    const shown = messages.filter((message) => announce(message, told));
    if (messages.length === 0 && !isLook && isLive(node)) notePassing(node);
    if (shown.length === messages.length || left === 0) candidates.delete(node);
    else if (!isLook) candidates.set(node, left - 1);
  }
}

function schedule(): void {
  timer ||= startTimer(() => {
    timer = 0;
    forget();
    examine(false);
    if (candidates.size > 0) schedule();
  }, CHECK_MS);
}

onTouch((node, isRewritten) => {
  if (!isRewritten && !(isElement(node) && matches(node, MESSAGES))) return;
  if (candidates.size >= MAX_CANDIDATES && !messageRound(node, MESSAGES)) return;
  // The same words a second time are the answer to a second try.
  const message = isRewritten && activity.isActing ? messageRound(node, MESSAGES) : null;
  if (message) lastTold.delete(message);
  if (candidates.size < MAX_CANDIDATES * 2) candidates.set(node, CHECKS);
  schedule();
});

/** Called at each look, with the lines of a read. A page that follows a form often opens with its outcome. */
export function announceNow(read: Item[] = []): void {
  examine(true);
  for (const [owner, text] of passing) {
    if (withoutNumbers(textOf(owner)) !== withoutNumbers(text) && !isTicker(owner))
      tell({ passing: scrubbed(text) });
  }
  passing = new Map();
  const told = new Set<string>();
  const isRejected = !hasLooked && findLandmarks("[aria-invalid=true]").length > 0;
  for (const item of read.filter((item) => item.kind === "text")) {
    const message = hasLooked ? null : messageRound(item.at.node, OUTCOMES);
    if (message && !dom.closest(message, "tr") && (isRejected || isInView(message)))
      announce(message, told);
    isKnownClock(item.text);
  }
  hasLooked = true;
}

/** A page may show its outcome and leave in the same moment. */
export function announceBeforeLeaving({ destination }: NavigateEvent): void {
  if (destination.sameDocument) return;
  watch();
  forget();
  examine(true);
}
