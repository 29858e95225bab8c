import { Lexer, type MarkedToken, type Token } from "marked";

/** Anything nested deeper is shown as its source. */
export const MAX_DEPTH = 12;

export function lex(source: string): Token[] {
  try {
    return new Lexer({ gfm: true, breaks: true }).lex(source);
  } catch {
    // The lexer recurses, so enough nesting overflows the stack.
    return [{ type: "html", block: true, pre: false, raw: source, text: source }];
  }
}

/** No extension is registered, so every token is one of marked's own. */
export function known(tokens: Token[]): MarkedToken[] {
  return tokens as MarkedToken[];
}

/** The address as a browser will read it, or null if it is not one to offer as a link. */
export function webAddress(href: string): string | null {
  try {
    const url = new URL(href);
    const isWeb = url.protocol === "http:" || url.protocol === "https:";
    // "https://bank.example@evil.example" reads as one site and opens another.
    return isWeb && url.username === "" && url.password === "" ? url.href : null;
  } catch {
    return null;
  }
}

const NAMED_ENTITIES = new Map(
  Object.entries({
    amp: "&",
    lt: "<",
    gt: ">",
    quot: '"',
    apos: "'",
    nbsp: "\u00a0",
    ndash: "–",
    mdash: "—",
    hellip: "…",
    copy: "©",
    euro: "€",
    pound: "£",
  }),
);

/** The lexer leaves entities for an HTML parser, which this text never meets. */
export function decodeEntities(text: string): string {
  return text.replace(/&(#\d+|#x[\da-f]+|[a-z]+);/gi, (entity: string, name: string) => {
    if (!name.startsWith("#")) return NAMED_ENTITIES.get(name) ?? entity;
    const codePoint = Number(`0${name.slice(1)}`);
    return codePoint > 0 && codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : entity;
  });
}
