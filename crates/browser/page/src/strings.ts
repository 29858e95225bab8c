const BREAKS = /[\s\p{Cc}]+/gu;
/** Zero-width, direction and tag characters can carry words that no person sees. */
const UNSEEN = /[\u00ad\u200b\u202a-\u202e\u2060-\u2069\u{e0000}-\u{e007f}]/gu;
const PLAIN = /^(?:[!-~]+(?: [!-~]+)*)?$/;

/** One well-formed line with single spaces. */
export function clean(text: string): string {
  if (text.length < 200 && PLAIN.test(text)) return text;
  return text.replace(UNSEEN, "").replace(BREAKS, " ").trim().toWellFormed();
}

/** The largest index up to `index` that does not split a surrogate pair. */
function safeIndex(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

/** Where to end a part that starts at `start`: at a space if one is near, within `length`. */
export function breakIndex(text: string, start: number, length: number): number {
  const end = start + length;
  if (end >= text.length) return text.length;
  const space = text.slice(start, end).lastIndexOf(" ");
  return space > length / 2 ? start + space + 1 : safeIndex(text, end);
}

export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, safeIndex(text, limit - 1)).trimEnd()}…`;
}

export function quote(text: string, limit = 200): string {
  return JSON.stringify(shorten(clean(text.slice(0, limit * 8)), limit));
}

/** As `quote`, but a line break stays one. */
export function quoteLines(text: string, limit = 200): string {
  const lines = text
    .slice(0, limit * 8)
    .split("\n")
    .map(clean);
  return JSON.stringify(shorten(lines.filter(Boolean).join("\n"), limit));
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

export function byteLength(text: string): number {
  let bytes = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit > 0x7f) bytes += unit > 0x7ff ? 2 : 1;
  }
  return bytes;
}

/** Matches the words in any case, whatever spaces or cell borders stand between them. */
export function loosePattern(text: string): RegExp {
  const words = clean(text).split(/[ |]+/).filter(Boolean);
  const escaped = (words.length > 0 ? words : [text]).map((word) =>
    word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
  );
  return new RegExp(escaped.join("[\\s|]*"), "i");
}
