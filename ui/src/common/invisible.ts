export interface Segment {
  /** `invisible` segments hold the code point's name, such as "U+202E", in place of it. */
  kind: "text" | "invisible";
  text: string;
}

const INVISIBLE = /((?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/u;

/** Names the characters that could hide or reorder what a person is asked to approve. */
export function revealInvisible(text: string): Segment[] {
  return text
    .split(INVISIBLE)
    .map((part, index): Segment =>
      index % 2 === 0 ? { kind: "text", text: part } : { kind: "invisible", text: nameOf(part) },
    )
    .filter((segment) => segment.text !== "");
}

/** The same for where only a string fits, such as an accessible name. */
export function spellInvisible(text: string): string {
  return revealInvisible(text)
    .map((segment) => (segment.kind === "text" ? segment.text : `[${segment.text}]`))
    .join("");
}

function nameOf(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return `U+${hex.toUpperCase().padStart(4, "0")}`;
}
