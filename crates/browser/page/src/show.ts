/** Runs in the page's own world, unlike the rest, since that is where a script's result lives. */

const MAX_CHARS = 12_000;
const MAX_DEPTH = 12;

/** JSON for any value, cycles and nodes included, that stops once it is long enough. */
export function show(root: unknown): string {
  let room = MAX_CHARS;

  const leaf = (text: string): string => {
    room -= text.length;
    return text;
  };
  const quoted = (text: string): string =>
    leaf(JSON.stringify(text.slice(0, Math.max(room, 0)).toWellFormed()));

  const each = <T>(items: Iterable<T>, print: (item: T) => string): string => {
    const printed: string[] = [];
    for (const item of items) {
      if (--room < 0) break;
      printed.push(print(item));
    }
    return printed.join(",");
  };

  const visit = (value: unknown, path: unknown[]): string => {
    if (typeof value === "string") return quoted(value);
    if (typeof value !== "object" || value === null) return leaf(String(value).slice(0, 200));
    if (path.includes(value)) return quoted("[circular]");
    if (path.length >= MAX_DEPTH || value === globalThis) return quoted("[object]");
    if (value instanceof Element) return quoted(value.outerHTML);
    if (value instanceof Node) return quoted(value.textContent ?? value.nodeName);
    if (value instanceof Error || value instanceof RegExp) return quoted(String(value));

    const inner = (member: unknown): string => visit(member, [...path, value]);
    if ("toJSON" in value && typeof value.toJSON === "function") return inner(value.toJSON());
    if (Symbol.iterator in value) return `[${each(value as Iterable<unknown>, inner)}]`;
    return `{${each(Object.entries(value), ([key, member]) => `${quoted(key)}:${inner(member)}`)}}`;
  };

  return visit(root, []);
}
