import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { isForNotes } from "../conformance/harness.js";
import { BROWSER_READY, setUp } from "../support/app/index.js";
import { hasEnded, signal } from "../support/app/programs.js";
import { allEnd } from "../support/extensions.js";
import { fixtureServer } from "../support/mcp-servers.js";
import { call, forever, say } from "../support/model/index.js";
import { browserOf, descendantsOf, webViewOf } from "../support/processes.js";
import { seeded } from "../support/random.js";
import { calls } from "../support/team.js";
import { until } from "../support/until.js";
import { allocatedMegabytes } from "./memory.js";
import { asTest, median } from "./timing.js";

const ROUNDS = Number(process.env.REINS_SOAK_CALLS ?? 10_000) / 10;
/** Memory is a mean over this many rounds, since it rises and falls with each compaction. */
const WINDOW = ROUNDS / 20;
const KILL_CHANCE = 0.03;
const ROUND_MS = 1000;
const HANG_MS = 90_000;
const BYTES_PER_TOKEN = 3;

/** Ten browser calls, and one to the MCP server. */
const round = (site, number) =>
  calls(
    ["browser_navigate", { url: site.url(`/table?rows=${30 + (number % 50)}`) }],
    ["browser_scroll", { dy: 300 + (number % 97) }],
    ["browser_get_content", { query: `Customer ${number % 30}` }],
    ["browser_click", { selector: `#open-${1 + (number % 29)}` }],
    ["browser_navigate", { url: site.url(`/signup.html?${number}`) }],
    ["browser_type", { selector: "#name", text: `Customer ${number}` }],
    ["browser_type", { selector: "#email", text: `c${number}@example.test` }],
    ["browser_click", { selector: "#save" }],
    ["browser_get_content", { maxChars: 1000 + number }],
    [number % 20 ? "browser_diagnostics" : "browser_screenshot", {}],
    ["notes_echo", { text: `Round ${number}` }],
  );

async function sample(pid) {
  const [family, webView] = [await descendantsOf(pid), await webViewOf(pid)];
  return {
    family,
    core: allocatedMegabytes(pid),
    webView: webView.reduce((sum, child) => sum + allocatedMegabytes(child.pid), 0),
    files: readdirSync(`/proc/${pid}/fd`).length,
    processes: family.length,
  };
}

async function soak(t) {
  const notes = await fixtureServer(t, "notes");
  const config = {
    ...BROWSER_READY,
    agent: { maxSteps: 10 * ROUNDS, maxMinutes: 600 },
    tools: { ...BROWSER_READY.tools, mcpServers: [notes.entry] },
  };
  const { start, model, site } = await setUp(t, { config, protocol: "openai", remembers: false });
  const app = await start();
  const random = seeded("soak");
  const samples = [];
  const counts = { browserKills: 0, serverKills: 0, done: 0, failed: 0, longestRoundMs: 0 };
  let heardAt = performance.now();
  let isOver = false;

  const victims = {
    browserKills: async () => (await browserOf(app.pid)).main,
    serverKills: async () => (await notes.pids()).at(-1),
  };
  async function kill(kind) {
    const pid = await victims[kind]().catch(() => undefined);
    if (!pid || (await hasEnded(pid))) return;
    signal(pid, "SIGKILL");
    counts[kind]++;
  }

  async function replyTo(request) {
    if (isForNotes(request)) return say("The customers up to here are signed up.");
    const wanted = ["browser_scroll", "browser_diagnostics", "notes_echo"];
    const missing = wanted.find((name) => !request.tools.includes(name));
    if (missing) return call("tool_search", { query: missing });
    for (const { name, text } of request.results.slice(-11))
      if (name === "notes_echo") counts[text.includes("Round") ? "done" : "failed"]++;
    samples.push(await sample(app.pid));
    isOver = samples.length > ROUNDS;
    if (isOver) return say("All are signed up.");
    if (samples.length % WINDOW === 0) console.error({ ...samples.at(-1), family: samples.length });
    for (const kind of Object.keys(victims))
      if (random() < KILL_CHANCE) setTimeout(kill, random() * ROUND_MS, kind);
    return round(site, samples.length);
  }

  model.add(
    forever(async (request) => {
      counts.longestRoundMs = Math.max(counts.longestRoundMs, performance.now() - heardAt);
      heardAt = performance.now();
      const input = Math.round(request.raw.length / BYTES_PER_TOKEN);
      return { ...(await replyTo(request)), usage: { input } };
    }),
  );
  await app.click("switch", "Session Auto");
  await app.click("button", "Turn on Auto");
  await app.send(`Sign each customer up at ${site.origin}`);
  await until("the soak to end", () => isOver || performance.now() - heardAt > HANG_MS, Infinity);
  if (!isOver)
    assert.fail(`It hung:\n${await app.evaluate(() => document.body.innerText.slice(-2000))}`);
  await app.finished("All are signed up.");
  await app.quit();
  await allEnd([...new Set(samples.flatMap(({ family }) => family))]);
  return {
    samples,
    counts: { ...counts, saved: site.events.filter(({ name }) => name === "saved").length },
  };
}

export async function soakTargets() {
  const { samples, counts } = await asTest(soak);
  const [early, late] = [samples.slice(WINDOW * 1.5, WINDOW * 2.5), samples.slice(-WINDOW)];
  const mean = (part, of) => part.reduce((sum, each) => sum + of(each), 0) / part.length;
  const growth = (of) => mean(late, of) / mean(early, of);
  const added = (of) => median(late.map(of)) - median(early.map(of));
  console.error(counts);
  return [
    {
      name: "Memory of the core, against the first thousand calls",
      value: growth(({ core }) => core),
      limit: 1.2,
      unit: "×",
    },
    {
      name: "The same with the web view",
      value: growth(({ core, webView }) => core + webView),
      limit: 1.2,
      unit: "×",
    },
    { name: "File descriptors added", value: added(({ files }) => files), limit: 0, unit: "" },
    { name: "Processes added", value: added(({ processes }) => processes), limit: 0, unit: "" },
  ];
}
