/** Clicks and drags. */

import type { Facts, Point } from "../api";
import { anyRole } from "../bindings";
import { isLive, isPageRoot, matches } from "../dom";
import { editorsIn } from "../editors";
import { landingOf } from "../guard";
import { elementAt } from "../hit";
import { forget } from "../memo";
import { isOverlay } from "../overlay";
import { declaredRole, isChecked, isReadOnly } from "../roles";
import { controlRound } from "../targets";
import { startTimer } from "../timing";
import { activeElement, climb, isWithin } from "../tree";
import {
  type Act,
  type Gesture,
  describe,
  isDescribed,
  modifiersOf,
  revise,
  start,
} from "./gestures";
import { openersOf } from "./hover";
import { noteSigningIn } from "./signing-in";
import { endRound, endTyping, isTypingIn, takesTyping } from "./typing";

const DRAG_DISTANCE = 8;
const BUTTONS = ["single", "middle", "right"] as const;
const POPUPS = "[role=listbox],[role=menu],[role=combobox],[role=grid]";
const CHOICE = /^(option|checkbox|radio|switch|combobox|menuitem(checkbox|radio))$/;

interface Press {
  gesture: Gesture;
  element: Element;
  facts: Facts[];
  at: Point;
}

let press: Press | undefined;
let latest: Press | undefined;
let waiting: (() => void) | undefined;
/** The latest control that may have opened a list. */
let opener: Element | undefined;

export const pointOf = (event: MouseEvent): Point => ({ x: event.clientX, y: event.clientY });

/** The control that a click there acts on. */
export function actorAt(hit: Element): Element | null {
  const label = climb(hit, (at) => at instanceof HTMLLabelElement || declaredRole(at) !== null);
  if (label instanceof HTMLLabelElement && label.control) return label.control;
  const editors = editorsIn(document);
  const editor = editors.size > 0 ? climb(hit, (at) => editors.has(at)) : null;
  return (editor && editors.get(editor)) ?? controlRound(hit);
}

function isOnScrollbar(hit: Element, { offsetX, offsetY }: MouseEvent): boolean {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = hit;
  return (
    (scrollHeight > clientHeight && clientWidth > 0 && offsetX >= clientWidth) ||
    (scrollWidth > clientWidth && clientHeight > 0 && offsetY >= clientHeight)
  );
}

/** What a click, or the key for one, does to the control. A box is set, whichever way it starts out. */
export function activate(control: Element, click: Act, how: Partial<Gesture> = {}): Gesture {
  const targets = describe(control);
  const place = targets[0]?.whereabouts;
  const isPlain = JSON.stringify(click) === JSON.stringify(SINGLE);
  const isBox = isPlain && /^(checkbox|switch)$/.test(place?.role ?? "");
  const isField = takesTyping(control) && !isReadOnly(control);
  if (!isField && !CHOICE.test(place?.role ?? "") && !place?.list) endRound();
  if (!place?.list && place?.role !== "option") opener = control;
  const text = String(!isChecked(control));
  const act: Act = isBox ? { edit: { how: "set", text, enter: false } } : click;
  return start(act, targets, { isSure: !isField, ...how });
}

export const SINGLE: Act = { click: { kind: "single", modifiers: [] } };

/** A click on nothing closes a list or leaves a field, as a key would wherever the page's text stands. */
function keyInPlaceOf(hit: Element, typedIn: Element | null): [string, Element | null] | undefined {
  const isOpen = (at: Element): boolean => matches(at, "[aria-expanded=true]") && isLive(at);
  const list = [opener ?? null, activeElement()].map((at) => climb(at, isOpen)).find(Boolean);
  if (list && !isWithin(hit, list)) return ["Escape", list];
  if (typedIn) return ["Tab", typedIn];
  return /^(group|document)$/.test(anyRole(hit))
    ? ["Escape", opener?.isConnected ? opener : null]
    : undefined;
}

function onPlainPress(hit: Element, click: Act, typedIn: Element | null): Gesture {
  const [key, target = hit] = keyInPlaceOf(hit, typedIn) ?? [];
  const act = key ? { press: { key, times: 1 } } : click;
  return start(act, target ? describe(target) : [], { isOver: false, isSure: false });
}

