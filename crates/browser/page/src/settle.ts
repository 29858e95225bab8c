/** Waits for the work that an action caused, and for nothing else. */

import { MESSAGES } from "./announcements";
import { announceBeforeLeaving } from "./announcements";
import type { Settled } from "./api";
import { hintsOf, isEditable, isElement, matches, rawText } from "./dom";
import { isCodeEditor } from "./editors";
import { deliveryCount, listen } from "./guard";
import { hasDelegationRoot } from "./listeners";
import { affectsReading, remainingMs, runningAnimations, subjectOf } from "./motion";
import { activity, touchedNodes, watch } from "./mutations";
import { isSmallPage } from "./snapshot";
import * as timing from "./timing";
import { activeElement, climb, findLandmarks, isWithin } from "./tree";
import { takeInView } from "./changes";
import { listenForPrompts, savePdfInstead } from "./prompts";
import { noteSelection } from "./restyled";
import { isInProgress } from "./strings";
import { CONTROLS } from "./roles";

const MAX_TURNS = 8;
const MAX_FRAMES = 2;
const TIMER_WAIT_MS = 400;
const SECOND_CLICK_WAIT_MS = 650;
const DEBOUNCE_WAIT_MS = 1000;
const ANIMATION_WAIT_MS = 600;
const BUSY_WAIT_MS = 600;
const POPUP_WAIT_MS = 150;
/** Scripts that animate take a step at least this often. */
const STEP_MS = 40;

interface Action {
  url: string;
  changes: number;
  contentChanges: number;
  steps: number;
  deliveries: number;
  /** How many of the page's timers and frames are accounted for. */
  scheduled: timing.Scheduled;
  knownAnimations: WeakSet<Animation>;
  knownBusy: WeakSet<Element>;
  pressed?: WeakRef<Element>;
  hasWaitedForTimer: boolean;
  download: boolean;
}

let action: Action | undefined;

const busyElements = (): Element[] => findLandmarks("[aria-busy=true]");

function noteDownload(event: NavigateEvent): void {
  if (action && event.downloadRequest !== null) action.download = true;
}

export function begin(): void {
  listen();
  navigation.addEventListener("navigate", noteDownload);
  navigation.addEventListener("navigate", announceBeforeLeaving);
  navigation.addEventListener("navigate", savePdfInstead);
  watch();
  activity.isActing = true;
  activity.actedAt = performance.now();
  activity.version++;
  listenForPrompts();
  noteSelection();
  action = {
    url: location.href,
    changes: activity.changes,
    contentChanges: activity.contentChanges,
    steps: activity.steps,
    deliveries: deliveryCount(),
    scheduled: timing.scheduledByPage(),
    knownAnimations: new WeakSet(runningAnimations()),
    knownBusy: new WeakSet(busyElements()),
    hasWaitedForTimer: false,
    download: false,
  };
}

/** What the page did while we waited for the target is not the action's doing. */
export function noteReady(element: Element): void {
  takeInView();
  if (!action) return;
  action.pressed = new WeakRef(element);
  if (action.deliveries !== deliveryCount()) return;
  watch();
  action.scheduled = timing.scheduledByPage();
  action.changes = activity.changes;
  action.contentChanges = activity.contentChanges;
  action.steps = activity.steps;
}

/** What the latest action was aimed at. */
export const actedOn = (): Element | undefined => action?.pressed?.deref();

async function quiet(): Promise<void> {
  for (let turn = 0, calm = 0; turn < MAX_TURNS && calm < 2; turn++) {
    const before = activity.changes;
    await timing.nextTurn();
    calm = activity.changes === before ? calm + 1 : 0;
  }
}

/**
 * After input Chrome holds the page's tasks back until it has painted, so a turn costs up to a
 * frame. That is worth it only where work may be queued unseen: by a framework's scheduler (on a
 * large page its root is not surveyed), or by the browser for `hashchange`, `toggle` and `close`.
 */
