import type { Budget, ReadRequest } from "./api";
import type { GapItem, Item, Position } from "./lines";
import { MAX_NAME, contentOf, nameOf } from "./names";
import { breakIndex, byteLength, shorten } from "./strings";
import { type Segment, type Visitor, walk } from "./walk";
import { hasAtMost, pageRoot } from "./dom";
import { pageScroller, scrollStateOf, viewportBox } from "./geometry";
import { slice } from "./marked";

/** Room for the lines of a few elements that are all long, and for many of the usual length. */
const LONG_ELEMENT = 105;
const USUAL_ELEMENT = 26;
const MAX_GAPS = 8;
/** For a page that no read could hold, where more of its start is of little use. Under 7.5 KB in any script. */
const SAMPLE: Budget = { maxChars: 3000, maxElements: 40 };
const MAX_SCREENS = 10;
const MAX_PAGE_SIZE = 12_000;
const MIN_PARTIAL_LINE = 120;

/** What must stay unspent. `share` is of the bytes. */
export type Reserve = Budget & { share?: number };

export interface FillOptions extends Omit<Visitor, "take"> {
  /** Returns true for an item that is set aside for later. */
  holdBack?(item: Item): boolean;
  textOnly?: boolean;
}

export function isVast(): boolean {
  const root = pageRoot();
  return root !== null && !hasAtMost(root, MAX_PAGE_SIZE);
}

export function budgetFor(request: ReadRequest): Budget {
  const scroller = pageScroller();
  if (!request.mayShrink || !scroller) return request;
  const isLong = scrollStateOf(scroller).maxY > viewportBox().bottom * MAX_SCREENS;
  if (!(isLong && window === top) && !isVast()) return request;
  return {
    maxChars: Math.min(request.maxChars, SAMPLE.maxChars),
    maxElements: Math.min(request.maxElements, SAMPLE.maxElements),
  };
}

/** Takes items while they fit. */
export class Allowance {
  readonly items: Item[] = [];
  chars: number;
  elements: number;
  private bytes: number;
  private readonly allBytes: number;
  private gaps = 0;

  constructor(
    private readonly budget: Budget,
    private readonly sizeOf: (element: Element, role: string) => number = roughSize,
  ) {
    this.chars = budget.maxChars;
    this.elements = budget.maxElements;
    const long = Math.min(budget.maxElements, SAMPLE.maxElements) * LONG_ELEMENT;
    const forElements = Math.max(long, budget.maxElements * USUAL_ELEMENT);
    this.bytes = this.allBytes = Math.max(1000, budget.maxChars + forElements);
  }

  get isHalfSpent(): boolean {
    return this.bytes < this.allBytes / 2 || this.elements < this.budget.maxElements / 2;
  }

  /** A gap is never refused, since the read would then end where it has least to show. */
  private noteGap(item: GapItem): null {
    const last = this.items.at(-1);
    const isRepeat = last?.kind === "gap" && JSON.stringify(last.gap) === JSON.stringify(item.gap);
    const isFold = typeof item.gap === "object" && "folded" in item.gap;
    if (isFold || (!isRepeat && this.gaps++ < MAX_GAPS)) this.items.push(item);
    return null;
  }

  /** Returns null if the item was taken whole, and otherwise where the rest of it starts. */
  offer(item: Item, keep: Reserve = { maxChars: 0, maxElements: 0 }): Position | null {
    if (item.kind === "gap") return this.noteGap(item);
    const isFirst = this.items.length === 0;
    const keptBytes = keep.share ? this.allBytes * keep.share : 0;
    if (item.kind === "control") {
      if (this.elements <= keep.maxElements)
        return isFirst && keep.maxElements === 0 ? null : item.at;
      const size = this.sizeOf(item.element, item.role);
      if (size > this.bytes - keptBytes && !isFirst) return item.at;
      this.elements--;
      this.bytes -= size;
      this.items.push(item);
      return null;
    }
    const bytesPerChar = byteLength(item.text) / item.text.length;
    const room = Math.floor(
      Math.min(this.chars - keep.maxChars, (this.bytes - keptBytes) / bytesPerChar),
    );
    const fits = item.text.length <= room;
    if (!fits && room < (isFirst ? 2 : MIN_PARTIAL_LINE)) {
      return isFirst && keep.maxChars === 0 ? null : item.at;
    }
    const end = breakIndex(item.text, 0, room);
    this.items.push(
      fits ? item : { ...item, ...slice(item, 0, item.text.slice(0, end).trimEnd().length) },
    );
    this.chars -= end;
    this.bytes -= end * bytesPerChar + 1;
    return fits ? null : { ...item.at, chars: (item.at.chars ?? 0) + end };
  }

  /** Walks the segment while it fits, leaving `keep` unspent, and returns what is left of it. */
  fill(segment: Segment, options: FillOptions = {}, keep?: Reserve): Segment | null {
    let rest: Position | null = null;
    const take = (found: Item): boolean => {
      const item = options.textOnly ? asText(found) : found;
      return !item || options.holdBack?.(item) === true || (rest = this.offer(item, keep)) === null;
    };
    const from = walk(segment, { ...options, take }) ?? rest;
    return from && { ...segment, from };
  }

  /** What must stay unspent for the next walk to use no more than `share`. */
  allBut(share: Budget): Budget {
    return {
      maxChars: Math.max(0, this.chars - Math.ceil(share.maxChars)),
      maxElements: Math.max(0, this.elements - Math.ceil(share.maxElements)),
    };
  }
}

/** A link that stands alone is part of the text too. A frame is read in its place. */
function asText(item: Item): Item | null {
  if (item.kind !== "control" || item.role === "frame") return item;
  const text = item.role === "link" && !item.isInText ? contentOf(item.element, "seen") : "";
  const line = shorten(text, MIN_PARTIAL_LINE);
  return text
    ? { kind: "text", text: line, stretches: [], nodes: [item.element], at: item.at }
    : null;
}

function roughSize(element: Element, role: string): number {
  return role.length + Math.min(MAX_NAME, nameOf(element, role).length) + 12;
}
