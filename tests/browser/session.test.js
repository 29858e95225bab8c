import assert from "node:assert/strict";
import { test } from "node:test";
import { startChromium } from "../support/chromium.js";
import { serve } from "../support/mcp.js";
import { assertHolds, ownReins, sharedReins } from "./harness.js";

const shared = sharedReins();

test("a named profile keeps its cookies between runs, and a throw-away one does not", async (t) => {
  const { reins, site, open } = await ownReins(t);
  await reins.ok("session", { profile: "work" });
  assertHolds(await open("/sign-in/ada"), "Inbox of ada");

  const later = await serve({ box: reins });
  t.after(later.close);
  await later.refused("session", { profile: "work" }, /in use/);
  await reins.client.close();

  const url = site.url("/inbox");
  assertHolds(await later.ok("navigate", { url }), "Nobody is signed in");
  await later.ok("session", { profile: "Work" });
  assertHolds(await later.ok("navigate", { url }), "Inbox of ada");
  await later.ok("session", { profile: "" });
  assertHolds(await later.ok("navigate", { url }), "Nobody is signed in");
  await later.close();
});

test("a viewport applies to the open page and to later tabs", async (t) => {
  const { reins, site, open } = await shared(t);
  const expression = "[innerWidth, innerHeight, devicePixelRatio].join(' ')";
  await open("/ledger.html");
  await reins.ok("session", { viewport: { width: 390, height: 844, scale: 2 } });
  assertHolds(await reins.ok("execute_js", { expression }), "390 844 2");

  await reins.ok("tabs", { action: "open", url: site.url("/board.html") });
  assertHolds(await reins.ok("execute_js", { expression }), "390 844 2");
  await reins.ok("screenshot");
  await reins.ok("click", { x: 50, y: 50 });
  assert.equal((await site.seen("click")).length, 1);
});

test("what cannot be done is refused, and the open page stays", async (t) => {
  const { reins, open } = await shared(t);
  await open("/ledger.html");
  for (const [input, reason] of [
    [{ profile: "../escape" }, /letters, digits/],
    [{ profile: "x".repeat(41) }, /1 to 40/],
    [{ mode: "chrome", profile: "work" }, /headless and headed/],
    [{ mode: "firefox" }, /headless/],
    [{ viewport: { width: 0, height: 600 } }, /viewport/],
    [{ viewport: { width: 800, height: 1e6 } }, /viewport/],
    [{ mode: "cdp" }, /No debugging address/],
    [{ mode: "chrome" }, /denied/i],
  ]) {
    await reins.refused("session", input, reason);
  }
  assertHolds(await reins.ok("get_content"), "Balance");
});

test("a window with no display is a clear error, and headless still works", async (t) => {
  const { reins, open } = await shared(t);
  await reins.refused("session", { mode: "headed" }, /no display/);
  assertHolds(await open("/ledger.html"), "Balance");
});

test("an endpoint from the config is not used where nobody can be asked", async (t) => {
  const chromium = await startChromium();
  t.after(() => chromium.close());
  const config = { tools: { browser: { mode: "cdp", cdpUrl: chromium.httpUrl } } };
  const { reins, open } = await ownReins(t, { config });

  await reins.refused("session", { mode: "cdp" }, /denied/i);
  assertHolds(await open("/ledger.html"), "Balance");
  assert.equal((await chromium.tabs()).length, 1);
});
