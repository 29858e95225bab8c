import assert from "node:assert/strict";
import { after } from "node:test";
import { serve } from "../support/mcp.js";
import { startSite } from "../support/site.js";

/** A fixture server that lives as long as the test. */
export async function siteFor(t, options) {
  const site = await startSite(options);
  t.after(() => site.close());
  return site;
}

function scene(reins, site) {
  return { reins, site, open: (path) => reins.ok("navigate", { url: site.url(path) }) };
}

/** A site and a `reins serve` for this test alone. `options` may be a function of the site. */
export async function ownReins(t, options) {
  const site = await siteFor(t);
  const reins = await serve(typeof options === "function" ? options(site) : options);
  t.after(() => reins.close());
  return scene(reins, site);
}

/** One `reins serve` for the file. The function returned gives each test a fresh site. */
export function sharedReins(options) {
  let started;
  after(async () => (await started)?.close());
  return async (t) => {
    const reins = await (started ??= serve(options));
    // A dialog or a hang left by one failure would fail every test after it.
    t.after(async () => t.passed || (await reins.call("reset")));
    return scene(reins, await siteFor(t));
  };
}

/** A path with a query string. */
export const withQuery = (path, query) => `${path}?${new URLSearchParams(query)}`;

export function assertHolds({ text }, ...parts) {
  for (const part of parts) assert.ok(text.includes(part), `Expected "${part}" in:\n${text}`);
}

export function assertLacks({ text }, ...parts) {
  const found = parts.filter((part) => text.includes(part));
  assert.ok(found.length === 0, `Did not expect ${found.join(", ")} in:\n${text}`);
}

export function assertInOrder(result, ...parts) {
  assertHolds(result, ...parts);
  const sorted = parts.toSorted((a, b) => result.text.indexOf(a) - result.text.indexOf(b));
  assert.deepEqual(sorted, parts);
}

/** Holds `work` to a deadline. A busy machine can stall any one try, so the best of three counts. */
export async function within(deadlineMs, work) {
  const times = [];
  while (times.length < 3) {
    const start = performance.now();
    const result = await work();
    times.push(Math.round(performance.now() - start));
    if (times.at(-1) < deadlineMs) return result;
  }
  assert.fail(`Expected an answer within ${deadlineMs} ms; it took ${times.join(", ")} ms`);
}

/** Gives `work` a very long timeout, and fails if the call simply sat it out. */
export async function promptly(work) {
  const timeoutMs = 30_000;
  const start = performance.now();
  const result = await work(timeoutMs);
  assert.ok(performance.now() - start < timeoutMs, `Waited out the timeout:\n${result.text}`);
  return result;
}
