import { obstacleOf } from "../browser/obstacle";
import { lacksPermission } from "../desktop/permission";
import type { BrowserView, DesktopView, SessionView } from "../protocol";

export interface ToolState {
  label: string;
  tone: "on" | "off" | "attention";
  /** What needs attention, where the label does not say. */
  note?: string;
}

export function browserState(browser: BrowserView, session: SessionView): ToolState {
  if (!browser.enabled) return { label: "Browser off", tone: "off" };
  const obstacle = obstacleOf(browser);
  if (obstacle !== null) return { label: obstacle, tone: "attention" };
  if (!session.browser) return { label: "Browser from next session", tone: "attention" };
  return { label: "Browser on", tone: "on" };
}

export function desktopState(desktop: DesktopView, session: SessionView): ToolState {
  if (!desktop.enabled) return { label: "Desktop off", tone: "off" };
  if (desktop.problem !== null)
    return { label: "Desktop off", tone: "attention", note: desktop.problem };
  if (lacksPermission(desktop))
    return { label: "Desktop on", tone: "attention", note: "Desktop control needs a permission" };
  if (!session.computer)
    return { label: "Desktop on", tone: "attention", note: "Desktop on from the next session" };
  return { label: "Desktop on", tone: "on" };
}
