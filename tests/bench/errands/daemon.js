// Keeps an errand's app, browser and driver alive between the commands of play.js.
import { rm, writeFile } from "node:fs/promises";
import { listen } from "../../real/play/listen.js";
import { startAttempt } from "./attempt.js";
import { writeRecord } from "./records.js";
import { screenIn } from "./screen.js";
import { stateOf } from "./state.js";

/** A player that walks away must not leave servers running for good. */
const LIFETIME_MS = 2 * 3_600_000;

const [driver, errand] = process.argv.slice(2);
const state = stateOf(driver);
const screen = screenIn(state.folder);
const attempt = await startAttempt(driver, errand);
const turns = [];

async function down() {
  await attempt.close();
  await rm(state.daemon, { force: true });
  return "";
}
const exit = () => down().finally(process.exit);
for (const name of ["SIGINT", "SIGTERM"]) process.on(name, exit);
setTimeout(exit, LIFETIME_MS);

/** Turns that overlapped would be counted against the wrong history. */
let queue = Promise.resolve();
const inOrder = (command) => (args) => (queue = queue.catch(() => {}).then(() => command(args)));

const control = await listen({
  down,
  task: () => attempt.task,
  tools: () => screen.definitions(attempt.definitions),
  more: screen.more,
  turn: inOrder(async (calls) => {
    turns.push(calls);
    return screen.results(calls, await attempt.turn(calls));
  }),
  finish: inOrder(async ([answer]) => {
    const played = await attempt.finish(answer);
    await writeRecord(driver, errand, { played, turns, answer }, attempt.places);
    // The reason stays in the record, since it would teach the player about the app's data.
    return played.isRight ? "right" : "wrong";
  }),
});
await writeFile(state.daemon, JSON.stringify({ pid: process.pid, control, errand }), {
  mode: 0o600,
});
process.send("ready");
