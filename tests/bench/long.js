import assert from "node:assert/strict";
import { isForNotes, overheadOf } from "../conformance/harness.js";
import { assertExit, setUp, WITH_CONTROL } from "../support/cli.js";
import { call, forever, PROTOCOLS, say } from "../support/model/index.js";
import { ownPssMegabytes } from "./memory.js";
import { asTest } from "./timing.js";

const STEPS = 500;
const TASK = "Sign each customer up";
const NOTES = "The customers up to here are signed up, and the rest are left. ".repeat(50);
const PICTURES = /data:image\/png;base64,[^"]+/g;
const BYTES_PER_TOKEN = 3;
const PICTURE_TOKENS = 1500;

/** Ten steps, one of them a screenshot, in which one customer is looked up and signed up. */
const round = (site, number) => [
  () => call("browser_navigate", { url: site.url(`/table?rows=${200 + number}`) }),
  () => call("browser_scroll", { dy: 700 }),
  () => call("browser_get_content", { query: `Customer ${100 + number}` }),
  () => call("browser_click", { selector: `#open-${100 + number}` }),
  () => call("browser_screenshot"),
  () => call("browser_navigate", { url: site.url(`/reference?${number}`) }),
  () => call("browser_navigate", { url: site.url(`/signup.html?${number}`) }),
  ({ ref }) => call("browser_type", { ref: ref("textbox", "Name"), text: `Customer ${number}` }),
  () => call("browser_type", { selector: "#email", text: `c${number}@example.test` }),
  () => call("browser_click", { selector: "#save" }),
];

function commonPrefix(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The share of all the bodies' bytes that repeat the start of the body before. */
class Repeats {
  #last = Buffer.alloc(0);
  #repeated = 0;
  #all = 0;

  add(text) {
    const body = Buffer.from(text);
    this.#repeated += commonPrefix(body, this.#last);
    this.#all += body.length;
    this.#last = body;
  }

  get percent() {
    return (100 * this.#repeated) / this.#all;
  }
}

async function longRun(t) {
  const { model, site, start } = await setUp(t, {
    protocol: "openai",
    config: { agent: { maxSteps: 2 * STEPS, maxSpend: 1000 } },
    remembers: false,
    deadlineMs: 1_800_000,
  });
  const plan = Array.from({ length: STEPS / 10 }, (_, number) => round(site, number)).flat();
  const [all, text] = [new Repeats(), new Repeats()];
  const [steps, compactedAt] = [[], []];
  let repliedAt;

  function replyTo(request) {
    if (!request.tools.includes("browser_scroll") && steps.length === 0) {
      return call("tool_search", { query: "browser_scroll" });
    }
    if (isForNotes(request)) {
      compactedAt.push(steps.length);
      return say(NOTES);
    }
    if (steps.length === STEPS) return say("All are signed up.");
    steps.push({ ms: 0, megabytes: ownPssMegabytes(running.pid) });
    return plan[steps.length - 1](request);
  }

  model.add(
    forever((request) => {
      // A compaction counts towards the step that it follows.
      if (steps.length > 0) steps.at(-1).ms += request.receivedAt - repliedAt;
      const words = request.raw.replace(PICTURES, "");
      all.add(request.raw);
      text.add(words);
      const input = Math.round(
        words.length / BYTES_PER_TOKEN + request.images.length * PICTURE_TOKENS,
      );
      const reply = { ...replyTo(request), usage: { input } };
      repliedAt = performance.now();
      return reply;
    }),
  );
  const running = start(TASK, WITH_CONTROL);
  const result = await running.finish();

  assertExit(result, 0);
  assert.deepEqual(
    result.actions.filter(({ status }) => status !== "done"),
    [],
  );
  assert.equal((await site.seen("saved")).length, STEPS / 10);
  assert.ok(compactedAt.length > 0, "the run never compacted");
  return { steps, compactedAt, repeated: all.percent, repeatedText: text.percent };
}

async function firstRequestBytes(t, protocol) {
  const { model, run } = await setUp(t, { protocol });
  model.add(say("Done."));
  assertExit(await run(TASK, ["--browser"]), 0);
  return overheadOf(model.requests[0], TASK);
}

export async function longRunTargets() {
  const first = {};
  for (const protocol of PROTOCOLS) {
    first[protocol] = await asTest((t) => firstRequestBytes(t, protocol));
  }
  const { steps, compactedAt, repeated, repeatedText } = await asTest(longRun);
  const byHundred = (field) =>
    Array.from({ length: STEPS / 100 }, (_, at) =>
      steps.slice(at * 100, (at + 1) * 100).reduce((sum, step) => sum + step[field] / 100, 0),
    );
  const [ms, megabytes] = [byHundred("ms"), byHundred("megabytes")];
  console.error({ first, compactedAt, ms, megabytes });

  const share = (name, value) => ({ name, value, limit: 90, unit: "%", atLeast: true });
  const growth = (name, means) => ({
    name: `${name}, the last hundred steps against the second`,
    value: means.at(-1) / means[1],
    limit: 1.5,
    unit: "×",
  });
  return [
    {
      name: "Prompt and tools in the first request, the largest of five APIs",
      value: Math.max(...Object.values(first)) / 1000,
      limit: 8,
      unit: "KB",
      strict: true,
    },
    share("Input bytes that repeat the previous request's prefix, over 500 steps", repeated),
    share("The same without the pictures' bytes", repeatedText),
    growth("Time per step", ms),
    growth("Memory", megabytes),
  ];
}
