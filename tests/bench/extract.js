// Collects a table of 100 pages, and one of 1,000, each in one call: node tests/bench/extract.js
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { listSite, upTo } from "../browser/lists.js";
import { serve } from "../support/mcp.js";
import { asTest } from "./timing.js";

const SIZE = 100;
const counts = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000];

for (const count of counts) {
  await asTest(async (lifetime) => {
    const site = await listSite(lifetime, { count, size: SIZE });
    const reins = await serve();
    lifetime.after(reins.close);
    const peak = async () =>
      Number(/VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${reins.pid}/status`, "utf8"))[1]) / 1024;
    await reins.ok("navigate", { url: site.url("/links") });
    const [before, start] = [await peak(), performance.now()];
    const call = { next: "Next", maxPages: 2000, path: "rows.csv" };
    const request = { name: "browser_extract", arguments: call };
    const { content } = await reins.client.callTool(request, undefined, { timeout: 900_000 });
    const seconds = (performance.now() - start) / 1000;
    const lines = (await readFile(join(reins.workspace, "rows.csv"), "utf8")).trim().split("\n");
    assert.deepEqual(
      lines.slice(1),
      upTo(count).map((n) => `${n},Item ${n},${site.url(`/item/${n}`)}`),
    );
    console.log(
      `${count} rows over ${count / SIZE} pages, exactly: ${seconds.toFixed(1)} s, a result of ` +
        `${content[0].text.length} bytes, peak memory ${before.toFixed(1)} → ${(await peak()).toFixed(1)} MB`,
    );
  });
}
