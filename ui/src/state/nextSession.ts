import type { SessionView, SettingsView } from "../protocol";

/** What is turned on but missing from this session, as words for a sentence. */
export function missingFrom(session: SessionView, { browser, desktop }: SettingsView): string[] {
  const missing = [];
  if (browser.enabled && !session.browser) missing.push("the browser");
  if (desktop.enabled && desktop.problem === null && !session.computer) missing.push("the desktop");
  return missing;
}
