import type { ActionView } from "../protocol";

export type RecordedState = "recorded" | "removed" | "unrepeatable";

export const RECORDED_LABELS: Record<RecordedState, string> = {
  recorded: "Recorded",
  removed: "Removed",
  unrepeatable: "Cannot be replayed",
};

/** Null for what Reins did itself, which has a result once it has ended. */
export function recordedStateOf(action: ActionView, hasRecording: boolean): RecordedState | null {
  const { tool, result, status, isUndone } = action;
  const hasEnded = status === "done" || status === "failed";
  if (!hasRecording || !hasEnded || result !== null || !tool.startsWith("browser.")) return null;
  if (isUndone) return "removed";
  return status === "failed" ? "unrepeatable" : "recorded";
}
