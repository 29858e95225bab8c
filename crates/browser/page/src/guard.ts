/** Checks each real event at the last moment, and stops those that would reach the wrong thing. */

import type { Delivery, Point, Refusal } from "./api";
import { type Target, staleRefusal, stillHolds } from "./bindings";
import { attr, isElement, isLive, isPageRoot, tagOf } from "./dom";
import { coveredRefusal, elementAt, reaches } from "./hit";
import { forget } from "./memo";
import { noteFieldChange } from "./mutations";
import { PASSWORD_REFUSAL, isPassword, rememberPassword } from "./passwords";
import { declaredRole } from "./roles";
import { endOwnEdit, startOwnEdit } from "./row-text";
import { noteScroll } from "./scroll";
import { activeElement, climb, isWithin, parentOf, shadowOf } from "./tree";
import { type Box, boxOf } from "./geometry";
import { iconNameOf, isIcon } from "./icons";
import { beginInput } from "./own-doing";
import { isGrave } from "./rows";

const LIFETIME_MS = 10_000;
const DRAG_DISTANCE = 4;
const POINTER_EVENTS =
  "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu";
const KEY_EVENTS = "keydown keypress keyup beforeinput paste";

export const FOCUS_MOVED: Refusal = {
  refused: "unsuitable",
  cause: "The page moved the focus elsewhere before the keys arrived.",
  advice: "Read it again.",
};

interface Watch extends Delivery {
  target: Target;
  input: "pointer" | "keys";
  expires: number;
  /** What had the focus when the guard was armed. */
  focused: Element | null;
  /** Where the target stood then. */
  box: Box;
  parent: Element | null;
  pressedAt?: Point;
  hasClicked: boolean;
  typedIn: Set<Element>;
}

let armed: Watch | undefined;
let deliveries = 0;

/** How many gestures have reached their target so far. */
export const deliveryCount = (): number => deliveries;

export const isArmedForKeys = (): boolean => armed?.input === "keys";

function activeWatch(event: Event, input: Watch["input"]): Watch | undefined {
  if (!armed || !event.isTrusted) return undefined;
  if (performance.now() > armed.expires) disarm();
  forget();
  return armed?.input === input ? armed : undefined;
}

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function conclude(watch: Watch, event: Event, refusal: Refusal | undefined): void {
  watch.blocked ??= refusal;
  if (watch.blocked) stop(event);
  else if (!watch.delivered) {
    watch.delivered = true;
    deliveries++;
  }
  forget();
}

/** From outside, an event in a closed shadow root seems to land on its host. */
export function landingOf(event: MouseEvent): Element | null {
  const [first] = event.composedPath();
  if (!isElement(first)) return null;
  return shadowOf(first) ? elementAt({ x: event.clientX, y: event.clientY }) : first;
}

function isReplacement(hit: Element | null, element: Element): boolean {
  const isAlike = (at: Element): boolean =>
    tagOf(at) === tagOf(element) &&
    declaredRole(at) === declaredRole(element) &&
    attr(at, "class") === attr(element, "class");
  const other = climb(hit, isAlike);
  return other !== null && !isWithin(element, other) && !isWithin(other, element);
}

/** The page has put another element in place of an icon. */
const isSwapped = ({ element, binding }: Target): boolean =>
  !isLive(element) && binding.pieces.length === 0;

/** An icon that shows a second picture in its own place while the pointer is over it. */
function isHoverImage(hit: Element | null, { target, box, parent }: Watch): boolean {
  if (!hit || target.binding.declared || target.binding.name || parentOf(hit) !== parent)
    return false;
  const now = boxOf(hit);
  const isInPlace = (["left", "top", "right", "bottom"] as const).every(
    (side) => Math.abs(now[side] - box[side]) <= 2,
  );
  return (
    isInPlace &&
    isIcon(hit) &&
    !declaredRole(hit) &&
    (isGrave(target.binding.guess) || !isGrave(iconNameOf(hit)))
  );
}

