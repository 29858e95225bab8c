import type { Budget } from "./api";
import type { Item, Position } from "./lines";
import { MAX_NAME, nameOf } from "./names";
import { breakIndex, byteLength } from "./strings";
import { type Segment, type Visitor, walk } from "./walk";

/** Room for an element's line, so that the default read stays under 7.5 KB in any script. */
const BYTES_PER_ELEMENT = 105;
const MIN_PARTIAL_LINE = 120;

/** Takes items while they fit. */
export class Allowance {
  readonly items: Item[] = [];
  chars: number;
  elements: number;
  private bytes: number;

  constructor(
    budget: Budget,
    private readonly sizeOf: (element: Element, role: string) => number = roughSize,
  ) {
    this.chars = budget.maxChars;
    this.elements = budget.maxElements;
    this.bytes = Math.max(1000, budget.maxChars + budget.maxElements * BYTES_PER_ELEMENT);
  }

  /** Returns null if the item was taken whole, and otherwise where the rest of it starts. */
  offer(item: Item, keep: Budget = { maxChars: 0, maxElements: 0 }): Position | null {
    const isFirst = this.items.length === 0;
    if (item.kind === "control") {
      if (this.elements <= keep.maxElements)
        return isFirst && keep.maxElements === 0 ? null : item.at;
      const size = this.sizeOf(item.element, item.role);
      if (size > this.bytes && !isFirst) return item.at;
      this.elements--;
      this.bytes -= size;
      this.items.push(item);
      return null;
    }
    const bytesPerChar = byteLength(item.text) / item.text.length;
    const room = Math.floor(Math.min(this.chars - keep.maxChars, this.bytes / bytesPerChar));
    const fits = item.text.length <= room;
    if (!fits && room < (isFirst ? 2 : MIN_PARTIAL_LINE)) {
      return isFirst && keep.maxChars === 0 ? null : item.at;
    }
    const end = breakIndex(item.text, 0, room);
    this.items.push(fits ? item : { ...item, text: item.text.slice(0, end).trimEnd() });
    this.chars -= end;
    this.bytes -= end * bytesPerChar + 1;
    return fits ? null : { ...item.at, chars: (item.at.chars ?? 0) + end };
  }

  /** Walks the segment while it fits, leaving `keep` unspent, and returns what is left of it. */
  fill(segment: Segment, options: Omit<Visitor, "take"> = {}, keep?: Budget): Segment | null {
    let rest: Position | null = null;
    const take = (item: Item): boolean => (rest = this.offer(item, keep)) === null;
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

function roughSize(element: Element, role: string): number {
  return role.length + Math.min(MAX_NAME, nameOf(element, role).length) + 12;
}
