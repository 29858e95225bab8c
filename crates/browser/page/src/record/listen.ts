/** Hands the user's input to the part that records it. Events that a script made are never heard. */

import { isElement, matches } from "../dom";
import { landingOf } from "../guard";
import { recordingState, swallow } from "../lock";
import { forget } from "../memo";
import { shownNameOf } from "../guess";
import { badgePartAt, moveBadge } from "../overlay";
import { valueOf } from "../states";
import { startTimer } from "../timing";
import { activeElement } from "../tree";
import { onFilesDropped } from "./files";
import { describe, isRecorded, send, start } from "./gestures";
import { notePointerOver, openersOf } from "./hover";
import { keepList, keepValue, outlineAt } from "./keeping";
import { forgetKey, onKeyDown } from "./keys";
import * as pointer from "./pointer";
import { isSecret, noteSigningIn, tellOfSecret } from "./signing-in";
import { beginTyping, endTyping, forgetTyping, isTypingIn, noteTyped, takesTyping } from "./typing";

/** A pointer that stays this long is about to click. */
const REST_MS = 30;
const PRESSES = "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu";
const OTHERS = "pointerover pointercancel dragend drop keydown beforeinput input focusin focusout";

/** The press is Reins's own, on the badge or on something to keep, and the page hears none of it. */
let isOwnPress = false;
let restTimer = 0;
let lastKey = "";
/** What the user's last press or key went to. A script can cause `input` events that pass for real. */
let touched: { element: Element; value: string } | undefined;

function prepareSoon(find: () => Element | null): void {
  clearTimeout(restTimer);
  restTimer = startTimer(() => {
    forget();
    const element = find();
    if (element?.isConnected && !isTypingIn(element)) describe(element, ...openersOf(element));
  }, REST_MS);
}

function touch(element: Element | null): void {
  const hasPicker = element && matches(element, "select,input");
  touched = hasPicker ? { element, value: valueOf(element) } : undefined;
}

/** Returns whether the press is not the page's. */
function onOwnPress(event: MouseEvent): boolean {
  const state = recordingState();
  const isKeeping = state === "keepingValue" || state === "keepingList";
  const part = event.type.startsWith("pointer") ? badgePartAt(pointer.pointOf(event)) : undefined;
  if (event.type === "pointerdown") isOwnPress = isKeeping || part !== undefined;
  if (!isOwnPress) return false;
  if (event.type === "pointerdown") endTyping();
  // The press must still be able to select a part of a line.
  const selects = state === "keepingValue" && !part && /down$/.test(event.type);
  if (selects && !badgePartAt(pointer.pointOf(event))) event.stopImmediatePropagation();
  else swallow(event);
  if (event.type !== "pointerup") return true;
  if (part === "words") moveBadge();
  else if (part) send({ command: part });
  else if (state === "keepingValue") keepValue(event);
  else if (state === "keepingList") keepList(event);
  return true;
}

function onBeforeInput(field: Element, { inputType }: InputEvent): void {
  if (inputType.startsWith("format")) {
    start({ other: { what: `Format text in “${shownNameOf(field, "textbox")}”` } }, []);
  } else if (!(inputType === "insertLineBreak" && matches(field, "input"))) beginTyping(field);
}

function onInput(field: Element, event: Event): void {
  const isPicked = !(event instanceof InputEvent);
  if (matches(field, "[type=radio]")) {
    // An arrow key chooses the next one.
    const group = touched?.element as HTMLInputElement | undefined;
    const isArrowed = lastKey.startsWith("Arrow") && group?.name === field.getAttribute("name");
    lastKey = "";
    if (isArrowed) pointer.activate(field, pointer.SINGLE);
  } else if (takesTyping(field)) {
    if (isPicked && touched?.element === field) beginTyping(field, touched.value);
    noteTyped(field);
  }
}

function record(event: Event): void {
  if (!/^(mousedown|focus)/.test(event.type)) pointer.catchUp();
  const hit = event instanceof MouseEvent ? landingOf(event) : null;
  const focused = activeElement();
  const [target] = event.composedPath();
  if (event instanceof PointerEvent && event.type === "pointerdown") {
    clearTimeout(restTimer);
    lastKey = "";
    forgetKey();
    touch(hit && pointer.actorAt(hit));
    pointer.onPointerDown(event);
  } else if (event instanceof KeyboardEvent) {
    lastKey = event.key;
    if (touched?.element !== focused) touch(focused);
    onKeyDown(event);
  } else if (event instanceof DragEvent && event.type === "drop") {
    if (!onFilesDropped(event)) pointer.onPointerUp(event);
  } else if (event.type === "pointerover" && hit) {
    notePointerOver(pointer.actorAt(hit) ?? hit);
    prepareSoon(() => pointer.actorAt(hit) ?? hit);
  } else if (event.type === "mousedown") pointer.onMouseDown(event as MouseEvent);
  else if (event.type === "pointerup") {
    pointer.onPointerUp(event as MouseEvent);
    if (focused && takesTyping(focused)) prepareSoon(activeElement);
  } else if (/^(pointercancel|dragend)$/.test(event.type)) pointer.onAbandoned(event);
  else if (event.type === "focusin" && lastKey === "Tab") prepareSoon(activeElement);
  else if (event.type === "focusout" && !document.hasFocus()) endTyping();
  else if (event.type === "beforeinput" && focused) onBeforeInput(focused, event as InputEvent);
  else if (event.type === "input" && isElement(target))
    onInput(takesTyping(target) || matches(target, "input") ? target : (focused ?? target), event);
}

/** Nothing is a step, but a password must still be masked, and a sign-in's address left out. */
function onPaused(event: Event): void {
  forgetTyping();
  const field = event.type === "input" ? activeElement() : null;
  if (field && !noteSigningIn(field) && isSecret(field)) tellOfSecret(field);
}

function onEvent(event: Event): void {
  const state = recordingState();
  if (!state || !event.isTrusted) return;
  forget();
  if (event instanceof KeyboardEvent) isOwnPress = false;
  if (event instanceof MouseEvent && PRESSES.includes(event.type) && onOwnPress(event)) return;
  if (state === "recording" || state === "signingIn") record(event);
  else if (state === "paused") onPaused(event);
  else if (event.type === "pointerover") outlineAt(event as MouseEvent, state === "keepingList");
  else if (event instanceof KeyboardEvent) {
    swallow(event);
    if (event.key === "Escape") send({ command: "resume" });
  }
  forget();
}

function onNavigate({ navigationType, userInitiated }: NavigateEvent): void {
  if (/traverse|reload/.test(navigationType) && !userInitiated) send("scripted");
}

/** Safe to repeat, which is needed because `document.open()` drops every listener. */
export function listenForSteps(): void {
  if (!isRecorded()) return;
  for (const type of `${PRESSES} ${OTHERS}`.split(" ")) addEventListener(type, onEvent, true);
  navigation.addEventListener("navigate", onNavigate);
}
