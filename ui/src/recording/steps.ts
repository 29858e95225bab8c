import type { ActionView } from "../protocol";

export type RecordedState = "recorded" | "removed" | "unrepeatable";

export const RECORDED_LABELS: Record<RecordedState, string> = {
  recorded: "Recorded",
  removed: "Removed",
  unrepeatable: "Cannot be replayed",
};

/** Null for what Reins did itself. */
export function recordedStateOf({
  isRecorded,
  status,
  isUndone,
}: ActionView): RecordedState | null {
  if (!isRecorded) return null;
  if (isUndone) return "removed";
  return status === "failed" ? "unrepeatable" : "recorded";
}
