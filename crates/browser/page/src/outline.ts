/** Decides what a read shows, and what it leaves for its cursor. */

import type { Budget, ReadRequest, Refusal } from "./api";
import { resolve } from "./bindings";
import { Allowance, type FillOptions, budgetFor, isVast } from "./budget";
import { isEditable, isLive, isPageRoot, pageRoot } from "./dom";
import type { Item } from "./lines";
import { lineMeasure } from "./print";
import { type Search, fillWithMatches, gapsOf, startSearch } from "./query";
import { type Regions, findRegions } from "./regions";
import { valueOf } from "./states";
import { breakIndex, byteLength, verbatim } from "./strings";
import { isInView } from "./visibility";
import type { Segment, Visitor } from "./walk";
import { isRefusal, refusal } from "./refusals";
import { copyCode, editorBoxOf, isCodeEditor } from "./editors";
import { hasFocus, takeFocus } from "./focus";
import { Folds, fillRoundList, withHoverNotes } from "./folding";
import { isPassword } from "./passwords";

const MAX_CURSORS = 16;
const SITE_SHARE = 0.2;
const OVERLAY_SHARE = 0.3;

/** A field's value, which no node holds. */
interface Value {
  field: Element;
  text: string;
}

type Rest =
  | { segments: Segment[]; skip?: ReadonlySet<Node>; opensEditor?: boolean; textOnly?: boolean }
  | Search
  | Value;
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
function fillInTurn(allowance: Allowance, segments: Segment[], options: FillOptions): Segment[] {
  for (const [index, segment] of segments.entries()) {
    const rest = allowance.fill(segment, options);
    if (rest) return [rest, ...segments.slice(index + 1)];
  }
  return [];
}

function selectPage(
  allowance: Allowance,
  budget: Budget,
  regions: Regions,
  meet: Meet,
  { foldsRows, keepsListEnd }: { foldsRows: boolean; keepsListEnd: boolean },
): Selection & { holdsContent: boolean } {
  const skip = regions.all;
  const folds = new Folds(allowance, foldsRows);
  const plain = { skip, meet, tellsGaps: true };
  const deferred: Segment[] = [];
  const options = { ...plain, defer: (segment: Segment) => void deferred.push(segment) };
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
  const content = regions.content.flatMap((root) => {
    const all = { ...options, ...folds.options };
    return keepsListEnd
      ? fillRoundList(allowance, root, all, budget)
      : (allowance.fill({ root }, all) ?? []);
  });
  const holdsContent = content.length === 0;
  const folded = folds.unfold(plain, holdsContent);
  const contentEnd = allowance.items.length;
  const distant = regions.site.filter((root) => !nearby.includes(root)).map((root) => ({ root }));
  const left = [...dialogs, ...content, ...folded, ...overlays, ...site, ...deferred, ...distant];
  const segments = holdsContent && folded.length === 0 ? fillInTurn(allowance, left, plain) : left;
  allowance.items.splice(contentEnd, 0, ...siteItems);
  return {
    items: allowance.items,
    rest: segments.length > 0 ? { segments, skip } : null,
    holdsContent,
  };
}

/** Where everything fits there is nothing to rank, and the page's own order reads best. */
function inPageOrder(roots: Element[], skip: ReadonlySet<Node>): Item[] {
  const everything = new Allowance({ maxChars: Infinity, maxElements: Infinity }, () => 0);
  for (const root of roots) everything.fill({ root }, { skip, tellsGaps: true });
  return everything.items;
}

function wholeValueOf(field: Element): string {
  if (!isCodeEditor(field) || isPassword(field)) return valueOf(field);
  takeFocus(field);
  return hasFocus(field) ? copyCode(field) : valueOf(field);
}

/** Line for line as it is, the empty ones too. */
function selectValue(allowance: Allowance, { field, text }: Value): Selection {
  const { items } = allowance;
  for (let offset = 0; text !== "" && offset <= text.length;) {
    const lineEnd = text.indexOf("\n", offset);
    const whole = (lineEnd < 0 ? text.length : lineEnd) - offset;
    // A character of another script takes three bytes.
    const room = Math.floor(
      allowance.chars / (/[^\t -~]/.test(text.slice(offset, offset + whole)) ? 3 : 1),
    );
    if (whole >= room && offset > 0 && offset < text.length)
      return { items, rest: { field, text: text.slice(offset) } };
    const end = whole <= room ? offset + whole : breakIndex(text, offset, Math.max(2, room));
    const line = verbatim(text.slice(offset, end));
    items.push({
      kind: "text",
      text: line,
      stretches: [],
      nodes: [field],
      at: { node: field, offset },
    });
    allowance.chars -= byteLength(line) + 1;
    offset = end === lineEnd || end === text.length ? end + 1 : end;
  }
  return { items, rest: null };
}

