import { agentBrowserBatch, agentBrowserCli, agentBrowserMcp } from "./agent-browser.js";
import { devtools } from "./devtools.js";
import { floor } from "./floor.js";
import { playwright } from "./playwright.js";
import { reins } from "./reins.js";

/**
 * A driver's `connect(cdpUrl, sandbox)` gives a session with `navigate`, `read`, `click`, `type`
 * and `fill`. Each makes the fewest calls that show the page's new state, and returns that text.
 * The floor aside, none is given a script or a selector, or has its own waiting turned off.
 */
export const DRIVERS = {
  floor,
  reins,
  playwright,
  devtools,
  "agent-browser": agentBrowserMcp,
  "agent-browser-batch": agentBrowserBatch,
  "agent-browser-cli": agentBrowserCli,
};
