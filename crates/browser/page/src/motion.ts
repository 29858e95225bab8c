/** Tells whether something is moving, without spending a frame on what plainly is not. */

import { attr } from "./dom";
import { boxOf, centreOf } from "./geometry";
import { activity, lastRestyled, watch } from "./mutations";
import { lastScrolledByPage } from "./scroll";
import { nextFrame } from "./timing";
import { isWithin, knownRoots, parentOf } from "./tree";

const MOVES =
  /^(transform|translate|scale|rotate|left|right|top|bottom|inset|offset|margin|padding|(max|min)?(width|height)|grid|flex)/i;
const SHOWS = /^(opacity|visibility|display|clip|contentVisibility)/;
const PLACED_INLINE = /(^|[;\s-])(left|right|top|bottom|transform|translate)\s*:(?!\s*0(px)?(;|$))/;
/** Scripts that animate by timer take a step at least this often. */
const SCRIPT_STEP_MS = 110;

export function runningAnimations(): Animation[] {
  return [document, ...knownRoots().slice(-100)]
    .flatMap((root) => root.getAnimations())
    .filter(
      (animation) => animation.playState === "running" && animation.timeline === document.timeline,
    );
}

export function subjectOf({ effect }: Animation): Element | null {
  return effect instanceof KeyframeEffect && !effect.pseudoElement ? effect.target : null;
}

function animates({ effect }: Animation, properties: RegExp): boolean {
  if (!(effect instanceof KeyframeEffect)) return false;
  const isAnimated = (key: string): boolean => key !== "offset" && properties.test(key);
  return effect.getKeyframes().some((frame) => Object.keys(frame).some(isAnimated));
}

export function affectsReading(animation: Animation): boolean {
  return animates(animation, MOVES) || animates(animation, SHOWS);
}

export function remainingMs(animation: Animation): number {
  const end = Number(animation.effect?.getComputedTiming().endTime ?? 0);
  return (end - Number(animation.currentTime ?? 0)) / Math.abs(animation.playbackRate || 1);
}

/** How long the element must stay put before no script can still be moving it. */
function scriptDoubtMs(element: Element): number {
  watch();
  let latest = -Infinity;
  for (let at: Element | null = element; at; at = parentOf(at)) {
    if (PLACED_INLINE.test(attr(at, "style") ?? "")) {
      latest = Math.max(latest, activity.watchingSince, lastRestyled(at));
    }
  }
  return latest + SCRIPT_STEP_MS - performance.now();
}

/** Returns false as soon as the element is seen to move. */
export async function isStill(element: Element, timeLeft: () => number): Promise<boolean> {
  const moving = runningAnimations().filter(
    (animation) => subjectOf(animation) && animates(animation, MOVES),
  );
  const carrying = moving.filter((animation) => isWithin(element, subjectOf(animation) as Element));
  if (carrying.some((animation) => remainingMs(animation) < timeLeft())) {
    await nextFrame();
    return false;
  }
  const doubtMs = carrying.length > 0 ? SCRIPT_STEP_MS : scriptDoubtMs(element);
  const mayBePushed =
    moving.some((animation) => animates(animation, /height|width|margin|padding|grid/i)) ||
    performance.now() - lastScrolledByPage() < 50;
  if (doubtMs <= 0 && !mayBePushed) return true;

  const start = centreOf(boxOf(element));
  const until = performance.now() + Math.max(doubtMs, 20);
  do {
    await nextFrame();
    const { x, y } = centreOf(boxOf(element));
    if (Math.hypot(x - start.x, y - start.y) > 0.5) return false;
  } while (performance.now() < until);
  return true;
}