function selectPart(allowance: Allowance, root: Element, meet: Meet): Selection {
  if (root instanceof HTMLTextAreaElement || isCodeEditor(root)) {
    allowance.fill({ root: editorBoxOf(root) ?? root });
    for (const item of allowance.items) if (item.kind === "control") item.isOpened = true;
    const isRead = allowance.items.length > 0 && !meet;
    return selectValue(allowance, { field: root, text: isRead ? wholeValueOf(root) : "" });
  }
  if (isEditable(root)) {
    const rest = allowance.fill({ root }, { meet, opensEditor: true });
    return { items: allowance.items, rest: rest && { segments: [rest], opensEditor: true } };
  }
  const deferred: Segment[] = [];
  const rest = allowance.fill(
    { root },
    { meet, tellsGaps: true, defer: (segment) => void deferred.push(segment) },
  );
  const segments = rest
    ? [rest, ...deferred]
    : fillInTurn(allowance, deferred, { meet, tellsGaps: true });
  if (segments.length > 0) return { items: allowance.items, rest: { segments } };
  return {
    items: deferred.length > 0 ? inPageOrder([root], new Set()) : allowance.items,
    rest: null,
  };
}

function goOn(allowance: Allowance, rest: Rest | undefined, meet: Meet): Selection | Refusal {
  if (rest && "pattern" in rest) {
    const more = fillWithMatches(allowance, rest, meet);
    const gaps = more ? [] : gapsOf(rest, rest.index > 0 || allowance.items.length > 0);
    return { items: [...allowance.items, ...gaps], rest: more };
  }
  if (rest && "field" in rest) return selectValue(allowance, rest);
  const live = rest?.segments.filter(({ root, from }) => isLive(from?.node ?? root));
  if (!rest || !live || live[0] !== rest.segments[0]) {
    return refusal(
      "stale",
      "The cursor has expired, or the page changed there.",
      "Read again without it.",
    );
  }
  const segments = fillInTurn(allowance, live, {
    skip: rest.skip,
    opensEditor: rest.opensEditor,
    textOnly: rest.textOnly,
    tellsGaps: true,
    meet,
  });
  return { items: allowance.items, rest: segments.length > 0 ? { ...rest, segments } : null };
}

/** With `meet` this is a rehearsal, which binds nothing. */
export function selectItems(request: ReadRequest, meet?: Meet): Selection | Refusal {
  const budget = budgetFor(request);
  const fresh = (): Allowance =>
    new Allowance(budget, meet ? undefined : lineMeasure(request.links));
  const allowance = fresh();
  if (request.cursor != null) return goOn(allowance, cursors.get(request.cursor), meet);
  const within = request.within == null ? null : resolve(request.within);
  if (isRefusal(within)) return within;
  const part = within && !isPageRoot(within.element) ? within.element : null;
  if (request.query?.trim()) return goOn(allowance, startSearch(request.query, part), meet);
  const regions = findRegions();
  if (request.textOnly) {
    const roots = part ? [part] : [...regions.dialogs, ...regions.content];
    const segments = roots.map((root) => ({ root }));
    return goOn(
      allowance,
      { segments, skip: part ? undefined : regions.all, textOnly: true },
      meet,
    );
  }
  if (part) return selectPart(allowance, part, meet);
  const keepsListEnd = request.mayShrink === true && !isVast();
  let selection = selectPage(allowance, budget, regions, meet, { foldsRows: false, keepsListEnd });
  // Repeated controls are folded only if all of the content then fits, so paging never loses one.
  if (!selection.holdsContent && keepsListEnd && budget === request) {
    const folded = selectPage(fresh(), budget, regions, meet, { foldsRows: true, keepsListEnd });
    if (folded.holdsContent) selection = folded;
  }
  const root = pageRoot();
  if (meet || !root) return selection;
  if (selection.rest) return { ...selection, items: withHoverNotes(selection.items) };
  const roots = [...regions.dialogs, ...(regions.modal ? regions.overlays : [root])];
  return { items: withHoverNotes(inPageOrder(roots, new Set(roots))), rest: null };
}