function judgePointer(watch: Watch, event: MouseEvent): Refusal | undefined {
  const { target } = watch;
  const hit = landingOf(event);
  const isOnTarget =
    reaches(hit, target.element, !target.binding.declared && watch.delivered) ||
    isHoverImage(hit, watch);
  if (event.type === "pointerdown" || !watch.delivered) {
    watch.pressedAt = { x: event.clientX, y: event.clientY };
    watch.hasClicked = false;
    if (!stillHolds(target, watch.delivered) && !(isSwapped(target) && isHoverImage(hit, watch)))
      return staleRefusal(target.binding);
    const isAimedAtArea = !target.binding.declared && target.binding.role !== "clickable";
    const lands = isOnTarget || (isAimedAtArea && isWithin(hit, target.element));
    return lands ? undefined : coveredRefusal(hit, target.element);
  }
  // What follows a click is its own doing, such as the click that a label forwards.
  if (watch.hasClicked) return undefined;
  const { x, y } = watch.pressedAt ?? event;
  if (Math.hypot(event.clientX - x, event.clientY - y) > DRAG_DISTANCE) return undefined;
  watch.hasClicked = event.type === "click";
  if (isOnTarget)
    return stillHolds(target, true) || isSwapped(target) ? undefined : staleRefusal(target.binding);
  // The press may have opened a menu here or removed the target, but must not end on its twin.
  return isReplacement(hit, target.element) ? staleRefusal(target.binding) : undefined;
}

/** A page that saw the press but not the release would go on dragging. This one hits no element. */
function letGo({ clientX, clientY }: MouseEvent): void {
  const init = { bubbles: true, clientX, clientY };
  document.dispatchEvent(new PointerEvent("pointerup", init));
  document.dispatchEvent(new MouseEvent("mouseup", init));
}

function onPointer(event: Event): void {
  const watch = activeWatch(event, "pointer");
  if (!watch || !(event instanceof MouseEvent)) return;
  conclude(watch, event, watch.blocked ?? judgePointer(watch, event));
  if (watch.blocked && watch.delivered && event.type === "pointerup") letGo(event);
}

function producesText(event: Event): boolean {
  if (!(event instanceof KeyboardEvent)) return true;
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey;
  // Copying or cutting would carry the password elsewhere.
  if (isShortcut) return /^[cvx]$/i.test(event.key);
  return [...event.key].length === 1;
}

function judgeKey(watch: Watch, event: Event): Refusal | undefined {
  const focused = activeElement();
  const isSubmit = event instanceof InputEvent && event.inputType === "insertLineBreak";
  if (
    focused &&
    isPassword(focused) &&
    producesText(event) &&
    !isSubmit &&
    event.type !== "keyup"
  ) {
    return PASSWORD_REFUSAL;
  }
  const { element, binding } = watch.target;
  if (!watch.delivered) {
    const holds = isPageRoot(element) || (isLive(element) && stillHolds(watch.target, true));
    if (!holds) return staleRefusal(binding);
    if (focused !== watch.focused) return FOCUS_MOVED;
  }
  if (focused && !watch.typedIn.has(focused)) {
    watch.typedIn.add(focused);
    startOwnEdit(focused);
  }
  return undefined;
}

function onKey(event: Event): void {
  const watch = activeWatch(event, "keys");
  if (!watch) return;
  // Long typing must not outlast its guard.
  if (!watch.blocked) watch.expires = performance.now() + LIFETIME_MS;
  conclude(watch, event, watch.blocked ?? judgeKey(watch, event));
}

function onInput(event: Event): void {
  const [field] = event.composedPath();
  // The user may press "show password" before anything has been read.
  if (field instanceof HTMLInputElement && field.type === "password") rememberPassword(field);
  noteFieldChange(field);
}

/** A popover opens with no change to the document. */
const onToggle = (event: Event): void => noteFieldChange(event.composedPath()[0]);

/** Safe to repeat, which is needed because `document.open()` drops every listener. */
export function listen(): void {
  for (const type of POINTER_EVENTS.split(" ")) addEventListener(type, onPointer, true);
  for (const type of KEY_EVENTS.split(" ")) addEventListener(type, onKey, true);
  addEventListener("input", onInput, true);
  addEventListener("scroll", noteScroll, true);
  addEventListener("beforetoggle", onToggle, true);
}

export function arm(target: Target, input: Watch["input"], isEdit = false): void {
  disarm();
  listen();
  beginInput(target.element, input === "pointer" ? "press" : isEdit ? "edit" : "key");
  const expires = performance.now() + LIFETIME_MS;
  const focused = activeElement();
  armed = {
    target,
    input,
    expires,
    focused,
    box: boxOf(target.element),
    parent: parentOf(target.element),
    delivered: false,
    hasClicked: false,
    typedIn: new Set(),
  };
}

export function disarm(): Delivery {
  if (!armed) return { delivered: false };
  const { delivered, blocked, typedIn } = armed;
  armed = undefined;
  typedIn.forEach(endOwnEdit);
  return blocked ? { delivered, blocked } : { delivered };
}
