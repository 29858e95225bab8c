import { dispatch } from "../backend";
import type { BrowserView } from "../protocol";
import { goToSession, shell } from "../state/shell.svelte";
import type { Intent } from "./commands";

/** Rejects with a message for the user. */
export async function perform(
  intent: Intent,
  sessionId: string,
  browser: BrowserView,
): Promise<unknown> {
  switch (intent.type) {
    case "message":
      return dispatch({ type: "send", sessionId, text: intent.text });
    case "open":
      return shell.open(intent.overlay);
    case "panel":
      return shell.openPanel(intent.tab);
    case "session":
      return goToSession(intent.sessionId);
    case "browser":
      return dispatch({ type: "setBrowser", enabled: intent.enabled, mode: browser.mode });
    case "computer":
      return dispatch({ type: "setComputer", enabled: intent.enabled });
    case "mode":
      return dispatch({ type: "setMode", sessionId, mode: intent.mode });
    case "mistake":
      throw new Error(intent.message);
  }
}