function isPlainlyDone(current: Action): boolean {
  watch();
  if (activity.changes === current.changes || location.href !== current.url) return false;
  const queuesEvents = climb(current.pressed?.deref() ?? null, (at) =>
    matches(at, "a,summary,dialog,[popovertarget]"),
  );
  return !queuesEvents && !hasDelegationRoot() && isSmallPage();
}

async function waitUntil(isDone: () => boolean, ms: number): Promise<boolean> {
  const timeLeft = timing.deadlineIn(ms);
  while (!isDone() && timeLeft() > 0) await timing.nextMutation(timeLeft());
  const done = isDone();
  if (done) await quiet();
  return done;
}

/** A picker that opens a moment after the focus comes would stay open if the focus had left by then. */
export async function awaitPopup(): Promise<void> {
  watch();
  const { contentChanges } = activity;
  await waitUntil(() => activity.contentChanges !== contentChanges, POPUP_WAIT_MS);
}

async function awaitFrames(current: Action): Promise<void> {
  for (let count = 0; count < MAX_FRAMES; count++) {
    if (timing.scheduledByPage().frames === current.scheduled.frames) return;
    current.scheduled.frames = timing.scheduledByPage().frames;
    await timing.nextFrame();
  }
  current.scheduled.frames = timing.scheduledByPage().frames;
}

/** Editors set timers for their own housekeeping on every key. */
function maySuggest(): boolean {
  const field = activeElement();
  if (field && isCodeEditor(field)) return false;
  return !field || !isEditable(field) || matches(field, "[role=combobox],[aria-autocomplete]");
}

/** A list marks a clicked row at once, and opens it only when no second click has come. */
function mayOpenRow(current: Action): boolean {
  const pressed = current.pressed?.deref();
  if (!pressed || deliveryCount() === current.deliveries || matches(pressed, "button,input,select"))
    return false;
  const row = climb(pressed, (at) => matches(at, "tr,[role=row]"));
  return (
    row !== null &&
    ![...touchedNodes()].some(
      (node) => !isElement(node) || (!matches(node, CONTROLS) && node !== row),
    )
  );
}

/** Returns whether a timer of the action may still be waiting to fire. */
async function awaitTimers(
  current: Action,
  typed: boolean,
  timeLeft: () => number,
): Promise<boolean> {
  const { timers } = timing.scheduledByPage();
  if (timers === current.scheduled.timers) return false;
  current.scheduled.timers = timers;
  const { contentChanges } = activity;
  await timing.waitFor(0);
  const hasAnswered = (): boolean => activity.contentChanges !== contentChanges;
  const hasChanged = (): boolean => activity.changes !== current.changes;
  if (typed && !maySuggest()) return false;
  const opensRow = !typed && mayOpenRow(current);
  if (current.hasWaitedForTimer || (!typed && !opensRow && hasChanged())) return !hasAnswered();
  current.hasWaitedForTimer = true;
  const limit = Math.min(
    typed ? DEBOUNCE_WAIT_MS : opensRow ? SECOND_CLICK_WAIT_MS : TIMER_WAIT_MS,
    timeLeft(),
  );
  return !(await waitUntil(typed || opensRow ? hasAnswered : hasChanged, limit));
}

/** Returns whether an animation that the action started is still running. */
async function awaitAnimations(current: Action, timeLeft: () => number): Promise<boolean> {
  const pressed = current.pressed?.deref();
  const started = runningAnimations().filter((animation) => {
    const subject = subjectOf(animation);
    if (current.knownAnimations.has(animation) || !subject) return false;
    // A ripple or a hover effect on the control itself shows nothing new.
    const isFeedback = pressed && matches(pressed, "a,button,input") && isWithin(subject, pressed);
    return !isFeedback && affectsReading(animation) && remainingMs(animation) < Infinity;
  });
  for (const animation of started) current.knownAnimations.add(animation);
  const short = started.filter((animation) => remainingMs(animation) <= ANIMATION_WAIT_MS);
  if (short.length > 0) {
    await timing.waitFor(Math.min(Math.max(...short.map(remainingMs)) + 50, timeLeft()), (wake) => {
      void Promise.allSettled(short.map((animation) => animation.finished)).then(wake);
      return () => undefined;
    });
    await quiet();
  }
  return short.length < started.length;
}

