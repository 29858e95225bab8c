/** Where keys would go, and making that the target. */

import { whenUsable } from "./aim";
import type { Id, Refusal } from "./api";
import { describe, isRefusal, locate } from "./bindings";
import { isEditable, isPageRoot } from "./dom";
import { FOCUS_MOVED, arm } from "./guard";
import { coveredRefusal } from "./hit";
import { forget } from "./memo";
import { findRegions } from "./regions";
import { declaredRole } from "./roles";
import { bringIntoView } from "./scroll";
import { noteReady } from "./settle";
import { deadlineIn } from "./timing";
import { activeElement, climb, isWithin, parentOf } from "./tree";
import { unsuitable } from "./values";
import { isInView } from "./visibility";

export function hasFocus(element: Element): boolean {
  const focused = activeElement();
  if (!focused || isWithin(focused, element)) return focused !== null;
  return isEditable(focused) && isWithin(element, focused);
}

/** Keys sent to such an element would go to a control or a frame inside it. */
function surrounds(element: Element): boolean {
  const focused = activeElement();
  if (!focused || isPageRoot(focused) || !isWithin(focused, element)) return false;
  return focused !== element || declaredRole(focused) === "frame";
}

export function surroundsFocus({ id }: { id: Id }): boolean {
  const target = locate(id);
  return !isRefusal(target) && surrounds(target.element);
}

export function behindModal(element: Element): Refusal | null {
  const { modal, overlays } = findRegions();
  if (!modal || [modal, ...overlays].some((root) => isWithin(element, root))) return null;
  return coveredRefusal(modal, element, modal);
}

export function takeFocus(element: Element): void {
  if (hasFocus(element)) return;
  if (!isInView(element)) bringIntoView(element, "center");
  const host = isEditable(element)
    ? climb(element, (at) => !isEditable(parentOf(at) ?? document.head))
    : element;
  if (host instanceof HTMLElement) HTMLElement.prototype.focus.call(host, { preventScroll: true });
  else if (host instanceof SVGElement) host.focus({ preventScroll: true });
  forget();
}

export async function focus(request: { id: Id; timeoutMs: number }): Promise<null | Refusal> {
  const target = await whenUsable(request.id, true, deadlineIn(request.timeoutMs));
  if (isRefusal(target)) return target;
  const { element, binding } = target;
  if (surrounds(element)) return FOCUS_MOVED;
  if (isPageRoot(element)) {
    // Keys go to whichever frame has the focus.
    if (window !== top) window.focus();
  } else {
    takeFocus(element);
    if (surrounds(element)) {
      return unsuitable(
        `The ${describe(binding)} passed the focus on, so no key was pressed. Press it without a target.`,
      );
    }
    if (!hasFocus(element)) {
      const message = `The ${describe(binding)} does not take the focus. Click it, then press the key without a target.`;
      return behindModal(element) ?? unsuitable(message);
    }
  }
  noteReady(element);
  arm(target, "keys");
  return null;
}