function takePress(event: PointerEvent, hit: Element, typedIn: Element | null): void {
  const control = actorAt(hit);
  const kind = BUTTONS[event.button];
  if (!kind || noteSigningIn(control ?? hit)) return;
  // The browser draws these itself, and what is chosen in them comes as a value.
  if (control && matches(control, "select,input:is([type=range],[type=color])")) return;
  const click: Act = { click: { kind, modifiers: modifiersOf(event) } };
  const element = control ?? hit;
  const facts = describe(element);
  let gesture: Gesture;
  if (hit instanceof HTMLCanvasElement && (!control || !declaredRole(control))) {
    gesture = start({ other: { what: "Click or draw on a canvas" } }, [], { isOver: false });
  } else if (control) {
    for (const handle of openersOf(control)) start("hover", describe(handle));
    gesture = activate(control, click, { isOver: false });
  } else gesture = onPlainPress(hit, click, typedIn);
  press = { gesture, element, facts, at: pointOf(event) };
  // The browser's own menu opens, and no release follows.
  if (kind === "right") revise(gesture, { isSure: false, isOver: true });
}

export function onPointerDown(event: PointerEvent): void {
  const hit = landingOf(event);
  press = undefined;
  if (!hit || isOverlay(hit) || isOnScrollbar(hit, event)) return;
  const control = actorAt(hit);
  if (control && isTypingIn(control)) return;
  const focused = activeElement();
  const typedIn = focused && isTypingIn(focused) ? focused : null;
  endTyping();
  // These act only when the button comes up, so describing them need not hold up its going down.
  const canWait =
    control &&
    matches(control, "button,input,textarea,a[href]") &&
    !climb(control, (at) => matches(at, POPUPS));
  if (!canWait || isDescribed(control)) return takePress(event, hit, typedIn);
  waiting = () => takePress(event, hit, typedIn);
  startTimer(catchUp, 0);
}

/** Takes the press that was put off, if there is one. */
export function catchUp(): void {
  const take = waiting;
  waiting = undefined;
  if (take) forget();
  take?.();
}

const isClick = ({ act }: Gesture): boolean =>
  typeof act === "object" && act !== null && "click" in act;

/** Only this event counts the clicks of a double click, whose first has been told by then. */
export function onMouseDown({ detail }: MouseEvent): void {
  const isRepeat = press && latest?.element === press.element && detail > 1;
  if (!press || !latest || !isRepeat || !isClick(press.gesture)) return;
  // Pressing a button twice in a hurry is two clicks.
  if (matches(press.element, "button,input,a,[role=button]")) return;
  revise(press.gesture, { act: null });
  const kind = detail === 2 ? "double" : "triple";
  revise(latest.gesture, { act: { click: { kind, modifiers: [] } }, isOver: false });
  press = latest;
}

function endDrag({ gesture, element, facts }: Press, at: Point): void {
  const hit = elementAt(at, element);
  const onto = hit && (climb(hit, (up) => declaredRole(up) !== null) ?? actorAt(hit) ?? hit);
  const isSlider = declaredRole(element) === "slider";
  if (!onto || isSlider || isPageRoot(onto)) {
    const what = `Drag ${facts[0]?.name ? `“${facts[0].name}”` : "something"} to a point`;
    return revise(gesture, { act: { other: { what } }, isOver: true });
  }
  endRound();
  revise(gesture, { act: "drag", targets: [...facts, ...describe(onto)], isOver: true });
}

export function onPointerUp(event: MouseEvent): void {
  const ended = press;
  press = undefined;
  if (!ended) return;
  latest = ended;
  const { gesture, element, at } = ended;
  const hasMoved = Math.hypot(event.clientX - at.x, event.clientY - at.y) > DRAG_DISTANCE;
  const isOther = typeof gesture.act === "object" && gesture.act && "other" in gesture.act;
  if (!hasMoved || isOther || !isLive(element)) return revise(gesture, { isOver: true });
  const isOnItself = isWithin(landingOf(event), element);
  const selects = event.type !== "drop" && (takesTyping(element) || String(getSelection()) !== "");
  if (isOnItself && matches(element, "a,button,input,[role=button]") && !takesTyping(element))
    revise(gesture, { isOver: true });
  else if (selects) revise(gesture, { act: null, isOver: true });
  else endDrag(ended, pointOf(event));
}

/** The browser's own drag ended over nothing that takes it, or a finger scrolled. */
export function onAbandoned(event: Event): void {
  const isDragStarting = event instanceof PointerEvent && event.pointerType === "mouse";
  if (!press || isDragStarting) return;
  revise(press.gesture, { act: null, isOver: true });
  press = undefined;
}
