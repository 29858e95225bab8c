import { expect, test } from "vitest";
import { chordOf, macChord } from "./chord";

test("macOS writes a chord with symbols", () => {
  expect(macChord("Ctrl+Alt+K")).toBe("⌃⌥K");
  expect(macChord("Shift+Meta+F5")).toBe("⇧⌘F5");
});

test.each([
  ["ctrl alt", "k", "KeyK", "Ctrl+Alt+K"],
  ["ctrl alt", "˚", "KeyK", "Ctrl+Alt+K"],
  ["ctrl alt", "a", "KeyQ", "Ctrl+Alt+A"],
  ["shift meta", "!", "Digit1", "Shift+Meta+1"],
  ["ctrl", "F9", "F9", "Ctrl+F9"],
  ["shift", "K", "KeyK", null],
  ["ctrl alt", "Alt", "AltLeft", null],
  ["ctrl", "a", "KeyA", null],
  ["meta", "v", "KeyV", null],
  ["ctrl shift", "ArrowLeft", "ArrowLeft", null],
  ["ctrl", "Tab", "Tab", null],
])("%s with %s (%s) gives %s", (held, key, code, chord) => {
  const press = {
    key,
    code,
    ctrlKey: held.includes("ctrl"),
    altKey: held.includes("alt"),
    shiftKey: held.includes("shift"),
    metaKey: held.includes("meta"),
  };
  expect(chordOf(press)).toBe(chord);
});
