/** Finds text and controls anywhere, by native searches that cost no layout. */

import { Allowance } from "./budget";
import * as dom from "./dom";
import { hasAtMost, isElement, isText, matches } from "./dom";
import type { Item, Position } from "./lines";
import { layoutMemo } from "./memo";
import { nameOf } from "./names";
import { findRegions } from "./regions";
import { CONTROLS, TEXT_FIELDS, declaredRole, isFieldRole } from "./roles";
import { HEADINGS, ROWS, hasLookalike } from "./rows";
import { valueOf } from "./states";
import { clean, loosePattern } from "./strings";
import { climb, discoverRoots, isWithin, knownRoots, parentOf } from "./tree";
import { mayShowContent } from "./visibility";
import { type Visitor, isInline, separatorOf, walk } from "./walk";

export const MAX_DISCOVERY = 15_000;
const MAX_BLOCK_SIZE = 80;
const MAX_BLOCK_TEXT = 2000;
const MAX_MISSES = 3000;
const OPENING = { maxChars: 200, maxElements: 6 };
const NAMING_ATTRIBUTES = ["aria-label", "placeholder", "title", "alt"];
const ROLE_WORDS =
  /^(button|link|checkbox|radio|switch|tab|menuitem|option|treeitem|textbox|searchbox|combobox|listbox|slider|spinbutton|file)$/;

export interface Search {
  pattern: RegExp;
  role: string | undefined;
  /** Whether every frame counts as a match, for the driver to search in its turn. */
  frames: boolean;
  /** Shared by all cursors of one search, and extended as they need more. */
  blocks: Node[];
  source: Iterator<Node>;
  index: number;
  /** How many items of the block at `index` were already given. */
  given: number;
}

/** The deepest nodes whose text matches. */
function* textHits(parent: Node, pattern: RegExp): Generator<Node> {
  let isInChild = false;
  for (let child = dom.firstChild(parent); child; child = dom.nextSibling(child)) {
    if (!pattern.test(dom.rawText(child))) continue;
    isInChild = true;
    if (isText(child)) yield child;
    else if (child instanceof HTMLSelectElement) yield child;
    else if (isElement(child) && mayShowContent(child)) yield* textHits(child, pattern);
  }
  if (!isInChild && isElement(parent) && pattern.test(dom.rawText(parent))) yield parent;
}

function* hitsIn(
  root: Element | ShadowRoot,
  query: string,
  pattern: RegExp,
  role?: string,
): Generator<Node> {
  if (role) {
    for (const control of dom.queryAll(root, CONTROLS))
      if (declaredRole(control) === role) yield control;
  }
  yield* textHits(root, pattern);
  const named = NAMING_ATTRIBUTES.map((name) => `[${name}*="${CSS.escape(query)}" i]`);
  for (const element of dom.queryAll(root, `${named.join()},input,textarea`)) {
    const isNamed = NAMING_ATTRIBUTES.some((name) => pattern.test(dom.attr(element, name) ?? ""));
    if (isNamed || pattern.test((element as HTMLInputElement).value ?? "")) yield element;
  }
}

/** The element that holds the whole line in which the node stands. */
export function lineOwner(node: Node): Element | null {
  const block = climb(node, (at) => !isInline(at));
  let owner = block;
  let at = block;
  for (let level = 0; at && level < 5; level++, at = parentOf(at)) if (separatorOf(at)) owner = at;
  return owner;
}

function blockOf(hit: Node): Node {
  const isSmall = (at: Element): boolean =>
    !dom.isPageRoot(at) && hasAtMost(at, MAX_BLOCK_SIZE) && dom.rawText(at).length < MAX_BLOCK_TEXT;
  const control = climb(hit, (at) => declaredRole(at) !== null);
  const line = lineOwner(control ?? hit);
  if (!line || !isSmall(line)) return control ?? hit;
  let at: Element | null = line;
  for (let level = 0; at && level < 4 && isSmall(at); level++, at = parentOf(at)) {
    if (matches(at, ROWS) || (hasLookalike(at) && dom.queryOne(at, CONTROLS))) return at;
  }
  return line;
}

function* blocksFor(
  query: string,
  pattern: RegExp,
  role: string | undefined,
  part: Element | null,
): Generator<Node> {
  const { dialogs, overlays, content, modal } = findRegions();
  const page = modal ?? dom.pageRoot();
  const roots = part
    ? [part]
    : [...dialogs, ...(modal ? overlays : []), ...content, ...(page ? [page] : [])];
  const seen = new Set<Node>();
  const fresh = function* (root: Element | ShadowRoot): Generator<Node> {
    for (const hit of hitsIn(root, query, pattern, role)) {
      if (climb(hit, (at) => seen.has(at))) continue;
      const label = climb(hit, (at) => at instanceof HTMLLabelElement) as HTMLLabelElement | null;
      for (const block of [hit, label?.control].flatMap((node) => (node ? blockOf(node) : []))) {
        if (seen.has(block) || climb(block, (at) => seen.has(at))) continue;
        seen.add(block);
        yield block;
      }
    }
  };
  for (const root of new Set(roots)) yield* fresh(root);
  discoverRoots(MAX_DISCOVERY);
  const limit = part ?? modal;
  for (const root of knownRoots()) if (!limit || isWithin(root.host, limit)) yield* fresh(root);

  for (const root of [limit ?? document, ...knownRoots()]) {
    for (const frame of dom.queryAll(root, "iframe,frame")) {
      if (!climb(frame, (at) => seen.has(at)) && (!limit || isWithin(frame, limit))) yield frame;
    }
  }
}

