/** The part of the page that is compared after each action. */

import { hasAtMost, isText, pageRoot } from "./dom";
import type { Item } from "./lines";
import { lineOwner } from "./query";
import { findRegions } from "./regions";
import { climb, parentOf } from "./tree";
import { isInView } from "./visibility";
import { type Visitor, walk } from "./walk";

const SMALL_PAGE = 800;
const MAX_ITEMS = 800;
const MAX_TOUCHED_ITEMS = 300;

export interface Snapshot {
  items: Item[];
  /** Nothing on the page was left out. */
  isWhole: boolean;
}

export function isSmallPage(): boolean {
  const root = pageRoot();
  return !root || hasAtMost(root, SMALL_PAGE);
}

/** All of a small page, and what is in view of a large one. */
export function takeSnapshot(meet?: Visitor["meet"]): Snapshot {
  const regions = findRegions();
  const page = pageRoot();
  const items: Item[] = [];
  const take = (item: Item): boolean => items.push(item) < MAX_ITEMS;
  if (page && !regions.modal && isSmallPage()) {
    const skip = new Set(regions.dialogs);
    for (const root of [...regions.dialogs, page]) walk({ root }, { take, skip, meet });
    if (items.length < MAX_ITEMS) return { items, isWhole: true };
    items.length = 0;
  }
  const options = { take, meet, skip: regions.all, inViewOnly: true, defer: () => undefined };
  for (const root of [...regions.dialogs, ...regions.overlays]) {
    walk({ root }, hasAtMost(root, SMALL_PAGE) ? { take, meet, skip: regions.all } : options);
  }
  for (const root of [...regions.content, ...regions.site]) {
    if (items.length < MAX_ITEMS && (root === page || isInView(root))) walk({ root }, options);
  }
  return { items, isWhole: false };
}

/** The lines in which the touched nodes stand, wherever on the page they are. */
export function itemsAround(touched: Set<Node>, meet?: Visitor["meet"]): Item[] {
  const roots = new Set<Node>();
  for (const node of touched) {
    const owner = lineOwner(node);
    roots.add(owner && (hasAtMost(owner, 200) || (!isText(node) && owner === node)) ? owner : node);
  }
  const items: Item[] = [];
  const take = (item: Item): boolean => items.push(item) < MAX_TOUCHED_ITEMS;
  for (const root of roots) {
    if (items.length >= MAX_TOUCHED_ITEMS) break;
    const isNested = climb(parentOf(root), (at) => roots.has(at)) !== null;
    if (!isNested && root !== document.body && root !== pageRoot()) walk({ root }, { take, meet });
  }
  return items;
}
