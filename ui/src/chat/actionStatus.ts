import type { ActionStatus, ActionView } from "../protocol";

type ShownStatus = ActionStatus | "stopped";

export function shownStatus({ status, wasStopped }: ActionView): ShownStatus {
  return wasStopped ? "stopped" : status;
}

export const STATUS_LABELS: Record<ShownStatus, string> = {
  waiting: "Waiting",
  running: "Running",
  done: "Done",
  failed: "Failed",
  stopped: "Stopped",
  denied: "Denied",
  pending: "Sent to the inbox",
  notStarted: "Not started",
  unknown: "Outcome unknown",
};

/** What came of an action, where its row says so in no other way. */
export function reasonOf({ status, rule, result, note, refusedHost }: ActionView): string | null {
  if (refusedHost !== null) return null;
  if (status === "denied" || status === "pending") return rule;
  if (note !== null) return note;
  if (status !== "failed" && status !== "notStarted") return null;
  return result?.trim().split("\n")[0] || null;
}

const PLACES_TO_CHECK = new Map([
  ["browser", "the site"],
  ["routine", "the site"],
  ["computer", "the app"],
  ["local", "the file"],
]);

/** What to do about an action whose outcome is unknown. */
export function adviceOf({ tool, tier }: Pick<ActionView, "tool" | "tier">): string {
  if (tier === "read" || tool === "browser.wait_for")
    return "It changes nothing, so you can ask again.";
  const place = PLACES_TO_CHECK.get(tool.split(".")[0] ?? "") ?? "whether it took effect";
  return `Reins will not repeat it: check ${place} before you ask again.`;
}