/** A read finds its survey's search here, and need not look through the page again. */
const searchesIn = layoutMemo<Element | null, Map<string, Search>>(() => new Map());

export function startSearch(text: string, part: Element | null): Search {
  const search = searchesIn(part).get(text) ?? newSearch(text, part);
  searchesIn(part).set(text, search);
  return search;
}

function newSearch(text: string, part: Element | null): Search {
  const query = clean(text);
  const pattern = loosePattern(query);
  const role = ROLE_WORDS.exec(query.toLowerCase())?.[0];
  return {
    pattern,
    role,
    frames: true,
    blocks: [],
    source: blocksFor(query, pattern, role, part),
    index: 0,
    given: 0,
  };
}

function isMatch(item: Item, { pattern, role, frames }: Search): boolean {
  if (item.kind === "text") return pattern.test(item.text);
  if (item.role === "frame") return frames;
  const { element } = item;
  const texts = [
    nameOf(element, item.role),
    ...NAMING_ATTRIBUTES.map((name) => dom.attr(element, name)),
  ];
  if (isFieldRole(item.role)) texts.push(valueOf(element));
  if (!matches(element, TEXT_FIELDS) && !isFieldRole(item.role)) texts.push(dom.rawText(element));
  if (element instanceof HTMLSelectElement) texts.push(dom.rawText(element));
  return item.role === role || texts.some((text) => text && pattern.test(text));
}

/** In a list without row wrappers, a line's controls are the siblings that follow it. */
function controlsAfter(block: Node): Element[] {
  const found: Element[] = [];
  for (let node = dom.nextSibling(block); node && found.length < 4; node = dom.nextSibling(node)) {
    if (!isElement(node)) {
      if (dom.rawText(node).trim() === "") continue;
      break;
    }
    const first = dom.firstChild(node);
    const isToolbar = isElement(first) && matches(first, "button") && hasAtMost(node, 12);
    if (!matches(node, CONTROLS) && !isToolbar) break;
    found.push(node);
  }
  return found;
}

/** The first few lines under a heading, lest the next match be taken for them. */
function openingOf(heading: Element, meet: Visitor["meet"]): Item[] {
  const opening = new Allowance(OPENING);
  for (let next = dom.nextElement(heading); next; next = dom.nextElement(next)) {
    if (matches(next, HEADINGS) || opening.fill({ root: next }, { meet })) break;
  }
  return opening.items;
}

/** Empty if only hidden text matched. Of a long block, only the lines that match. */
function itemsOf(block: Node, search: Search, meet: Visitor["meet"]): Item[] {
  const items: Item[] = [];
  const isLong = dom.rawText(block).length >= MAX_BLOCK_TEXT;
  const take = (item: Item): boolean => {
    if (!isLong || isMatch(item, search)) items.push(item);
    return items.length < 500;
  };
  if (dom.isLive(block)) walk({ root: block }, { take, meet });
  if (items.length > 0 && !isLong && items.every((item) => item.kind === "text")) {
    for (const root of controlsAfter(block)) walk({ root }, { take, meet });
  }
  const joined = items.map((item) => (item.kind === "text" ? item.text : "")).join(" ");
  if (!search.pattern.test(joined) && !items.some((item) => isMatch(item, search))) return [];
  return isElement(block) && matches(block, HEADINGS)
    ? [...items, ...openingOf(block, meet)]
    : items;
}

function blockAt(search: Search, index: number): Node | undefined {
  if (index >= search.blocks.length) {
    const next = search.source.next();
    if (!next.done) search.blocks.push(next.value);
  }
  return search.blocks[index];
}

/** Returns the search from where the budget ran out, or null if it is complete. */
export function fillWithMatches(
  allowance: Allowance,
  search: Search,
  meet: Visitor["meet"],
): Search | null {
  let { index, given } = search;
  let misses = 0;
  for (let block = blockAt(search, index); block; block = blockAt(search, ++index), given = 0) {
    const items = itemsOf(block, search, meet);
    if (items.length === 0 && misses++ > MAX_MISSES) return { ...search, index, given };
    for (const item of items.slice(given)) {
      const before = allowance.items.length;
      const rest: Position | null = allowance.offer(item);
      // A line that was cut comes again whole, unless no page could ever hold it.
      if (rest) return { ...search, index, given: before === 0 ? given + 1 : given };
      given++;
    }
  }
  return null;
}
