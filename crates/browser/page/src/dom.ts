/**
 * DOM access that a page cannot clobber. A form's fields shadow its own properties, even in an
 * isolated world, so anything that may be a form is read through the prototypes.
 */

function getter<T extends object, K extends keyof T>(prototype: T, key: K): (self: T) => T[K] {
  const get = Object.getOwnPropertyDescriptor(prototype, key)?.get as (this: T) => T[K];
  return (self) => get.call(self);
}

const node = Node.prototype;
const element = Element.prototype;

export const parentNode = getter(node, "parentNode");
export const firstChild = getter(node, "firstChild");
export const lastChild = getter(node, "lastChild");
export const nextSibling = getter(node, "nextSibling");
export const previousSibling = getter(node, "previousSibling");
export const tagOf = getter(element, "localName");
export const childElements = getter(element, "children");
export const firstElement = getter(element, "firstElementChild");
export const lastElement = getter(element, "lastElementChild");
export const nextElement = getter(element, "nextElementSibling");
export const previousElement = getter(element, "previousElementSibling");
export const openRoot = getter(element, "shadowRoot");
export const assignedSlot = getter(element, "assignedSlot");
const isConnected = getter(node, "isConnected");
const ownerDocument = getter(node, "ownerDocument");
const textContent = getter(node, "textContent");

export const isElement = (value: unknown): value is Element => value instanceof Element;
export const isText = (value: unknown): value is Text => value instanceof Text;
export const isLive = (self: Node): boolean =>
  isConnected(self) && ownerDocument(self) === document;
export const rawText = (self: Node): string => textContent(self) ?? "";
export const rootOf = (self: Node): Document | ShadowRoot =>
  node.getRootNode.call(self) as Document | ShadowRoot;
export const attr = (self: Element, name: string): string | null =>
  element.getAttribute.call(self, name);
export const matches = (self: Element, selector: string): boolean =>
  element.matches.call(self, selector);
export const closest = (self: Element, selector: string): Element | null =>
  element.closest.call(self, selector);
export const boundsOf = (self: Element): DOMRect => element.getBoundingClientRect.call(self);
export const boxesOf = (self: Element): DOMRect[] => [...element.getClientRects.call(self)];

export function queryAll(
  root: Element | Document | ShadowRoot,
  selector: string,
): NodeListOf<Element> {
  return isElement(root)
    ? element.querySelectorAll.call(root, selector)
    : root.querySelectorAll(selector);
}

export function queryOne(root: Element, selector: string): Element | null {
  return element.querySelector.call(root, selector);
}

/** Costs `limit` steps at most, where asking for the collection's length would count them all. */
export function hasAtMost(root: Element, limit: number): boolean {
  if (!firstElement(root)) return true;
  return element.getElementsByTagName.call(root, "*").item(limit) === null;
}

/** An empty document has no root element, whatever the DOM's types say. */
export function pageRoot(): Element | null {
  return document.documentElement;
}

export function isPageRoot(self: Node): boolean {
  return self === document.documentElement || self === document.body;
}

/** The author's own words for an element, which hint at its purpose. */
export function hintsOf(self: Element): string {
  return `${attr(self, "class") ?? ""} ${attr(self, "id") ?? ""}`;
}

export function isEditable(self: Element): boolean {
  return self instanceof HTMLElement && self.isContentEditable === true;
}
