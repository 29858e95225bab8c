/** What a recording tells the driver. `src/record/heard.rs` mirrors these types. */

import type { Facts, Pager, RecordingCommand } from "../api";
import { bind } from "../bindings";
import { facts } from "../forms";
import { activity, onMutation, watch } from "../mutations";
import { isRefusal } from "../refusals";
import { startTimer } from "../timing";

/** The driver adds this to our world in a recorded tab, so no script of the page can call it. */
declare const reinsRecord: (message: string) => void;

export const isRecorded = (): boolean => "reinsRecord" in globalThis;

/** The page model's own, in `crates/page`. */
export type Act =
  | { click: { kind: "single" | "double" | "triple" | "right" | "middle"; modifiers: string[] } }
  | { edit: { how: Edit; text: string; enter: boolean } }
  | { press: { key: string; times: number } }
  | { upload: { files: string[] } }
  | { keep: { value: string } }
  | { collect: { list: { selector: string; headers: string[]; next?: Pager } } }
  | { other: { what: string } }
  | "hover"
  | "drag";
export type Edit = "replace" | "append" | "prepend" | "choose" | "set" | "clear";

/** It is sent as soon as it begins, since the page may be gone by its end, and again when it changes. */
export interface Gesture {
  id: number;
  /** Null if it turned out to be no step. */
  act: Act | null;
  /** Absent if they are as before. */
  targets?: Facts[];
  /** False for one that is a step only if something comes of it, such as a click on plain text. */
  isSure: boolean;
  /** False while the button is down, or more keys may follow. */
  isOver: boolean;
}

type Message =
  | { gesture: Gesture }
  | { signIn: { field: Facts | null; asksWho: boolean } }
  | { secret: string }
  | { command: RecordingCommand }
  | { notice: string }
  /** A script, and not the user, is reloading the page or going through the history. */
  | "scripted";

const REACTION_MS = 1000;

let latest: Gesture | undefined;
let stopWatching: (() => void) | undefined;
let described = { contentChanges: -1, facts: new WeakMap<Element, Facts>() };

export const latestGesture = (): Gesture | undefined => latest;

export function send(message: Message): void {
  reinsRecord(JSON.stringify(message));
}

function factsOf(element: Element): Facts | null {
  const found = facts({ id: bind(element).id });
  return isRefusal(found) ? null : found;
}

/** Comparing a control with its namesakes takes a while, so this is first called before the button goes down. */
export function describe(...elements: Element[]): Facts[] {
  watch();
  if (described.contentChanges !== activity.contentChanges) forgetFacts();
  return elements.flatMap((element) => {
    const known = described.facts.get(element) ?? factsOf(element);
    if (known) described.facts.set(element, known);
    return known ?? [];
  });
}

export const isDescribed = (element: Element): boolean =>
  described.contentChanges === activity.contentChanges && described.facts.has(element);

function forgetFacts(): void {
  described = { contentChanges: activity.contentChanges, facts: new WeakMap() };
}

/** Calls back if the page shows or hides something before long, and before the next gesture. */
function onReaction(reacted: () => void): void {
  watch();
  const before = activity.contentChanges;
  const stop = onMutation(() => {
    if (activity.contentChanges === before) return;
    stop();
    reacted();
  });
  stopWatching = stop;
  startTimer(stop, REACTION_MS);
}

export function start(
  act: Act | null,
  targets: Facts[],
  { isSure = true, isOver = true }: Partial<Gesture> = {},
): Gesture {
  stopWatching?.();
  const gesture: Gesture = { id: (latest?.id ?? 0) + 1, act, isSure, isOver };
  latest = gesture;
  if (!isSure) onReaction(() => revise(gesture, { isSure: true }));
  revise(gesture, { targets });
  return gesture;
}

export function revise(gesture: Gesture, change: Partial<Gesture>): void {
  // A field's value and a box's tick are part of the facts, and change with no mutation.
  if (gesture.act !== "hover") forgetFacts();
  activity.isActing = true;
  activity.actedAt = performance.now();
  Object.assign(gesture, change, { targets: undefined });
  send({ gesture: { ...gesture, targets: change.targets } });
}

export function modifiersOf(event: MouseEvent | KeyboardEvent): string[] {
  return ["Control", "Alt", "Meta", "Shift"].filter((key) => event.getModifierState(key));
}
