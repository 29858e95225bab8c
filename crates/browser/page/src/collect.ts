/** Takes a list's rows a stretch at a time: those that scrolling or a click has newly brought. */

import type { FrameApi, Stretch, StretchRequest, Tail } from "./api";
import { resolve } from "./bindings";
import { TABLES, TABLE_ROWS } from "./cells";
import * as dom from "./dom";
import { attr, matches } from "./dom";
import { hashOf } from "./find";
import { boxOf, heightOf, pageScroller, positionOf, scrollStateOf } from "./geometry";
import { findList, listOfMatches, rowsOfTable } from "./lists";
import { everywhere } from "./namesakes";
import { MAX_DISCOVERY } from "./query";
import { isHeaderRow, listRecords, tableRecords } from "./records";
import { isRefusal } from "./refusals";
import { scrollBy, scrollerOf } from "./scroll";
import { matchesOf } from "./targets";
import { nextFrame } from "./timing";
import { discoverRoots } from "./tree";
import { mayShowContent } from "./visibility";

/** So that no one answer is large, and the page is never held for long. */
const MAX_ROWS = 1000;

interface Shown {
  /** The table, or one of the rows. */
  place: Element;
  /** Absent for a list that is no table. */
  headerRows?: Element[];
  rows: Element[];
}

let hasScrolled = false;
let lastTaken: { first: WeakRef<Element>; last: WeakRef<Element> } | undefined;

export const list: FrameApi["list"] = ({ id, selector, known }) => {
  discoverRoots(MAX_DISCOVERY);
  if (known != null) {
    const found = matchesOf(known);
    return isRefusal(found) ? found : shownBy(known) && { selector: known, score: 1 };
  }
  if (selector != null) {
    const found = matchesOf(selector);
    return isRefusal(found) ? found : listOfMatches(selector, found);
  }
  const target = id == null ? null : resolve(id);
  return isRefusal(target) ? target : findList(target?.element ?? null);
};

/** Some pages keep a table's headers in place by giving them a table of their own. */
function headerRowsOf(table: Element): Element[] {
  const leading = (rows: Element[]): Element[] => {
    const end = rows.findIndex((row) => !isHeaderRow(row));
    return end < 0 ? rows : rows.slice(0, end);
  };
  const own = leading(rowsOfTable(table));
  const tables = own.length > 0 ? [] : everywhere(TABLES);
  const before = tables[tables.indexOf(table) - 1];
  const above = before ? rowsOfTable(before) : [];
  return above.length > 0 && above.every(isHeaderRow) ? above : own;
}

export function shownBy(selector: string): Shown | null {
  const found = everywhere(selector);
  const place = found.find(mayShowContent);
  if (!place) return null;
  const table = matches(place, `${TABLES},${TABLE_ROWS}`) ? dom.closest(place, TABLES) : null;
  const headerRows = table ? headerRowsOf(table) : undefined;
  const all = place === table ? rowsOfTable(table) : found;
  const isData = (row: Element): boolean =>
    !table || !(matches(row, "tfoot>*") || (matches(row, ":not(:has(>td))") && isHeaderRow(row)));
  const rows = all.filter((row) => {
    const isEmpty = dom.rawText(row).trim() === "" && !dom.queryOne(row, "a,img,input,select");
    return !isEmpty && !headerRows?.includes(row) && isData(row) && mayShowContent(row);
  });
  // A virtual list that reuses its elements keeps them in any order.
  if (rows[0] && positionOf(rows[0]) === "absolute")
    rows.sort((a, b) => boxOf(a).top - boxOf(b).top || boxOf(a).left - boxOf(b).left);
  return { place, headerRows, rows };
}

function scrollerRound({ place, rows }: Shown): { scroller: Element; top: number; height: number } {
  const inner = scrollerOf(rows[0] ?? place, false);
  if (inner) return { scroller: inner, top: boxOf(inner).top, height: inner.clientHeight };
  return { scroller: pageScroller() ?? place, top: 0, height: innerHeight };
}

const printOf = (row: Element): string =>
  hashOf(dom.rawText(row) + (dom.queryOne(row, "a[href]")?.getAttribute("href") ?? ""));

