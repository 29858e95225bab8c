import { expect, test } from "vitest";
import { revealInvisible, spellInvisible } from "./invisible";

test.each([
  ["\u202e", "U+202E"],
  ["\u2066", "U+2066"],
  ["\u200b", "U+200B"],
  ["\r", "U+000D"],
  ["\u3164", "U+3164"],
  ["\u{e0041}", "U+E0041"],
])("%j is shown as %s", (character, name) => {
  expect(revealInvisible(`a${character}b`)).toEqual([
    { kind: "text", text: "a" },
    { kind: "invisible", text: name },
    { kind: "text", text: "b" },
  ]);
});

test("a name that reverses its extension is spelled out", () => {
  expect(spellInvisible("bill\u202efdp.exe")).toBe("bill[U+202E]fdp.exe");
});

test("whitespace and ordinary scripts are left alone", () => {
  const text = "  é\tשלום\n日本 🙂 ";
  expect(revealInvisible(text)).toEqual([{ kind: "text", text }]);
});
