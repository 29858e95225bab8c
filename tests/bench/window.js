import { setTimeout as pause } from "node:timers/promises";
import { setUp } from "../support/app/index.js";
import { openWindow } from "../support/app/window.js";
import { forever, say } from "../support/model/index.js";
import { calls } from "../support/team.js";
import { isForNotes } from "../conformance/harness.js";
import { pssMegabytes } from "./memory.js";
import { percentOfCore } from "./processor.js";
import { asTest, median, quantile } from "./timing.js";

const STARTS = 9;
const SETTLE_MS = 4000;
const CALLS_AT_ONCE = 50;
const REPLY = "Here is **one more** finding, with `code` and a few plain words.\n\n".repeat(40);

/** Both are timed until the page has a text box with the focus. */
async function starts(t) {
  const { desktop, model, atEnd } = await setUp(t);
  const results = { "reins-app": [], "examples/empty": [] };
  for (let round = 0; round <= STARTS; round++) {
    for (const [name, list] of Object.entries(results)) {
      const app = await openWindow(desktop, model.env, atEnd, name);
      await app.eventually("the focus", () =>
        app.evaluate(() => document.activeElement.matches("textarea")),
      );
      const ms = performance.now() - app.launchedAt;
      await pause(SETTLE_MS);
      if (round > 0) list.push({ ms, megabytes: pssMegabytes([app.pid]) });
      await app.quit();
    }
  }
  const medians = Object.values(results).map((list) => ({
    ms: median(list.map(({ ms }) => ms)),
    megabytes: median(list.map(({ megabytes }) => megabytes)),
  }));
  return { reins: medians[0], empty: medians[1] };
}

async function idlePercent(t) {
  const app = await (await setUp(t)).start();
  await app.find("textbox", "Message");
  await pause(SETTLE_MS);
  return percentOfCore(app.pid);
}

/** Runs in the page, from when the reply begins until it ends. */
function recordFrames() {
  window.frameTimes = [];
  let last;
  const frame = (now) => {
    const isStreaming = document.querySelector('article[aria-busy="true"]');
    if (isStreaming && last) window.frameTimes.push(now - last);
    last = isStreaming && now;
    window.hasStreamed = !isStreaming && window.frameTimes.length > 0;
    if (!window.hasStreamed) requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

/** A long run keeps only its latest items in the window. */
async function showWholeChat(app) {
  const askForEarlier = () => {
    const button = document.querySelector(".earlier button");
    if (button?.ariaDisabled === "false") button.click();
    return !button;
  };
  await app.eventually("the whole chat", () => app.evaluate(askForEarlier));
}

async function frameTime(t, items) {
  const config = { agent: { maxSteps: items } };
  const { start, model } = await setUp(t, { config, remembers: false });
  let made = 0;
  let filled;
  const isFull = new Promise((resolve) => (filled = resolve));
  model.add(
    forever((request) => {
      if (isForNotes(request)) return say("Searching.");
      if (made > items) return say(REPLY, { paceMs: 10 });
      if (made === items) return (made++, filled(), say("Full."));
      const search = () => ["local_search", { query: `word ${made++}` }];
      return calls(...Array.from({ length: CALLS_AT_ONCE }, search));
    }),
  );
  const app = await start();
  await app.send("Search for each word");
  await isFull;
  await app.finished("Full.");
  await showWholeChat(app);
  await pause(SETTLE_MS);
  await app.evaluate(recordFrames);
  await app.send("Report");
  await pause(SETTLE_MS * 2);
  await app.eventually("the reply's end", () => app.evaluate(() => window.hasStreamed));
  return quantile(await app.evaluate(() => window.frameTimes), 0.95);
}

export async function windowTargets() {
  const { reins, empty } = await asTest(starts);
  const idle = await asTest(idlePercent);
  const [short, long] = [
    await asTest((t) => frameTime(t, 50)),
    await asTest((t) => frameTime(t, 5000)),
  ];
  console.error({ reins, empty, short, long });
  const ratio = (name, value, limit) => ({ name, value, limit, unit: "×" });
  return [
    ratio("Start to a usable composer, against an empty window", reins.ms / empty.ms, 1.3),
    ratio("Idle memory, against an empty window", reins.megabytes / empty.megabytes, 1.3),
    { name: "Idle use of a core", value: idle, limit: 1, unit: "%", strict: true },
    ratio("p95 frame time with 5,000 items, against 50", long / short, 1.5),
  ];
}
