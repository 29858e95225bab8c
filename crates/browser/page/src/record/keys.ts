/** Keys that do something else than write. */

import { isEditable, isPageRoot, matches, pageRoot } from "../dom";
import { isCodeEditor } from "../editors";
import { forget } from "../memo";
import { declaredRole, isReadOnly } from "../roles";
import { startTimer } from "../timing";
import { activeElement } from "../tree";
import { type Gesture, describe, latestGesture, modifiersOf, revise, start } from "./gestures";
import { SINGLE, activate } from "./pointer";
import { noteSigningIn } from "./signing-in";
import {
  beginTyping,
  endRound,
  endTyping,
  endWithEnter,
  isEmptied,
  takesTyping,
  typedIn,
} from "./typing";

const MODIFIER = /^(Control|Alt|AltGraph|Meta|Shift|CapsLock|Dead|Process|Unidentified|Compose)$/;
const MOVES_CARET = /^(Arrow|Home$|End$|Page|Insert$)/;
/** The browser's own, which reach the page first. */
const BROWSERS =
  /^(F\d+|(Control|Meta)\+(Shift\+)?([acdfghjlnprtuw\d=+-]|Tab)|Alt\+(Arrow\w+|Tab))$/i;
const TAKEN_MS = 60;
const MOST_REPEATS = 20;

let latest: { gesture: Gesture; key: string; times: number; element: Element } | undefined;

export function forgetKey(): void {
  latest = undefined;
}

function chordOf(event: KeyboardEvent): string {
  const isLetter = [...event.key].length === 1;
  const held = modifiersOf(event);
  // Shift is already in the character.
  const keys = isLetter && held.length === 1 ? held.filter((key) => key !== "Shift") : held;
  return [...keys, event.key === " " ? "Space" : event.key].join("+");
}

function press(element: Element, key: string, isSure: boolean): void {
  if (latest?.key === key && latest.element === element && latest.times < MOST_REPEATS) {
    return revise(latest.gesture, { act: { press: { key, times: ++latest.times } } });
  }
  const targets = isPageRoot(element) && !isEditable(element) ? [] : describe(element);
  const gesture = start({ press: { key, times: 1 } }, targets, { isSure });
  latest = key === "Enter" ? undefined : { gesture, key, times: 1, element };
}

/** A page may take a key for itself, to send a message, to make a tag or to begin another block. */
function watchForTaking(field: Element, event: KeyboardEvent): void {
  if (!typedIn(field, event.key) || !/^(Enter|[,; ])$/.test(event.key)) return;
  const before = latestGesture();
  const check = (): void => {
    forget();
    if (!isEmptied(field) && (activeElement() === field || latestGesture() !== before)) return;
    if (event.key === "Enter") endWithEnter(field);
    else if (event.defaultPrevented) {
      endTyping();
      press(field, chordOf(event), true);
    }
  };
  startTimer(check, event.key === "Enter" ? TAKEN_MS : 0);
}

function onKeyInField(field: Element, event: KeyboardEvent, chord: string): void {
  const { key } = event;
  const isLine = matches(field, "input") && !isCodeEditor(field);
  const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (matches(field, "select") && key !== "Tab") return;
  if (key === "Enter" && isLine) {
    if (!noteSigningIn(field) && !(chord === "Enter" && endWithEnter(field)))
      press(field, chord, true);
  } else if (/^Arrow(Up|Down)$/.test(key) && isLine) {
    if (matches(field, "[type=number],[type*=date],[type=time],[type=range]")) return;
    endTyping();
    if (!noteSigningIn(field)) press(field, chord, true);
  } else if (isCommand && /^(Enter|s)$/.test(key)) {
    endTyping();
    endRound();
    press(field, chord, true);
  } else if (key === "Escape" || (key === "Tab" && !isCodeEditor(field))) {
    endTyping();
    if (!noteSigningIn(field)) press(field, chord, false);
  } else if (!MOVES_CARET.test(key) && (!isCommand || /^([vxyz]|Backspace|Delete)$/i.test(key))) {
    forgetKey();
    watchForTaking(field, event);
    // A plain field says by itself when it is about to change.
    if (!matches(field, "input,textarea") || isCodeEditor(field)) {
      if (key !== "Enter" || isCodeEditor(field)) beginTyping(field);
    }
  }
}

export function onKeyDown(event: KeyboardEvent): void {
  const element = activeElement() ?? pageRoot();
  if (!element || event.isComposing || MODIFIER.test(event.key)) return;
  const chord = chordOf(event);
  if (takesTyping(element) && !isReadOnly(element)) return onKeyInField(element, event, chord);
  if (BROWSERS.test(chord) || event.key === "Tab" || noteSigningIn(element)) return;
  endTyping();
  const role = declaredRole(element) ?? "";
  const isOnRadio = matches(element, "input[type=radio]");
  if (isOnRadio && event.key.startsWith("Arrow")) return;
  const clicks =
    chord === "Enter"
      ? /^(button|link)$/
      : chord === "Space"
        ? /^(button|checkbox|switch|radio)$/
        : null;
  if (clicks?.test(role)) {
    forgetKey();
    if (!event.repeat) activate(element, SINGLE);
  } else {
    if (event.key === "Enter") endRound();
    press(element, chord, role !== "" && event.key !== "Escape");
  }
}