/** The same for an animation that a script makes step by step. */
async function awaitSteps(current: Action, timeLeft: () => number): Promise<boolean> {
  const patience = timing.deadlineIn(Math.min(ANIMATION_WAIT_MS, timeLeft()));
  while (activity.steps !== current.steps) {
    if (patience() <= 0) return true;
    current.steps = activity.steps;
    await timing.waitFor(STEP_MS);
    watch();
  }
  return false;
}

async function awaitBusy(current: Action, timeLeft: () => number): Promise<boolean> {
  if (activity.changes === current.changes) return false;
  const busy = busyElements().filter((element) => !current.knownBusy.has(element));
  if (busy.length === 0) return false;
  for (const element of busy) current.knownBusy.add(element);
  const isDone = (): boolean =>
    !busy.some((at) => at.isConnected && matches(at, "[aria-busy=true]"));
  return !(await waitUntil(isDone, Math.min(BUSY_WAIT_MS, timeLeft())));
}

/** Most timers are housekeeping. One matters while the page shows nothing new, or only a promise. */
function showsOutcome(current: Action): boolean {
  if (activity.contentChanges === current.contentChanges) return false;
  const promises = (node: Node): boolean =>
    isInProgress(rawText(node).slice(0, 200).trim()) ||
    (isElement(node) && /spinner|loading/i.test(hintsOf(node)));
  const shown = [...touchedNodes()];
  return shown.some((node) => rawText(node).trim() !== "") && !shown.some(promises);
}

/** A page often slides in the answer to the form that led to it, just after it has loaded. */
async function awaitEntrance(timeLeft: () => number): Promise<void> {
  const MAX_WAIT_MS = 600;
  const bringsMessage = (animation: Animation): boolean => {
    const { effect } = animation;
    if (!(effect instanceof KeyframeEffect) || !effect.target?.closest(MESSAGES)) return false;
    const frames = effect.getKeyframes();
    const fadesIn = Number(frames[0]?.opacity) < Number(frames.at(-1)?.opacity);
    return fadesIn && Number(effect.getComputedTiming().endTime) <= MAX_WAIT_MS;
  };
  const entrances = document.getAnimations().filter(bringsMessage);
  if (entrances.length === 0) return;
  await timing.waitFor(Math.min(MAX_WAIT_MS, timeLeft()), (wake) => {
    void Promise.allSettled(entrances.map((animation) => animation.finished)).then(wake);
    return () => undefined;
  });
}

export async function settle(request: { typed: boolean; timeoutMs: number }): Promise<Settled> {
  const timeLeft = timing.deadlineIn(request.timeoutMs);
  if (!action) await awaitEntrance(timeLeft);
  if (!action) begin();
  const current = action as Action;
  if (!isPlainlyDone(current)) await quiet();
  const before = { ...current.scheduled };
  await awaitFrames(current);
  const hasTimer = await awaitTimers(current, request.typed, timeLeft);
  const isAnimating = await awaitAnimations(current, timeLeft);
  const hasScheduled =
    before.frames !== current.scheduled.frames || before.timers !== current.scheduled.timers;
  const isStepping = hasScheduled && (await awaitSteps(current, timeLeft));
  const isBusy = await awaitBusy(current, timeLeft);
  watch();
  return {
    changed: activity.changes !== current.changes,
    pending: (hasTimer && !showsOutcome(current)) || isAnimating || isStepping || isBusy,
    download: current.download,
  };
}
