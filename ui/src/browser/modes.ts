import type { BrowserMode } from "../protocol";

interface BrowserModeFacts {
  label: string;
  description: string;
  /** How the browser is named away from the choice itself. */
  title: string;
}

export const BROWSER_MODES: Record<BrowserMode, BrowserModeFacts> = {
  chrome: {
    label: "Your Chrome",
    description: "Signed in as you, in a tab of its own. It cannot be contained.",
    title: "Your own browser",
  },
  headed: {
    label: "Window",
    description: "A separate browser, signed in nowhere. Watch it as it works.",
    title: "A browser in its own window",
  },
  headless: {
    label: "Headless",
    description: "A separate browser, signed in nowhere. It works out of sight.",
    title: "A browser with no window",
  },
  cdp: {
    label: "Debugging address",
    description: "A browser that you run or rent, with whatever it is signed in to.",
    title: "A browser at a debugging address",
  },
};

export const BROWSER_MODE_NAMES = Object.keys(BROWSER_MODES) as BrowserMode[];

export const USE_WINDOW_HINT = `Changes the browser in Settings to “${BROWSER_MODES.headed.label}”`;
