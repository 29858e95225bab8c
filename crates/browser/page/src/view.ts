/** Finds where the part of a scrolled page or list that is in view begins. */

import { childElements, firstElement, hasAtMost, matches, nextElement } from "./dom";
import { boxOf, displayOf, heightOf, isScrollable, positionOf, scrollStateOf } from "./geometry";
import { declaredRole } from "./roles";
import { shadowOf } from "./tree";
import { mayShowContent, windowOnto } from "./visibility";

const LINEAR_SEARCH = 64;

/** A child at or shortly before the first that reaches below `top`. */
function seek(parent: Element, top: number): Element | null {
  const shadow = shadowOf(parent);
  const children = shadow?.children ?? childElements(parent);
  const isAbove = (index: number): boolean => {
    let child = children.item(index);
    for (let left = 8; child && left > 0 && heightOf(boxOf(child)) === 0; left--) {
      child = nextElement(child);
    }
    return child !== null && heightOf(boxOf(child)) > 0 && boxOf(child).bottom <= top;
  };
  let [low, high] = [0, LINEAR_SEARCH];
  while (isAbove(high)) [low, high] = [high, high * 2];
  while (high - low > LINEAR_SEARCH) {
    const middle = (low + high) >> 1;
    if (isAbove(middle)) low = middle;
    else high = middle;
  }
  return children.item(low);
}

function isIndivisible(element: Element): boolean {
  if (declaredRole(element) || isScrollable(element)) return true;
  if (!firstElement(element) && !shadowOf(element)) return true;
  return matches(element, "p,pre,tr,[role=row],h1,h2,h3,h4,label,svg") && hasAtMost(element, 200);
}

function descend(parent: Element, top: number, skip?: ReadonlySet<Node>): Element | null {
  let left = 2000;
  for (let child = seek(parent, top); child && left-- > 0; child = nextElement(child)) {
    const box = boxOf(child);
    const hasBox = heightOf(box) > 0;
    if ((hasBox && box.bottom <= top) || skip?.has(child) || !mayShowContent(child)) continue;
    if (/fixed|sticky/.test(positionOf(child))) continue;
    if (hasBox && (box.top >= top || isIndivisible(child))) return child;
    const inner = hasBox || displayOf(child) !== "inline" ? descend(child, top, skip) : null;
    if (inner) return inner;
  }
  return null;
}

/** Null if the root's content starts in view. */
export function firstInView(root: Element, skip?: ReadonlySet<Node>): Element | null {
  if (isScrollable(root)) {
    return scrollStateOf(root).y > 0 ? descend(root, boxOf(root).top, skip) : null;
  }
  const { top } = windowOnto(root);
  return boxOf(root).top < top - 1 ? descend(root, top, skip) : null;
}
