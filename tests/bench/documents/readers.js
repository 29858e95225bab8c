// Reins and markitdown, each as a function from a path to its text and time.
import { execFile, spawn } from "node:child_process";
import { copyFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { assertExit, setUp } from "../../support/cli.js";
import { call, forever, say } from "../../support/model/index.js";
import { asTest, timed } from "../timing.js";

const near = (path) => fileURLToPath(new URL(path, import.meta.url));
const PYTHON_BIN = near("../../../.tools/documents/bin");
const GO_ON = /\n\(The rest was left out\. Go on with (.*)\.\)$/m;
// So that the longest document takes one run, with no compaction.
const TOKENS = 10_000_000;
const ROOMY = {
  config: { agent: { maxSteps: 2000, maxSpend: 100_000, maxContextTokens: TOKENS } },
  contextWindow: TOKENS,
  remembers: false,
  deadlineMs: 900_000,
};

function nextArguments(result) {
  const pairs = GO_ON.exec(result)?.[1].matchAll(/(\w+): ("(?:[^"\\]|\\.)*"|\w+)/g);
  return pairs && Object.fromEntries([...pairs].map(([, key, value]) => [key, JSON.parse(value)]));
}

/** Adds up the time from each action's first event to its last. */
function actionClock(started) {
  const clock = { ms: 0 };
  let [unfinished, since] = [""];
  started.onOutput((chunk) => {
    const now = performance.now();
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop();
    for (const { type, status } of lines.filter(Boolean).map((line) => JSON.parse(line))) {
      if (type !== "action") continue;
      if (status !== "running") clock.ms += now - (since ?? now);
      since = status === "running" ? now : undefined;
    }
  });
  return clock;
}

/** `ms` is the time in the tool, and `turnsMs` that from each reply to the next request. */
export const readWithReins = (file, { once = false, ...first } = {}) =>
  asTest(async (lifetime) => {
    const { model, workspace, start } = await setUp(lifetime, ROOMY);
    const path = basename(file);
    await copyFile(file, join(workspace, path));
    const asked = new Set();
    let [turnsMs, repliedAt] = [0];
    model.add(
      forever(({ lastResult, receivedAt }) => {
        turnsMs += receivedAt - (repliedAt ?? receivedAt);
        const next = lastResult ? !once && nextArguments(lastResult.text) : first;
        if (!next || asked.has(JSON.stringify(next))) return say("Done.");
        asked.add(JSON.stringify(next));
        repliedAt = performance.now();
        return call("local_read", { path, ...next });
      }),
    );
    const started = start("Read the document");
    const clock = actionClock(started);
    const run = await started.finish();
    assertExit(run, 0);
    const last = run.actions.at(-1);
    const isWhole = last.status === "done" && (once || !GO_ON.test(last.result));
    return {
      text: run.actions
        .map(({ result }) => result.replace(GO_ON, "").replace(/^.*\n?/, ""))
        .join("\n"),
      error: isWhole ? undefined : last.result.trim().split("\n").at(-1),
      calls: run.actions.length,
      ms: clock.ms,
      turnsMs,
    };
  });

export function startPeer() {
  const child = spawn(join(PYTHON_BIN, "python"), [near("peer.py")], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async read(file) {
      child.stdin.write(`${file}\n`);
      return JSON.parse((await lines.next()).value);
    },
    close: () => child.stdin.end(),
  };
}

export const timeColdPeer = (file) =>
  timed(() => promisify(execFile)(join(PYTHON_BIN, "markitdown"), [file], { maxBuffer: Infinity }));

export const peerReads = (file) => /\.(pdf|docx|pptx|xlsx)$/.test(file);
