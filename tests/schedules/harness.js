import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ALLOWED, guestRoutine, setUpRoutines } from "../routines/harness.js";
import { startGuestbook } from "../routines/sites/guestbook.js";
import { assertExit } from "../support/cli.js";
import { clockAt } from "../support/clock.js";

export const ZONE = "Europe/Berlin";
export const NEVER = new Promise(() => {});

/** The guestbook with its routine, and a `reins` whose clock a test sets with `clock.now`. */
export async function setUpSchedules(t, options) {
  const site = await startGuestbook(t);
  const context = await setUpRoutines(t, options);
  await context.write("Guests", guestRoutine(site));
  const clock = { now: undefined };
  const env = () => ({ TZ: ZONE, ...(clock.now && clockAt(clock.now)) });
  const launch = (...args) => context.launch(args, env());
  const reins = (...args) => launch(...args).finished;

  async function json(...args) {
    const result = await reins(...args, "--json");
    assertExit(result, 0);
    return JSON.parse(result.stdout);
  }

  /** Does what is due at that time, or by the true clock. */
  async function runAt(time) {
    clock.now = time;
    const result = await reins("schedule", "run", "--once");
    assertExit(result, 0);
    return result;
  }

  const folder = join(context.workspace, "in");
  await mkdir(folder);

  async function drop(name, lines) {
    await writeFile(join(folder, `${name}.part`), `${lines.join("\n")}\n`);
    await rename(join(folder, `${name}.part`), join(folder, name));
  }

  return {
    ...context,
    site,
    clock,
    folder,
    launch,
    reins,
    json,
    runAt,
    drop,
    schedule: (...flags) => json("routine", "schedule", "Guests", ...flags, ...ALLOWED),
    listed: async () => (await json("schedule", "list"))[0],
    /** Oldest first. */
    history: async (name = "Guests") =>
      (await json("schedule", "history", name, "--limit", "100000")).reverse(),
  };
}

export const statesOf = (history) => history.map(({ state }) => state);

/** For `site.book`: the request that it returns true for gets no answer, and settles the promise. */
export function hangAt(book, key, isIt = () => true) {
  return new Promise((reached) => {
    book[key] = (fields) => {
      if (!isIt(fields)) return undefined;
      book[key] = () => undefined;
      reached();
      return NEVER;
    };
  });
}
