import type { DesktopView } from "../protocol";

/** Whether the system still withholds something that desktop control cannot do without. */
export function lacksPermission({ checks }: DesktopView): boolean {
  return checks.some(
    ({ ability, state }) =>
      ability !== "inspect" && (state === "needsPermission" || state === "needsRestart"),
  );
}

/** Nothing unless it is known to work. */
export function workingKey({ shortcut, shortcutProblem }: DesktopView): string | null {
  return shortcutProblem === null ? shortcut : null;
}
