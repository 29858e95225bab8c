import { expect, test } from "vitest";
import type { BrowserView, ChromeState, ChromeView } from "../protocol";
import { obstacleOf } from "./obstacle";

const chrome = (state: ChromeState): ChromeView => ({ name: "Chrome", state, settingsAddress: "" });
const browser: BrowserView = {
  enabled: true,
  mode: "chrome",
  program: null,
  problem: null,
  chrome: chrome("ready"),
  cdpOrigin: null,
  keepArtifactsDays: null,
  profiles: [],
};

test.each<[Partial<BrowserView>, string | null]>([
  [{ problem: "None found" }, null],
  [{ chrome: chrome("closed") }, null],
  [{ chrome: chrome("missing") }, "Browser not found"],
  [{ chrome: chrome("tooOld") }, "Browser too old"],
  [{ mode: "headed", chrome: chrome("missing") }, null],
  [{ mode: "headless", problem: "None found" }, "Browser not found"],
  [{ mode: "cdp" }, "Browser needs an address"],
  [{ mode: "cdp", cdpOrigin: "ws://browser.test", problem: "None found" }, null],
])("only the chosen browser's trouble counts: %j", (change, obstacle) => {
  expect(obstacleOf({ ...browser, ...change })).toBe(obstacle);
});
