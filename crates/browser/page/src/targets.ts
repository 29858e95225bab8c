/** Finds targets by selector, point or focus, and maps points between frames. */

import { roleOf } from "./affordances";
import type { FrameApi, Id, Matches, Point, Rect, Refusal } from "./api";
import { bind, lineOf, resolve } from "./bindings";
import { pageRoot } from "./dom";
import { boxOf, heightOf, intersect, pageScroller, styleOf, widthOf } from "./geometry";
import { coveredRefusal, elementAt } from "./hit";
import { surfaceOf } from "./names";
import { isOverlay } from "./overlay";
import { isPassword } from "./passwords";
import { MAX_DISCOVERY } from "./query";
import { declaredRole } from "./roles";
import { bringIntoView, scrollBy, scrollerOf } from "./scroll";
import { quote } from "./strings";
import { activeElement, climb, discoverRoots, knownRoots } from "./tree";
import { windowOnto } from "./visibility";
import { isRefusal, refusal, unsuitable } from "./refusals";
import { awaitsScroll } from "./withheld";

export function matchesOf(selector: string): Element[] | Refusal {
  discoverRoots(MAX_DISCOVERY);
  try {
    const found = [document, ...knownRoots()].flatMap((root) => [
      ...root.querySelectorAll(selector),
    ]);
    return /\[\s*value/i.test(selector) ? found.filter((element) => !isPassword(element)) : found;
  } catch {
    return unsuitable(
      `${quote(selector, 80)} is not a valid CSS selector.`,
      "Use a ref, or plain CSS.",
    );
  }
}

export function select({ selector }: { selector: string }): Matches | Refusal {
  const matches = matchesOf(selector);
  if (isRefusal(matches)) return matches;
  const found = matches.filter((element) => !isOverlay(element));
  return {
    count: found.length,
    lines: found.slice(0, 10).map((element) => lineOf(element, found.length > 1)),
  };
}

/** Where a child frame's viewport starts in ours, and how much a transform scales it. */
function placementOf(frame: Element): Point & { scaleX: number; scaleY: number } {
  const box = boxOf(frame);
  const { paddingLeft, paddingTop } = styleOf(frame);
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = frame as HTMLElement;
  const scaleX = widthOf(box) / offsetWidth || 1;
  const scaleY = heightOf(box) / offsetHeight || 1;
  const x = box.left + (clientLeft + parseFloat(paddingLeft)) * scaleX;
  return { x, y: box.top + (clientTop + parseFloat(paddingTop)) * scaleY, scaleX, scaleY };
}

export function at(point: Point): ReturnType<FrameApi["at"]> {
  const hit = elementAt(point);
  if (!hit) return unsuitable("That point is outside the viewport.", "Take a new screenshot.");
  if (declaredRole(hit) === "frame") {
    const { x, y, scaleX, scaleY } = placementOf(hit);
    return { frame: bind(hit).id, point: { x: (point.x - x) / scaleX, y: (point.y - y) / scaleY } };
  }
  return { id: bind(controlRound(hit) ?? hit).id };
}

export const controlRound = (hit: Element): Element | null =>
  climb(hit, (up) => declaredRole(up) !== null) ?? climb(hit, (up) => roleOf(up) === "clickable");

export function focused(): ReturnType<FrameApi["focused"]> {
  const element = activeElement() ?? pageRoot();
  if (!element) return { id: 0 };
  const { id } = bind(element);
  return declaredRole(element) === "frame" ? { frame: id } : { id };
}

export function reveal({ id }: { id: Id }): Rect | Refusal {
  const target = resolve(id);
  if (isRefusal(target)) return target;
  const isAhead = !surfaceOf(target.element) && awaitsScroll(target.element);
  if (isAhead) bringIntoView(target.element, "center");
  const surface = isAhead ? target.element : surfaceOf(target.element);
  if (!surface) return refusal("hidden", "The element is not visible.", "Read the page again.");
  const whole = boxOf(surface);
  const shown = intersect(whole, windowOnto(surface));
  const isCut = widthOf(shown) < widthOf(whole) - 1 || heightOf(shown) < heightOf(whole) - 1;
  if (isCut || window !== top) bringIntoView(surface, "nearest");
  const box = boxOf(surface);
  return { x: box.left, y: box.top, width: widthOf(box), height: heightOf(box) };
}

export function throughFrame(frame: Element, inner: Point, hitTest: boolean): Point | Refusal {
  const mapped = (): Point => {
    const { x, y, scaleX, scaleY } = placementOf(frame);
    return { x: x + inner.x * scaleX, y: y + inner.y * scaleY };
  };
  if (!hitTest || elementAt(mapped()) === frame) return mapped();
  bringIntoView(frame, "center");
  const scroller = scrollerOf(frame, false) ?? pageScroller();
  if (scroller && elementAt(mapped()) !== frame) {
    const view = windowOnto(frame);
    scrollBy(scroller, 0, mapped().y - (view.top + view.bottom) / 2);
  }
  const hit = elementAt(mapped());
  return hit === frame ? mapped() : coveredRefusal(hit, frame);
}
