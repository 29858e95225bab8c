/** An input method's text cannot be cancelled, but with no caret it has nowhere to go. */

import { activeElement } from "./tree";
import { startTimer } from "./timing";

let restore: (() => void) | undefined;

/** Until the current task is over. The focus stays, so the page hears no blur or change. */
export function withdrawCaret(): void {
  const [selection, field] = [getSelection(), activeElement()];
  if (restore || !selection) return;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const { selectionStart: start, selectionEnd: end } = field;
    // Fields such as email have no range to set.
    restore = () => (start === null ? field.focus() : field.setSelectionRange(start, end));
  } else {
    const range = selection.rangeCount > 0 ? selection.getRangeAt(0) : undefined;
    restore = () => range && selection.addRange(range);
  }
  selection.removeAllRanges();
  startTimer(restoreCaret, 0);
}

export function restoreCaret(): void {
  restore?.();
  restore = undefined;
}
