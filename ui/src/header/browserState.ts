import { obstacleOf } from "../browser/obstacle";
import type { BrowserView, SessionView } from "../protocol";

interface BrowserState {
  label: string;
  tone: "on" | "off" | "attention";
}

export function browserState(browser: BrowserView, session: SessionView): BrowserState {
  if (!browser.enabled) return { label: "Browser off", tone: "off" };
  const obstacle = obstacleOf(browser);
  if (obstacle !== null) return { label: obstacle, tone: "attention" };
  if (!session.browser) return { label: "Browser from next session", tone: "attention" };
  return { label: "Browser on", tone: "on" };
}
