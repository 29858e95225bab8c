import type { Artifact } from "../protocol";
import { isDeletable } from "./kinds";

const DAY = 86_400_000;
const USUAL_DAYS = [7, 30, 90];

/** Null is off. A number from the config is offered beside the usual ones. */
export function cleanUpChoices(configured: number | null): (number | null)[] {
  const days = new Set(configured === null ? USUAL_DAYS : [...USUAL_DAYS, configured]);
  return [null, ...[...days].sort((a, b) => a - b)];
}

/** What keeping files for `days` would delete at once. The core spares files of no session. */
export function dueForCleanUp(artifacts: Artifact[], days: number, now: number): Artifact[] {
  return artifacts.filter(
    (own) => isDeletable(own) && own.sessionId !== null && now - own.savedAt >= days * DAY,
  );
}

export function countDays(days: number): string {
  return `${days} ${days === 1 ? "day" : "days"}`;
}
