import { startChromium } from "../support/chromium.js";
import { binary, sandbox } from "../support/sandbox.js";
import { connectMcp } from "./mcp.js";

const TAB_COUNTS = [1, 100];
const browsers = new Map();

/** With more than one tab, the last is on a site of its own and never answers again. */
async function withTabs(count, pages) {
  const chromium = await startChromium();
  browsers.set(count, chromium);
  for (let open = 1; open < count; open++) {
    const loaded = pages.nextLoad();
    const url = open < count - 1 ? pages.table(50) : pages.frozen;
    await fetch(`${chromium.httpUrl}/json/new?${url}`, { method: "PUT" });
    await loaded;
  }
  return chromium;
}

async function attachOnce(contestant, pages, count) {
  const chromium = browsers.get(count) ?? (await withTabs(count, pages));
  if ((await chromium.tabs()).length !== count) throw new Error(`Not ${count} tabs`);
  const box = await sandbox();
  // This makes Reins treat it as the user's own browser.
  const env = { ...box.env, REINS_BROWSER_USER_DATA_DIR: chromium.profile };
  const args = ["serve", "--mode", "auto", "--allow-host", "127.0.0.1", "--cdp", chromium.httpUrl];
  const mcp = await connectMcp(binary("reins"), args, { ...box, env });
  const { url, heading } = pages.small();
  await contestant.measure(`attach${count}`, heading, () =>
    mcp.call("browser_navigate", { url, timeoutMs: 30_000 }),
  );
  await mcp.close();
  await box.remove();
  await chromium.closeTab(url);
  while ((await chromium.tabs()).length > count);
}

/** Connecting, opening a tab of our own and reading a first page, beside one tab and beside 100. */
export const attach = {
  name: "attach",
  warmUps: 2,
  suits: (driver) => driver.attaches,
  async turn(contestant, pages) {
    for (const count of TAB_COUNTS.reverse()) await attachOnce(contestant, pages, count);
  },
  close: () => Promise.all([...browsers.values()].map((chromium) => chromium.close())),
};
