/** The flat tree: the page as it is drawn, through shadow roots and slots. */

import * as dom from "./dom";
import { layoutMemo } from "./memo";

const MAX_ROOTS = 5000;
const closedRoots = new WeakMap<Element, ShadowRoot>();
const noted = new WeakSet<ShadowRoot>();
let roots: WeakRef<ShadowRoot>[] = [];
let onRoot: ((root: ShadowRoot) => void) | undefined;

export function noteRoot(root: ShadowRoot): void {
  if (noted.has(root)) return;
  noted.add(root);
  if (root.mode === "closed") closedRoots.set(root.host, root);
  if (roots.length >= MAX_ROOTS) roots = roots.filter((ref) => ref.deref()).slice(-MAX_ROOTS / 2);
  roots.push(new WeakRef(root));
  onRoot?.(root);
}

export function knownRoots(): ShadowRoot[] {
  return roots.flatMap((ref) => ref.deref() ?? []).filter((root) => dom.isLive(root.host));
}

export function forEveryRoot(listener: (root: ShadowRoot) => void): void {
  onRoot = listener;
  knownRoots().forEach(listener);
}

export function shadowOf(element: Element): ShadowRoot | null {
  const root = dom.openRoot(element) ?? closedRoots.get(element) ?? null;
  if (root) noteRoot(root);
  return root;
}

const assignedNodes = layoutMemo((slot: HTMLSlotElement) => slot.assignedNodes());

/** `assignedSlot` is null under a closed root, so the slots are asked instead. */
const slotsByNode = layoutMemo((root: ShadowRoot) => {
  const slots = new Map<Node, Element>();
  for (const slot of root.querySelectorAll("slot")) {
    if (slot instanceof HTMLSlotElement)
      for (const node of assignedNodes(slot)) slots.set(node, slot);
  }
  return slots;
});

export function parentOf(node: Node): Element | null {
  const parent = dom.parentNode(node);
  if (!dom.isElement(parent)) return parent instanceof ShadowRoot ? parent.host : null;
  const root = shadowOf(parent);
  return (root && slotsByNode(root).get(node)) ?? parent;
}

/** Visits children in order, starting at `from`, until `visit` returns false. */
export function eachChild(parent: Element, visit: (child: Node) => boolean, from?: Node): boolean {
  const assigned = parent instanceof HTMLSlotElement ? assignedNodes(parent) : [];
  if (assigned.length > 0) {
    return assigned.slice(from ? Math.max(0, assigned.indexOf(from)) : 0).every(visit);
  }
  let child: Node | null = from ?? dom.firstChild(shadowOf(parent) ?? parent);
  for (; child; child = dom.nextSibling(child)) if (!visit(child)) return false;
  return true;
}

/** The node itself or its nearest ancestor that is an element and passes the test. */
export function climb(node: Node | null, test: (element: Element) => boolean): Element | null {
  for (let at = node; at; at = parentOf(at)) if (dom.isElement(at) && test(at)) return at;
  return null;
}

export function isWithin(node: Node | null, ancestor: Node): boolean {
  return node === ancestor || climb(node, (element) => element === ancestor) !== null;
}

export function activeElement(): Element | null {
  let active = document.activeElement;
  while (active) {
    const inner = shadowOf(active)?.activeElement;
    if (!inner) break;
    active = inner;
  }
  return active;
}

/** Finds open shadow roots that no walk has met, looking at `limit` elements at most. */
export function discoverRoots(limit: number, visit?: (element: Element) => void): void {
  const pending: Node[] = [document];
  let left = limit;
  for (const root of pending) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (left-- > 0 && walker.nextNode()) {
      const element = walker.currentNode as Element;
      const shadow = shadowOf(element);
      if (shadow) pending.push(shadow);
      visit?.(element);
    }
  }
}

/** Every match on an ordinary page; on a huge one, those near the top of the tree. */
export function findLandmarks(selector: string): Element[] {
  const root = dom.pageRoot();
  if (!root) return [];
  const found = dom.hasAtMost(root, 8000)
    ? [...dom.queryAll(root, selector)]
    : outerElements(root).filter((element) => dom.matches(element, selector));
  for (const shadow of knownRoots().slice(-300)) found.push(...shadow.querySelectorAll(selector));
  return found;
}

/** Breadth first, and only both ends of a long list of children. */
const outerElements = layoutMemo((root: Element) => {
  const found = [root];
  for (const parent of found) {
    if (found.length > 400) break;
    let front = dom.firstElement(parent);
    for (let count = 0; front && count < 20; count++, front = dom.nextElement(front)) {
      if (front !== document.head) found.push(front);
    }
    let back = front && dom.lastElement(parent);
    for (let count = 0; back && count < 20; count++) {
      found.push(back);
      back = back === front ? null : dom.previousElement(back);
    }
  }
  return found;
});
