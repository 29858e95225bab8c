/** Makes one step of all that is typed into a field, however it is corrected. */

import { isEditable, isLive, matches } from "../dom";
import { copyCode, isCodeEditor } from "../editors";
import { hasFocus } from "../focus";
import { shownNameOf } from "../guess";
import { forget } from "../memo";
import { TEXT_FIELDS } from "../roles";
import { MASK } from "../scrub";
import { valueOf } from "../states";
import { startTimer } from "../timing";
import { type Act, type Edit, type Gesture, describe, revise, start } from "./gestures";
import { isSecret, mayBeCode, noteSigningIn, tellOfSecret } from "./signing-in";

/** An editor draws a key a moment later, and often with no `input` event. */
const DRAWN_MS = 40;

interface Typing {
  field: Element;
  gesture?: Gesture;
  /** What it held before, unless the user has taken most of that away. */
  kept: string;
  /** What it held after the latest key. */
  text: string;
  /** The page has moved earlier text out of it, as a field for tags does. */
  continues: boolean;
  round: number;
  isDue: boolean;
  isMasked: boolean;
  /** The latest key was Enter, which may have sent the text and emptied the field. */
  isEntered?: boolean;
}

const typings = new WeakMap<Element, Typing>();
const marked = new WeakSet<Element>();
let current: Typing | undefined;
/** Rises with each step that may have used what was typed, after which typing is a new step. */
let round = 0;

export const takesTyping = (element: Element): boolean =>
  matches(element, `${TEXT_FIELDS},select`) || isEditable(element) || isCodeEditor(element);

const isPlain = (field: Element): boolean =>
  matches(field, "input,textarea,select") && !isCodeEditor(field);

function textOf(field: Element): string {
  const isBox = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  return isBox && isPlain(field)
    ? field.value
    : valueOf(field)
        .replaceAll("\u00a0", " ")
        .replaceAll(/[\ufeff\u200b]/g, "");
}

function hasSelection(field: Element): boolean {
  const { selectionStart, selectionEnd } = field as Partial<HTMLInputElement>;
  return selectionStart == null ? String(getSelection()) !== "" : selectionStart !== selectionEnd;
}

/** What the user added is theirs, but what the field held belongs to the record that was open. */
function editOf({ field, kept, text, continues }: Typing): { how: Edit; text: string } {
  if (field instanceof HTMLSelectElement) return { how: "choose", text };
  const hasLines = !matches(field, "input");
  if (kept !== "" && text.length > kept.length) {
    const [after, before] = [text.slice(kept.length), text.slice(0, -kept.length)];
    if (text.startsWith(kept) && (hasLines || /^[\s,;]/.test(after) || /\s$/.test(kept)))
      return { how: "append", text: after };
    if (text.endsWith(kept) && (hasLines || /[\s,;:]$/.test(before)))
      return { how: "prepend", text: before };
  }
  return { how: continues ? "append" : text === "" ? "clear" : "replace", text };
}

function tell(typing: Typing, enter = false): void {
  const isAsItWas = typing.kept !== "" && typing.text === typing.kept && !enter;
  let act: Act | null = isAsItWas ? null : { edit: { ...editOf(typing), enter } };
  if (act && typing.isMasked) {
    tellOfSecret(typing.field);
    act = { edit: { how: "replace", text: MASK, enter } };
  }
  if (typing.gesture) revise(typing.gesture, { act, isOver: enter });
}

function read(typing: Typing, text = textOf(typing.field)): void {
  if (text === "" && typing.isEntered) return;
  const isSame = text === typing.text && !isPlain(typing.field);
  [typing.text, typing.isDue] = [text, false];
  if (text.length <= typing.kept.length / 2) typing.kept = "";
  if (!isSame) tell(typing);
}

function markSecret(field: Element): void {
  tellOfSecret(field);
  if (marked.has(field)) return;
  marked.add(field);
  const what = `Enter a password or a code in “${shownNameOf(field, "textbox")}”`;
  start({ other: { what } }, []);
}

/** Before the user's input changes the field. `before` is given where that is already past. */
export function beginTyping(field: Element, before?: string): void {
  if (current?.field !== field) endTyping();
  if (!current && noteSigningIn(field)) return;
  if (isSecret(field)) return markSecret(field);
  if (!current) {
    const text = before ?? textOf(field);
    const earlier = typings.get(field);
    const isSameRound = earlier?.round === round;
    const continues = isSameRound && earlier.text !== "" && text === "";
    const isWhole = before !== undefined || isCodeEditor(field) || hasSelection(field);
    const kept = isWhole ? "" : text;
    const fresh = { field, kept, text, continues, round, isDue: false, isMasked: mayBeCode(field) };
    // If the page has changed the field since, a run must type after whatever changed it.
    current = isSameRound && earlier.text === text ? earlier : fresh;
    typings.set(field, current);
    current.gesture ??= start(null, describe(field), { isOver: false });
  }
  const typing = current;
  if (isPlain(field) || typing.isDue) return;
  typing.isDue = true;
  startTimer(() => {
    forget();
    if (typing.isDue && isLive(field)) read(typing);
  }, DRAWN_MS);
}

/** After it has. The page's own listeners may still reshape the text, as a mask does. */
export function noteTyped(field: Element): void {
  if (isSecret(field)) return tellOfSecret(field);
  if (current?.field === field && isPlain(field)) read(current);
}

/** What the field holds before that key, if it is being typed in. */
export function typedIn(field: Element, nextKey: string): string | undefined {
  if (current?.field !== field) return undefined;
  if (current.isDue && /^(Enter|[,; ])$/.test(nextKey)) read(current);
  current.isEntered = nextKey === "Enter";
  return current.text;
}

/** While the field still has the focus. */
export function endTyping(): void {
  const typing = current;
  current = undefined;
  if (!typing || !isLive(typing.field)) return;
  const { field } = typing;
  if (isCodeEditor(field) && hasFocus(field)) read(typing, copyCode(field));
  else if (typing.isDue) read(typing);
}

export const isTypingIn = (field: Element): boolean => current?.field === field;

export const isEmptied = (field: Element): boolean => !isLive(field) || textOf(field) === "";

/** Returns false if nothing was being typed there, so that the key is a step of its own. */
export function endWithEnter(field: Element): boolean {
  const typing = current?.field === field ? current : undefined;
  current = undefined;
  endRound();
  if (typing) tell(typing, true);
  if (typing) typing.isDue = false;
  return typing !== undefined;
}

export function endRound(): void {
  round++;
}

/** What the user changed while the recording was paused is no part of an earlier step. */
export function forgetTyping(): void {
  current = undefined;
  endRound();
}
