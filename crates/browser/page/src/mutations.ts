/** Watches the document, from the first read on, so that start-up costs nothing. */

import { attr, isElement, isLive, isText, parentNode } from "./dom";
import { isOverlay } from "./overlay";
import { rememberPassword } from "./passwords";
import { forEveryRoot } from "./tree";

const MAX_TOUCHED = 200;
const MAX_RECORDS = 1000;
const MAX_RECLASSED = 30;
const ANIMATED = /height|width|top|left|right|bottom|transform|translate|opacity|margin/;
const SHOWN_CLASS = /hid|show|open|visible|collapse|d-none/i;
const STATE_ATTRIBUTE = /^(disabled|aria-(checked|selected|expanded|pressed|disabled|label))$/;

export const activity = {
  /** Rises with every change and every action. */
  version: 0,
  /** Changes to the document or to a field, other than those of clocks and tickers. */
  changes: 0,
  /** The part of them that added, removed, showed or hid something. */
  contentChanges: 0,
  /** While this is false, whatever changes does so of its own accord. */
  isActing: false,
  watchingSince: Infinity,
  actedAt: -Infinity,
  /** How often a script has moved, resized or faded something that is not always in motion. */
  steps: 0,
};

let observer: MutationObserver | undefined;
let touched = new Set<Node>();
const idleChanges = new WeakMap<Node, number>();
const restyledAt = new WeakMap<Node, number>();
let reclassed = new Map<Element, string>();
type TouchListener = (node: Node, isRewritten: boolean) => void;
const touchListeners = new Set<TouchListener>();
const waiters = new Set<() => void>();

/** It keeps changing of its own accord, as a clock does. */
export const isTicker = (node: Node): boolean => (idleChanges.get(node) ?? 0) >= 3;

/** `isRewritten` is false where only an attribute changed, and not so as to show it. */
export function onTouch(listener: TouchListener): void {
  touchListeners.add(listener);
}

function tellOfTouch(node: Node, isRewritten: boolean): void {
  for (const listener of touchListeners) listener(node, isRewritten);
}

/** The elements whose classes changed during the action, with those they had before. */
export function takeReclassed(): Map<Element, string> {
  const taken = reclassed;
  reclassed = new Map();
  return taken;
}

function touch(node: Node): void {
  tellOfTouch(node, true);
  if (touched.size >= MAX_TOUCHED) {
    touched = new Set([...touched].filter(isLive).slice(0, MAX_TOUCHED / 2));
  }
  touched.add(node);
}

function mayReveal(element: Element, name: string, old: string): boolean {
  if (name === "hidden" || name === "open") return true;
  const now = attr(element, name) ?? "";
  if (name === "style") {
    const display = (css: string): string => css.match(/(display|visibility): ?\w+/g)?.join() ?? "";
    return display(old) !== display(now);
  }
  if (name !== "class") return false;
  const hints = (classes: string): string =>
    classes
      .split(" ")
      .filter((at) => SHOWN_CLASS.test(at))
      .join();
  return hints(old) !== hints(now);
}

/** Returns whether the record may have changed what can be read. */
function noteRecord({
  type,
  target,
  attributeName,
  oldValue,
  addedNodes,
}: MutationRecord): boolean {
  if (type === "attributes" && attributeName && isElement(target)) {
    if (attributeName === "type" && oldValue?.toLowerCase() === "password")
      rememberPassword(target);
    if (attributeName === "style") {
      restyledAt.set(target, performance.now());
      if (!isTicker(target) && ANIMATED.test(attr(target, "style") ?? "")) activity.steps++;
    }
    const isFirst = activity.isActing && reclassed.size < MAX_RECLASSED && !reclassed.has(target);
    if (attributeName === "class" && isFirst && !isTicker(target))
      reclassed.set(target, oldValue ?? "");
    const reveals = mayReveal(target, attributeName, oldValue ?? "");
    if (reveals || STATE_ATTRIBUTE.test(attributeName)) touch(target);
    else if (attributeName === "class" || attributeName === "style") tellOfTouch(target, false);
    return reveals;
  }
  if (isText(target)) touch(target);
  for (let index = 0; index < Math.min(addedNodes.length, MAX_TOUCHED / 2); index++) {
    touch(addedNodes[index] as Node);
  }
  return true;
}

function isOverlaysOwn({ addedNodes, removedNodes }: MutationRecord): boolean {
  return (
    addedNodes.length + removedNodes.length === 1 && isOverlay(addedNodes[0] ?? removedNodes[0])
  );
}

function note(records: MutationRecord[]): void {
  if (records.every(isOverlaysOwn)) return;
  activity.version++;
  const idle = new Set<Node>();
  for (const record of records.slice(0, MAX_RECORDS)) {
    const isContent = noteRecord(record);
    const subject = (isText(record.target) && parentNode(record.target)) || record.target;
    if (!activity.isActing) idle.add(subject);
    if (isTicker(subject)) continue;
    activity.changes++;
    if (isContent) activity.contentChanges++;
  }
  for (const subject of idle) idleChanges.set(subject, (idleChanges.get(subject) ?? 0) + 1);
  for (const wake of waiters) wake();
}

export function noteFieldChange(field: EventTarget | undefined): void {
  if (!observer || !isElement(field)) return;
  activity.changes++;
  touch(field);
}

/** Starts watching if need be, and takes in what has not been delivered yet. */
export function watch(): void {
  if (observer) {
    const records = observer.takeRecords();
    if (records.length > 0) note(records);
    return;
  }
  const started = (observer = new MutationObserver(note));
  const options = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
  started.observe(document, options);
  forEveryRoot((root) => started.observe(root, options));
  activity.watchingSince = performance.now();
}

/** The nodes that were added, rewritten or revealed since `clearTouched`. */
export function touchedNodes(): Set<Node> {
  watch();
  return new Set([...touched].filter(isLive));
}

export function clearTouched(): void {
  watch();
  touched.clear();
  reclassed.clear();
  activity.isActing = false;
}

export function lastRestyled(element: Element): number {
  return restyledAt.get(element) ?? -Infinity;
}

/** Returns the function that stops listening. */
export function onMutation(wake: () => void): () => void {
  waiters.add(wake);
  return () => waiters.delete(wake);
}
