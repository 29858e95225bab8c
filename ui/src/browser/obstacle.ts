import type { BrowserView } from "../protocol";

/** What stops the chosen browser from being used at all. A call can wait out anything less. */
export function obstacleOf({ mode, problem, chrome, cdpOrigin }: BrowserView): string | null {
  switch (mode) {
    case "chrome":
      if (chrome.state === "tooOld") return "Browser too old";
      return chrome.state === "missing" ? "Browser not found" : null;
    case "cdp":
      return cdpOrigin === null ? "Browser needs an address" : null;
    case "headed":
    case "headless":
      return problem === null ? null : "Browser not found";
  }
}