const digestOf = (rows: Element[]): string => hashOf(rows.map(printOf).join());

/** How many of the rows were taken before. Null if they are another page of the list. */
function takenOf(rows: Element[], tail: Tail, topOf: (row: Element) => number): number | null {
  const hasGrown =
    rows.length > tail.count &&
    rows[0] === lastTaken?.first.deref() &&
    rows[tail.count - 1] === lastTaken?.last.deref() &&
    !tail.isWindow &&
    (printOf(rows[0] as Element) === tail.first ||
      printOf(rows[tail.count - 1] as Element) === tail.last);
  if (hasGrown || digestOf(rows.slice(0, tail.count)) === tail.digest) return tail.count;
  const distance = (row: Element): number => Math.abs(topOf(row) - tail.top);
  const [anchor] = rows
    .filter((row) => printOf(row) === tail.last)
    .reverse()
    .sort((a, b) => distance(a) - distance(b));
  return anchor && tail.isWindow ? rows.indexOf(anchor) + 1 : null;
}

export function stretch({ selector, tail, after }: StretchRequest): Stretch | "rewound" | null {
  const shown = shownBy(selector);
  if (!shown) return null;
  const { rows, headerRows, place } = shown;
  const { scroller, top } = scrollerRound(shown);
  const scrolled = scrollStateOf(scroller).y;
  const topOf = (row: Element): number => boxOf(row).top - top + scrolled;
  let start = tail ? takenOf(rows, tail, topOf) : null;
  let isWindow = tail?.isWindow ?? false;
  let hasGap = false;
  if (tail && after === "scroll" && (start === null || isWindow)) {
    // Equal rows in one window look like those in the last, so only their places tell them apart.
    start = takenOf(rows, { ...tail, isWindow: true, digest: "" }, topOf);
    const below = rows.findIndex((row) => topOf(row) > tail.top + 1);
    const first = rows[0];
    hasGap = start === null && !!first && topOf(first) - tail.top > 3 * heightOf(boxOf(first));
    start ??= below < 0 ? rows.length : below;
    isWindow = true;
  }
  if (start === null && scrolled > 1 && after !== "rewinding" && (!tail || isWindow)) {
    scrollBy(scroller, 0, -scrolled);
    return "rewound";
  }
  const end = Math.min(rows.length, (start ?? 0) + MAX_ROWS);
  const fresh = rows.slice(start ?? 0, end);
  const records = headerRows ? tableRecords(headerRows, rows, fresh) : listRecords(fresh);
  const [first, last] = [rows[0], fresh.at(-1)];
  if (first && last) lastTaken = { first: new WeakRef(first), last: new WeakRef(last) };
  const count = Number(attr(place, "aria-rowcount")) - (headerRows?.length ?? 0);
  return {
    columns: records.columns,
    rows: records.rows,
    isNewPage: start === null,
    isCut: end < rows.length,
    hasGap,
    declared: Math.max(0, count, Number(first && attr(first, "aria-setsize"))) || 0,
    extent: scrollStateOf(scroller).maxY,
    tail:
      first && last
        ? {
            count: end,
            digest: digestOf(rows.slice(0, end)),
            first: printOf(first),
            last: printOf(last),
            top: topOf(last),
            isWindow,
          }
        : (tail ?? null),
  };
}

/** Puts the last row at the top, so that the next window of a virtual list still has it. */
export async function scrollList({ selector }: { selector: string }): Promise<boolean> {
  // A feed asks for more only if its observer has seen the end go out of view since the last time.
  if (hasScrolled) await nextFrame();
  const shown = shownBy(selector);
  const last = shown?.rows.at(-1);
  if (!shown || !last) return false;
  const { scroller, top, height } = scrollerRound(shown);
  const before = scrollStateOf(scroller).y;
  const distance = boxOf(last).top - top;
  if (boxOf(last).bottom < top - height) return false;
  scrollBy(scroller, 0, distance > 2 ? distance : height / 2);
  if (scrollStateOf(scroller).y === before) return false;
  // The page's observers hear of it only once a frame has been drawn.
  await nextFrame();
  await nextFrame();
  hasScrolled = true;
  return true;
}
