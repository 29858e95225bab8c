type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "altKey" | "shiftKey" | "metaKey">;

const MAC_SYMBOLS = new Map([
  ["ctrl", "⌃"],
  ["alt", "⌥"],
  ["shift", "⇧"],
  ["meta", "⌘"],
]);
const NEVER_A_CHORD = /^(|Unidentified|Tab|(Control|Alt|Shift|Meta|OS)(Left|Right))$/;
const EDITING =
  /^(Ctrl|Alt|Meta|Ctrl\+Shift|Alt\+Shift|Shift\+Meta)\+(Arrow\w+|Home|End|Backspace|Delete)$|^(Ctrl|Meta)\+[ACVXZ]$/;

/** A chord such as `Ctrl+Alt+K`, as macOS writes it. */
export function macChord(chord: string): string {
  return chord
    .split("+")
    .map((part) => MAC_SYMBOLS.get(part.toLowerCase()) ?? part)
    .join("");
}

/** The chord that was pressed, or null for a press that types, edits or leaves a text box. */
export function chordOf(press: KeyPress): string | null {
  if (!(press.ctrlKey || press.altKey || press.metaKey) || NEVER_A_CHORD.test(press.code))
    return null;
  // Option and Shift turn a key into another character, so then only its place is known.
  const key = /^[a-z\d]$/i.test(press.key)
    ? press.key.toUpperCase()
    : press.code.replace(/^(Key|Digit)/, "");
  const chord = [
    press.ctrlKey && "Ctrl",
    press.altKey && "Alt",
    press.shiftKey && "Shift",
    press.metaKey && "Meta",
    key,
  ]
    .filter(Boolean)
    .join("+");
  return EDITING.test(chord) ? null : chord;
}
