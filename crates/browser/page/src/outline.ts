/** Decides what a read shows, and what it leaves for its cursor. */

import type { Budget, ReadRequest, Refusal } from "./api";
import { isRefusal, resolve } from "./bindings";
import { Allowance } from "./budget";
import { isEditable, isLive, isPageRoot, pageRoot } from "./dom";
import type { Item } from "./lines";
import { printedSize } from "./print";
import { type Search, fillWithMatches, startSearch } from "./query";
import { type Regions, findRegions } from "./regions";
import { valueOf } from "./states";
import { clean } from "./strings";
import { isInView } from "./visibility";
import type { Segment, Visitor } from "./walk";

const MAX_CURSORS = 16;
const SITE_SHARE = 0.2;
const OVERLAY_SHARE = 0.3;

type Rest = { segments: Segment[]; skip?: ReadonlySet<Node>; opensEditor?: boolean } | Search;
type Meet = Visitor["meet"];

export interface Selection {
  items: Item[];
  rest: Rest | null;
}

const cursors = new Map<number, Rest>();
let lastCursor = 0;

export function saveCursor(rest: Rest): number {
  cursors.set(++lastCursor, rest);
  cursors.delete(lastCursor - MAX_CURSORS);
  return lastCursor;
}

function shareOf(budget: Budget, share: number): Budget {
  return { maxChars: budget.maxChars * share, maxElements: budget.maxElements * share };
}

/** Reads the segments in turn, and returns those that did not fit. */
function fillInTurn(
  allowance: Allowance,
  segments: Segment[],
  options: Omit<Visitor, "take">,
): Segment[] {
  for (const [index, segment] of segments.entries()) {
    const rest = allowance.fill(segment, options);
    if (rest) return [rest, ...segments.slice(index + 1)];
  }
  return [];
}

function selectPage(allowance: Allowance, budget: Budget, regions: Regions, meet: Meet): Selection {
  const skip = regions.all;
  const deferred: Segment[] = [];
  const options = { skip, meet, defer: (segment: Segment) => void deferred.push(segment) };
  const fill = (roots: Element[], share?: number): Segment[] =>
    roots.flatMap((root) => {
      const keep = share ? allowance.allBut(shareOf(budget, share)) : undefined;
      return allowance.fill({ root }, options, keep) ?? [];
    });

  const dialogs = fill(regions.dialogs);
  const overlays = fill(regions.overlays, OVERLAY_SHARE / Math.min(2, regions.overlays.length));
  const siteStart = allowance.items.length;
  const nearby = regions.site.filter(isInView);
  const keep = allowance.allBut(shareOf(budget, SITE_SHARE));
  const site = nearby.flatMap((root, index) => {
    // What one region does not use goes to the next.
    const later = shareOf(budget, (SITE_SHARE * (nearby.length - index - 1)) / nearby.length);
    const maxChars = keep.maxChars + Math.floor(later.maxChars);
    const maxElements = keep.maxElements + Math.floor(later.maxElements);
    return allowance.fill({ root }, options, { maxChars, maxElements }) ?? [];
  });
  const siteItems = allowance.items.splice(siteStart);
  const content = fill(regions.content);
  const contentEnd = allowance.items.length;
  const distant = regions.site.filter((root) => !nearby.includes(root)).map((root) => ({ root }));
  const left = [...dialogs, ...content, ...overlays, ...site, ...deferred, ...distant];
  const segments = content.length > 0 ? left : fillInTurn(allowance, left, { skip, meet });
  allowance.items.splice(contentEnd, 0, ...siteItems);
  return { items: allowance.items, rest: segments.length > 0 ? { segments, skip } : null };
}

/** Where everything fits there is nothing to rank, and the page's own order reads best. */
function inPageOrder(roots: Element[], skip: ReadonlySet<Node>): Item[] {
  const everything = new Allowance({ maxChars: Infinity, maxElements: Infinity }, () => 0);
  for (const root of roots) everything.fill({ root }, { skip });
  return everything.items;
}

/** A text area's line holds only the start of its value, and no node holds the rest. */
function selectTextArea(allowance: Allowance, area: HTMLTextAreaElement): Selection {
  allowance.fill({ root: area });
  const lines = allowance.items.length > 0 ? valueOf(area).split("\n").map(clean) : [];
  const lineOf = (text: string, offset: number): Item => ({
    kind: "text",
    text,
    nodes: [area],
    at: { node: area, offset },
  });
  const fits = lines.every((text, index) => !text || !allowance.offer(lineOf(text, index)));
  const more = fits ? [] : [lineOf("(The text goes on. Raise maxChars for more.)", -1)];
  return { items: [...allowance.items, ...more], rest: null };
}

function selectPart(allowance: Allowance, root: Element, meet: Meet): Selection {
  if (root instanceof HTMLTextAreaElement) return selectTextArea(allowance, root);
  if (isEditable(root)) {
    const rest = allowance.fill({ root }, { meet, opensEditor: true });
    return { items: allowance.items, rest: rest && { segments: [rest], opensEditor: true } };
  }
  const deferred: Segment[] = [];
  const rest = allowance.fill({ root }, { meet, defer: (segment) => void deferred.push(segment) });
  const segments = rest ? [rest, ...deferred] : fillInTurn(allowance, deferred, { meet });
  if (segments.length > 0) return { items: allowance.items, rest: { segments } };
  return {
    items: deferred.length > 0 ? inPageOrder([root], new Set()) : allowance.items,
    rest: null,
  };
}

function goOn(allowance: Allowance, rest: Rest | undefined, meet: Meet): Selection | Refusal {
  if (rest && "pattern" in rest) {
    return { items: allowance.items, rest: fillWithMatches(allowance, rest, meet) };
  }
  const live = rest?.segments.filter(({ root, from }) => isLive(from?.node ?? root));
  if (!rest || !live || live[0] !== rest.segments[0]) {
    const message = "The cursor has expired, or the page changed there. Read again without it.";
    return { refused: "stale", message };
  }
  const segments = fillInTurn(allowance, live, {
    skip: rest.skip,
    opensEditor: rest.opensEditor,
    meet,
  });
  return { items: allowance.items, rest: segments.length > 0 ? { ...rest, segments } : null };
}

/** With `meet` this is a rehearsal, which binds nothing. */
export function selectItems(request: ReadRequest, meet?: Meet): Selection | Refusal {
  const allowance = new Allowance(request, meet ? undefined : printedSize);
  if (request.cursor != null) return goOn(allowance, cursors.get(request.cursor), meet);
  const within = request.within == null ? null : resolve(request.within);
  if (isRefusal(within)) return within;
  const part = within && !isPageRoot(within.element) ? within.element : null;
  if (request.query?.trim()) return goOn(allowance, startSearch(request.query, part), meet);
  if (part) return selectPart(allowance, part, meet);

  const regions = findRegions();
  const selection = selectPage(allowance, request, regions, meet);
  const root = pageRoot();
  if (selection.rest || meet || !root) return selection;
  const roots = [...regions.dialogs, ...(regions.modal ? regions.overlays : [root])];
  return { items: inPageOrder(roots, new Set(roots)), rest: null };
}
