// Lets a model that has only a shell play an errand, and see only what its driver would show it.
import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, open, readFile, writeFile } from "node:fs/promises";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { hasEnded } from "../../support/app/programs.js";
import { DRIVERS } from "./drivers.js";
import { ERRANDS } from "./list.js";
import { hasRecord } from "./records.js";
import { stateOf } from "./state.js";

const CALLS = `[{"name": "TOOL", "args": {...}}, ...]`;

// A player reads this, so it leaves out "start ERRAND --again", which discards an earlier attempt.
const USAGE = `Usage: scripts/bench-errands play DRIVER COMMAND

  start ERRAND    Starts the app and the browser, and prints the task. Each errand starts once
  tools           Prints the driver's instructions and tool definitions
  turn            Runs one turn from standard input, and prints the results. A turn is
                  ${CALLS}
                  or, for agent-browser, a bare command line for its shell tool
  more            Prints the next part of a long output
  finish ANSWER   Gives the last answer, prints right or wrong, and stops everything

Only turn and finish are counted.
DRIVER: ${Object.keys(DRIVERS).join(", ")}
ERRAND: ${Object.keys(ERRANDS).join(", ")}`;

const [driver, command, ...args] = process.argv.slice(2);

function fail(message, code = 1) {
  console.error(message);
  process.exit(code);
}

async function running() {
  const daemon = await readFile(stateOf(driver).daemon, "utf8").then(JSON.parse, () => undefined);
  return daemon && !(await hasEnded(daemon.pid)) ? daemon : undefined;
}

/** A turn of many waits can take longer than `fetch` will wait. */
async function ask(command, args) {
  const { control } = (await running()) ?? fail("No errand is under way. Start one first.");
  const sent = request(control, { method: "POST" }).end(JSON.stringify({ command, args }));
  const [response] = await once(sent, "response");
  const body = await text(response);
  return response.statusCode === 200 ? body : fail(body);
}

async function start([errand, flag]) {
  if (!Object.hasOwn(ERRANDS, errand)) fail(USAGE, 2);
  const state = stateOf(driver);
  const earlier = await running();
  if (flag === "--again") {
    if (earlier) await ask("down");
  } else if (earlier) {
    fail(`${earlier.errand} is under way. Finish it first.`);
  } else if (existsSync(state.begun(errand)) || hasRecord(driver, errand)) {
    fail(`${errand} has been begun before, and cannot be started twice.`);
  }

  await mkdir(state.folder, { recursive: true, mode: 0o700 });
  const log = await open(state.log, "w");
  const daemon = fork(new URL("daemon.js", import.meta.url), [driver, errand], {
    detached: true,
    stdio: ["ignore", log.fd, log.fd, "ipc"],
  });
  const [outcome] = await Promise.race([once(daemon, "message"), once(daemon, "exit")]);
  await log.close();
  if (outcome !== "ready") fail(`${errand} did not start:\n${await readFile(state.log, "utf8")}`);
  daemon.disconnect();
  daemon.unref();
  await writeFile(state.begun(errand), "");
  return ask("task");
}

/** A model's API lets no malformed call through, so one is refused here and not counted. */
function callsIn(input) {
  if (driver === "agent-browser" && /^[^[{]/.test(input)) {
    return [{ name: "shell", args: { command: input } }];
  }
  try {
    const calls = JSON.parse(input).map(({ name, args = {}, ...others }) => {
      if (typeof name === "string" && Object.keys(others).length === 0) return { name, args };
      throw new Error("A call has a name and args, and nothing else");
    });
    if (calls.length === 0) throw new Error("There is no call");
    return calls;
  } catch (error) {
    fail(`Not run, and not counted. A turn is ${CALLS}\n${error.message}`);
  }
}

const commands = {
  start,
  tools: () => ask("tools"),
  more: () => ask("more"),
  turn: async () => ask("turn", callsIn((await text(process.stdin)).trim())),
  async finish() {
    if (args.length !== 1) fail(USAGE, 2);
    const verdict = await ask("finish", args);
    await ask("down");
    return verdict;
  },
};

if (!Object.hasOwn(DRIVERS, driver) || !Object.hasOwn(commands, command)) fail(USAGE, 2);
console.log(await commands[command](args));
