/** Waiting, and counting the timers and frames that the page asks for. */

import { forget } from "./memo";
import { onMutation } from "./mutations";

/** A hidden frame gets no animation frames, so a timer stands in. */
const FRAME_FALLBACK_MS = 40;
const own = { timers: 0, frames: 0 };

let aborts = 0;

/** Makes every wait that is under way throw, so that nothing after it runs. */
export function abortWaits(): void {
  aborts++;
}

export function startTimer(run: () => void, ms: number): number {
  own.timers++;
  return setTimeout(run, ms);
}

function startFrame(run: () => void): number {
  own.frames++;
  return requestAnimationFrame(run);
}

export interface Scheduled {
  timers: number;
  frames: number;
}

/** All worlds draw their ids from one sequence, so the ids that are not ours are the page's. */
export function scheduledByPage(): Scheduled {
  const timer = startTimer(() => undefined, 1000);
  const frame = startFrame(() => undefined);
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  return { timers: timer - own.timers, frames: frame - own.frames };
}

/** Waits for `subscribe` to call back, for `ms` at most. */
export async function waitFor(
  ms: number,
  subscribe?: (wake: () => void) => () => void,
): Promise<void> {
  let unsubscribe: (() => void) | undefined;
  let timer = 0;
  const abortsBefore = aborts;
  await new Promise<void>((resolve) => {
    timer = startTimer(resolve, Math.max(0, ms));
    unsubscribe = subscribe?.(resolve);
  });
  clearTimeout(timer);
  unsubscribe?.();
  forget();
  if (aborts !== abortsBefore) throw new Error("The call was abandoned");
}

/** Lets the tasks that are already queued run, without a timer's delay. */
export function nextTurn(): Promise<void> {
  return waitFor(50, (wake) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = wake;
    port2.postMessage(null);
    return () => port1.close();
  });
}

export async function nextFrame(): Promise<void> {
  await waitFor(FRAME_FALLBACK_MS, (wake) => {
    const frame = startFrame(wake);
    return () => cancelAnimationFrame(frame);
  });
  await nextTurn();
}

export function nextMutation(ms: number): Promise<void> {
  return waitFor(ms, onMutation);
}

export function deadlineIn(ms: number): () => number {
  const end = performance.now() + ms;
  return () => end - performance.now();
}
