import type { BadgeFacts } from "../common/badge";
import type { OccurrenceState, OccurrenceView, ScheduleState, WaitingRun } from "../protocol";

export const SCHEDULE_STATES: Record<ScheduleState, BadgeFacts> = {
  active: { label: "Active", meaning: "It runs by itself", tone: "active" },
  paused: { label: "Paused", meaning: "It does not run until you resume it", tone: "halted" },
  needsApproval: {
    label: "Needs approval",
    meaning: "It does not run until you approve it again",
    tone: "attention",
  },
};

const OCCURRENCE_STATES: Record<OccurrenceState, BadgeFacts> = {
  waiting: { label: "Waiting", meaning: "It runs once its turn comes", tone: "pending" },
  running: { label: "Running", meaning: "It is under way", tone: "active" },
  done: { label: "Done", meaning: "It ran to its end", tone: "active" },
  failed: { label: "Failed", meaning: "It did not reach its end", tone: "failed" },
  unknown: { label: "Unknown", meaning: "A change may or may not have been made", tone: "failed" },
  stopped: { label: "Stopped", meaning: "You stopped it, or Reins quit", tone: "halted" },
  skipped: { label: "Skipped", meaning: "Nothing ran", tone: "pending" },
  refused: {
    label: "Refused",
    meaning: "The file cannot be used, and is left as it is",
    tone: "failed",
  },
};

const ASKING: BadgeFacts = {
  label: "Needs your answer",
  meaning: "It waits in the inbox",
  tone: "attention",
};

export function badgeOf({ state, sessionId }: OccurrenceView, waiting: WaitingRun[]): BadgeFacts {
  const asks = state === "running" && waiting.some((run) => run.sessionId === sessionId);
  return asks ? ASKING : OCCURRENCE_STATES[state];
}
