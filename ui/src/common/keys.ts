import { macChord } from "./chord";

const IS_MAC = navigator.userAgent.includes("Mac");

const SHORTCUTS = {
  approval: "j",
  stop: ".",
  newSession: "n",
  settings: ",",
  subagents: "g",
} as const;
export type Shortcut = keyof typeof SHORTCUTS;

export function shortcutLabel(shortcut: Shortcut): string {
  return (IS_MAC ? "⌘" : "Ctrl+") + SHORTCUTS[shortcut].toUpperCase();
}

export function chordLabel(chord: string): string {
  return IS_MAC ? macChord(chord) : chord;
}

/** In another alphabet, the key that stands in that place on a US keyboard. */
function latinKey({ key, code }: KeyboardEvent): string {
  if (!/^(?!\p{Script=Latin})\p{Letter}$/u.test(key)) return key.toLowerCase();
  return { Comma: ",", Period: "." }[code] ?? code.replace("Key", "").toLowerCase();
}

export function isShortcut(event: KeyboardEvent, shortcut: Shortcut): boolean {
  // On a Mac the other Ctrl keys edit text.
  const takesCtrl = !IS_MAC || shortcut === "subagents";
  const held = (IS_MAC && event.metaKey) || (takesCtrl && event.ctrlKey);
  return held && !event.altKey && latinKey(event) === SHORTCUTS[shortcut];
}

/** WebKit ends a composition before the keydown that commits it, which only the key code shows. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** WebKitGTK reports the key of Shift+Tab as "Unidentified". */
export function isTab(event: KeyboardEvent): boolean {
  return event.key === "Tab" || event.code === "Tab";
}

/** Where a key moves to in a list that wraps around, or null if it is not a moving key. */
export function stepIndex(key: string, index: number, length: number): number | null {
  switch (key) {
    case "ArrowDown":
    case "ArrowRight":
      return (index + 1) % length;
    case "ArrowUp":
    case "ArrowLeft":
      return index <= 0 ? length - 1 : index - 1;
    case "Home":
      return 0;
    case "End":
      return length - 1;
    default:
      return null;
  }
}

/** Moves the focus among the buttons, or what `selector` finds, inside the element that handles the event. */
export function moveFocus(
  event: KeyboardEvent & { currentTarget: HTMLElement },
  selector = "button",
): void {
  const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const current = buttons.findIndex((button) => button === document.activeElement);
  const next = stepIndex(event.key, current, buttons.length);
  if (next === null) return;
  event.preventDefault();
  buttons[next]?.focus();
}
