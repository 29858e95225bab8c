import type { ActionStatus } from "../protocol";

export const STATUS_LABELS: Record<ActionStatus, string> = {
  waiting: "Waiting",
  running: "Running",
  done: "Done",
  failed: "Failed",
  denied: "Denied",
  notStarted: "Not started",
  unknown: "Outcome unknown",
};
