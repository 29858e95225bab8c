/** The page's event listeners, as far as the driver has reported them. */

import { attr, isElement, isLive, previousElement, tagOf } from "./dom";

export type ListenerKind = "pointer" | "hover" | "drop" | "key";

const INLINE_HANDLERS: Record<ListenerKind, string[]> = {
  pointer: ["onclick", "onmousedown", "ondblclick"],
  hover: ["onmouseover", "onmouseenter"],
  drop: ["ondrop"],
  key: ["onkeydown", "onkeypress"],
};
const reported = new WeakMap<Node, Set<ListenerKind>>();
const unlisted = new WeakSet<Element>();
let hasFramework = false;

export function adoptListeners(kind: ListenerKind, ...nodes: Node[]): void {
  for (const node of nodes) {
    if (node !== document && !(isElement(node) && isLive(node))) continue;
    reported.set(node, (reported.get(node) ?? new Set<ListenerKind>()).add(kind));
    hasFramework ||= isDelegationRoot(node);
  }
}

/** A long list has too many rows to ask about; the rest are taken to be like those before. */
export function assumeLikePrevious(element: Element): void {
  unlisted.add(element);
}

export function listensTo(element: Element, kind: ListenerKind): boolean {
  let model: Element | null = element;
  for (let left = 200; model && left > 0; left--) {
    if (reported.get(model)?.has(kind)) return tagOf(model) === tagOf(element);
    model = unlisted.has(model) ? previousElement(model) : null;
  }
  return INLINE_HANDLERS[kind].some((name) => attr(element, name) !== null);
}

/** A framework's root listens to everything on behalf of its descendants. */
export function isDelegationRoot(node: Node): boolean {
  return reported.get(node)?.size === 4;
}

export const hasDelegationRoot = (): boolean => hasFramework;
