/** Keeps a person's input from the page while the driver has it, and lets the driver's through. */

import type { Hold, RecordingState } from "./api";
import { restoreCaret, withdrawCaret } from "./caret";
import { isArmedForKeys } from "./guard";
import { drawOverlay, isOnResumeButton, removeOverlay } from "./overlay";
import { startTimer } from "./timing";
import { isExpectingFiles } from "./drops";

/** The driver adds this to our world in a visible tab. */
declare const reinsSignal: (signal: string) => void;

/** The driver dates its input an hour ahead. A person's is never in the future. */
const MARK_MS = 30 * 60_000;
/** These listeners outlive the connection, so a hold lapses unless the driver renews it. */
const LEASE_MS = 2000;
const RENEWAL_GRACE_MS = 700;
const UNTOLD_LEASE_MS = 1000;
/** The browser holds back the driver's messages while the next page is on its way. */
const LEAVING_LEASE_MS = 15_000;
const EDIT_GRACE_MS = 200;

const SWALLOWED = `keydown keypress keyup pointerdown pointerup pointermove pointerover pointerout
  pointerenter pointerleave mousedown mouseup mousemove mouseover mouseout mouseenter mouseleave
  click auxclick dblclick contextmenu beforeinput paste cut dragenter dragover drop
  compositionstart compositionupdate compositionend`;
/** Listening to these slows scrolling down, so it lasts only as long as the lock. */
const GESTURES = "wheel touchstart touchmove touchend";
const OPTIONS = { capture: true, passive: false };

let stance: Hold["stance"] = "free";
let recording: Extract<Hold, { stance: "recording" }> | undefined;

/** Undefined unless the tab is being recorded. */
export const recordingState = (): RecordingState | undefined => recording?.state;
/** A password has just been given. */
export const expectsCode = (): boolean => recording?.expectsCode === true;

/** Whether Reins has the tab. One with no window is never anyone else's. */
export const isDriven = (): boolean => stance === "driving" || !("reinsSignal" in globalThis);

let timer = 0;
let mayExtend = false;
let lastMarked = -Infinity;
let lastWasDrivers = false;

/** The driver never uses an input method. */
const isComposed = (event: Event): boolean =>
  event instanceof CompositionEvent || (event instanceof InputEvent && event.isComposing);

/** Events that follow from the driver's input, but that the browser dates itself. */
function followsFromDriver(event: Event): boolean {
  if (isComposed(event)) return false;
  if (event.type === "dblclick") return lastWasDrivers;
  if (event instanceof DragEvent)
    return isExpectingFiles() || !event.dataTransfer?.types.includes("Files");
  if (event instanceof InputEvent || event instanceof ClipboardEvent) {
    return isArmedForKeys() || performance.now() - lastMarked < EDIT_GRACE_MS;
  }
  // A click that a key or a label made. A person's key has been stopped before it gets this far.
  return event.type === "click" && event instanceof MouseEvent && event.detail === 0;
}

export function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onInput(event: Event): void {
  if (stance === "free" || stance === "recording" || !event.isTrusted) return;
  if (event.timeStamp - performance.now() > MARK_MS) {
    lastMarked = performance.now();
    lastWasDrivers = true;
    restoreCaret();
  } else if (stance === "paused") {
    if (event.type === "click" && isOnResumeButton(event)) reinsSignal("resume");
  } else if (!followsFromDriver(event)) {
    lastWasDrivers = false;
    swallow(event);
    if (isComposed(event)) withdrawCaret();
    const isEscape = event instanceof KeyboardEvent && event.key === "Escape" && !event.repeat;
    if (isEscape && event.type === "keydown")
      reinsSignal(String(performance.timeOrigin + event.timeStamp));
  }
}

function lease(ms: number): void {
  clearTimeout(timer);
  // On a page that was busy, a renewal may be queued just behind the first timer.
  timer = startTimer(() => {
    timer = startTimer(() => hold({ stance: "free" }), RENEWAL_GRACE_MS);
  }, ms);
}

function onLeaving(): void {
  if (mayExtend) lease(LEAVING_LEASE_MS);
  mayExtend = false;
}

/** Safe to repeat, which is needed because `document.open()` drops every listener. */
export function listenForPerson(): void {
  if (!("reinsSignal" in globalThis)) return;
  for (const type of SWALLOWED.split(/\s+/)) addEventListener(type, onInput, true);
}

/** A new document starts locked, so that no input slips in before the driver has reached it. */
export function holdUntilTold(): void {
  stance = "driving";
  listenForPerson();
  lease(UNTOLD_LEASE_MS);
}

export function hold(request: Hold): void {
  stance = request.stance;
  recording = request.stance === "recording" ? request : undefined;
  mayExtend = stance === "driving";
  listenForPerson();
  const change = stance === "driving" ? addEventListener : removeEventListener;
  for (const type of GESTURES.split(" ")) change(type, onInput, OPTIONS);
  change("beforeunload", onLeaving, OPTIONS);
  if (request.stance === "free") {
    clearTimeout(timer);
    removeOverlay();
  } else {
    lease(LEASE_MS);
    if (window === top) drawOverlay(request);
  }
}
