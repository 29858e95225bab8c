/** Turns items into the lines that the driver prints. */

import type { Line } from "./api";
import { bind, lineOf } from "./bindings";
import type { Item } from "./lines";
import { MAX_NAME, nameOf } from "./names";
import { hrefOf } from "./roles";
import { byteLength, shorten } from "./strings";

/** Tells which controls share their role and name with another among `items`. */
export function ambiguityAmong(items: Item[]): (element: Element, role: string) => boolean {
  const keyOf = (element: Element, role: string): string =>
    `${role} ${shorten(nameOf(element, role), MAX_NAME)}`;
  const meanings = new Map<string, Set<unknown>>();
  for (const item of items) {
    if (item.kind !== "control") continue;
    const key = keyOf(item.element, item.role);
    const href = hrefOf(item.element);
    const meaning = href && !/#$|^javascript:/.test(href) ? href : item.element;
    meanings.set(key, (meanings.get(key) ?? new Set()).add(meaning));
  }
  return (element, role) => (meanings.get(keyOf(element, role))?.size ?? 0) > 1;
}

export function printItem(item: Item, isAmbiguous: ReturnType<typeof ambiguityAmong>): Line {
  if (item.kind === "text") return { kind: "text", text: item.text };
  if (item.role !== "frame") return lineOf(item.element, isAmbiguous(item.element, item.role));
  const { id, name } = bind(item.element);
  return { kind: "frame", id, name: shorten(name, MAX_NAME) };
}

/** `context` holds the rest of the page as far as it is known, where twins may be. */
export function print(items: Item[], context: Item[] = []): Line[] {
  const isAmbiguous = ambiguityAmong([...items, ...context]);
  const lines = items.map((item) => printItem(item, isAmbiguous));
  return lines.filter((line, index) => {
    const next = lines[index + 1];
    return !(line.kind === "text" && next?.kind === "element" && next.name === line.text);
  });
}

/** The most that the element's line can take, which is with its row. */
export function printedSize(element: Element): number {
  const { role, name, row = "", state = "" } = lineOf(element, true);
  return byteLength(JSON.stringify(name + row) + role + state) + 20;
}
