import type { BrowserView, SessionView } from "../protocol";

interface BrowserState {
  label: string;
  tone: "on" | "off" | "attention";
}

export function browserState(browser: BrowserView, session: SessionView): BrowserState {
  if (!browser.enabled) return { label: "Browser off", tone: "off" };
  if (browser.problem !== null) return { label: "Browser not found", tone: "attention" };
  if (!session.browser) return { label: "Browser from next session", tone: "attention" };
  return { label: "Browser on", tone: "on" };
}
