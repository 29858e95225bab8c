import type { DesktopView } from "../protocol";

/** Whether the system still withholds something that desktop control cannot do without. */
export function lacksPermission({ checks }: DesktopView): boolean {
  return checks.some(
    ({ ability, state }) =>
      ability !== "inspect" && (state === "needsPermission" || state === "needsRestart"),
  );
}
