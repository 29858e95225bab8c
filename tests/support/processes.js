import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { hasEnded } from "./app/programs.js";
import { until } from "./until.js";

const read = (pid, file) => readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");

export async function descendantsOf(pid) {
  const threads = await readdir(`/proc/${pid}/task`).catch(() => []);
  const lists = await Promise.all(threads.map((thread) => read(pid, `task/${thread}/children`)));
  const children = lists.join(" ").split(" ").filter(Boolean).map(Number);
  return [...children, ...(await Promise.all(children.map(descendantsOf))).flat()];
}

/** The processes that WebKit has started for the app, each with its name. */
export async function webViewOf(app) {
  const named = async (pid) => ({ pid, name: await read(pid, "comm") });
  const family = await Promise.all((await descendantsOf(app)).map(named));
  return family.filter(({ name }) => name.startsWith("WebKit"));
}

/** The processes, profile and environment of the browser that `pid` has started. */
export async function browserOf(pid) {
  const pids = await descendantsOf(pid);
  for (const main of pids) {
    const command = (await read(main, "cmdline")).replaceAll("\0", " ");
    const profile = /--user-data-dir=(\S+)/.exec(command)?.[1];
    const isWrapper = ["sh\n", "bwrap\n"].includes(await read(main, "comm"));
    if (profile && !isWrapper && !command.includes("--type=")) {
      return {
        pids: [main, ...(await descendantsOf(main))],
        main,
        profile,
        environment: await read(main, "environ"),
      };
    }
  }
  throw new Error(`Process ${pid} has started no browser`);
}

/** The local ports of the open connections to a loopback port, from the kernel's table. */
export async function connectionsTo(port) {
  const ESTABLISHED = "01";
  const portOf = (address) => parseInt(address.split(":")[1], 16);
  const rows = (await read("self", "net/tcp")).trim().split("\n").slice(1);
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , remote, state]) => state === ESTABLISHED && portOf(remote) === Number(port))
    .map(([, local]) => portOf(local));
}

/** Waits until nothing is left of what `browserOf` found. */
export async function assertGone({ pids, profile }) {
  await until("every process to end", async () =>
    (await Promise.all(pids.map(hasEnded))).every(Boolean),
  );
  await until("the profile to go", () => !existsSync(dirname(profile)));
}
