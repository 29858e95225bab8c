import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { descendantsOf } from "../support/processes.js";

const IDLE_MS = 60_000;

async function cpuSeconds(pid) {
  const ticks = [pid, ...(await descendantsOf(pid))].map((each) => {
    const fields = readFileSync(`/proc/${each}/stat`, "utf8").split(") ").at(-1).split(" ");
    return Number(fields[11]) + Number(fields[12]);
  });
  return ticks.reduce((sum, each) => sum + each) / Number(execFileSync("getconf", ["CLK_TCK"]));
}

/** The share of one core that a process and its children use over the next minute. */
export async function percentOfCore(pid) {
  const before = await cpuSeconds(pid);
  await pause(IDLE_MS);
  return (((await cpuSeconds(pid)) - before) / (IDLE_MS / 1000)) * 100;
}
