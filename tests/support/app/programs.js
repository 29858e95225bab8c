import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { until } from "../until.js";

const ownTools = fileURLToPath(new URL("../../../.tools/bin", import.meta.url));

export function program(name) {
  const folders = [ownTools, "/usr/libexec", ...process.env.PATH.split(delimiter)];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new Error(`${name} is missing. To install it, run scripts/test`);
  return path;
}

/** Starts a program in a process group of its own, which `stop` ends whole. */
export function startProgram(name, args, { env, input } = {}) {
  const child = spawn(program(name), args, { env, detached: true });
  const exited = once(child, "exit");
  const output = { stdout: "", stderr: "" };
  for (const stream of Object.keys(output)) {
    child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
  }
  child.stdin.on("error", () => {}).end(input);
  let isStopped = false;
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;

  /** Polls `check`, and fails at once if the program ends first. */
  const ready = (check) =>
    until(`${name} to be ready`, () => {
      if (hasEnded()) throw new Error(`${name} ended early:\n${output.stderr}`);
      return check();
    });

  return {
    pid: child.pid,
    output,
    ready,
    firstLine: () => ready(() => /^(.+)\n/.exec(output.stdout)?.[1]),
    async stop() {
      // Once its leader has been collected, the group's id may be another's.
      if (isStopped) return;
      isStopped = true;
      signal(-child.pid, "SIGTERM");
      await exited;
      signal(-child.pid, "SIGKILL");
      child.stdout.destroy();
      child.stderr.destroy();
    },
  };
}

export function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** A zombie counts as ended, since its parent may never collect it. */
export async function hasEnded(pid) {
  const status = await readFile(`/proc/${pid}/status`, "utf8").catch(() => "");
  return !/^State:\s+[^ZX]/m.test(status);
}
