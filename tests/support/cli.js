import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { startModel } from "./model/index.js";
import { binary, sandbox } from "./sandbox.js";
import { startSite } from "./site.js";

// Only turns a hang into a failure.
const DEADLINE_MS = 120_000;

export const ON_LOOPBACK = ["--browser", "--allow-host", "127.0.0.1"];
export const WITH_CONTROL = [...ON_LOOPBACK, "--allow", "control"];

/**
 * `reins` in a sandbox, with a scripted model and the fixture site, all ended with the test.
 * In any `env` argument, `undefined` removes a variable.
 */
export async function setUp(t, { config, deadlineMs, ...modelOptions } = {}) {
  const box = await sandbox({ config });
  const model = await startModel(modelOptions);
  const site = await startSite();
  const { killAll, ...commandLine } = commandLineOf(box, model, deadlineMs);

  t.after(async () => {
    await killAll();
    await site.close();
    await box.remove();
    await model.close().catch((error) => {
      // A test that has already failed would hide this, the likelier cause.
      t.diagnostic(error.message);
      throw error;
    });
  });

  return { box, home: box.home, workspace: box.workspace, model, site, ...commandLine };
}

/** `reins`, with the home and the workspace of a sandbox. */
export function commandLineOf(box, model, deadlineMs = DEADLINE_MS) {
  const program = binary("reins");
  const processes = [];

  /** `wrapper` is a command that runs the rest of its arguments. */
  function launch(args, env, wrapper = []) {
    const options = { cwd: box.workspace, env: { ...box.env, ...model.env, ...env } };
    const [first, ...rest] = [...wrapper, program, ...args];
    const started = startProcess(first, rest, options, deadlineMs);
    processes.push(started);
    return started;
  }

  /** Starts `reins run --json` and leaves it running. */
  function start(task, flags = [], env, wrapper) {
    const started = launch(["run", "--json", ...flags, ...(task ? [task] : [])], env, wrapper);
    return { ...started, finish: async () => withEvents(await started.finished) };
  }

  const reins = (args, env) => launch(args, env).finished;

  async function sessions(...args) {
    const result = await reins(["sessions", ...args, "--json"]);
    assertExit(result, 0);
    return JSON.parse(result.stdout);
  }

  return {
    async killAll() {
      for (const started of processes) started.kill("SIGKILL");
      await Promise.allSettled(processes.map((started) => started.finished));
    },
    launch,
    reins,
    start,
    run: (task, flags, env) => start(task, flags, env).finish(),
    sessions,
  };
}

function startProcess(program, args, options, deadlineMs) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of Object.keys(output)) {
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  }
  const finished = new Promise((resolve, reject) => {
    const deadline = setTimeout(() => {
      child.kill("SIGKILL");
      reject(new Error(`reins ${args.join(" ")} hung\n${transcript(output)}`));
    }, deadlineMs);
    child.on("error", reject).on("close", (code, signal) => {
      clearTimeout(deadline);
      resolve({ code, signal, ...output });
    });
  });

  return {
    finished,
    pid: child.pid,
    onOutput: (listener) => child.stdout.on("data", listener),
    onErrorOutput: (listener) => child.stderr.on("data", listener),
    kill: (signal) => child.kill(signal),

    /** Waits for `moment`, and fails at once if the process ends before it. */
    async reach(moment) {
      const early = await Promise.race([moment.then(() => undefined), finished]);
      assert.ok(!early, `reins ended early\n${transcript(output)}`);
    },
  };
}

function withEvents(result) {
  const lines = result.stdout.split("\n").filter(Boolean);
  const events = lines.map((line) => JSON.parse(line));
  return {
    ...result,
    events,
    sessionId: events[0]?.sessionId,
    end: events.findLast((event) => event.type === "end"),
    actions: ofType(events, "action").filter((action) => action.status !== "running"),
  };
}

const transcript = ({ stdout, stderr }) => `stdout:\n${stdout}\nstderr:\n${stderr}`;

export const ofType = (events, type) => events.filter((event) => event.type === type);

export const textsOf = (events, type) => ofType(events, type).map((event) => event.text);

/** Actions as "tool status" lines, for comparing a whole run at once. */
export const outcomes = (actions) => actions.map(({ tool, status }) => `${tool} ${status}`);

export function assertExit(result, code) {
  assert.equal(result.code, code, `exit ${result.code}, not ${code}\n${transcript(result)}`);
}

export function assertIncludes(text, part) {
  assert.ok(text.includes(part), `${JSON.stringify(part)} is not in:\n${text}`);
}
