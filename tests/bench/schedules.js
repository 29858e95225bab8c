// A simulated year of schedules, and what 100 of them cost an idle app.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { ALLOWED, guestRoutine } from "../routines/harness.js";
import { startGuestbook } from "../routines/sites/guestbook.js";
import { setUpSchedules, ZONE } from "../schedules/harness.js";
import { setUp } from "../support/app/index.js";
import { assertExit } from "../support/cli.js";
import { seeded } from "../support/random.js";
import { percentOfCore } from "./processor.js";
import { printParts } from "./report.js";
import { asTest, timed } from "./timing.js";

const [HOUR, DAY] = [3_600_000, 86_400_000];
const KILLS = 200;
const FIRST_DAY = Date.UTC(2031, 0, 1);
const dateOf = (time) => new Date(time).toLocaleDateString("sv", { timeZone: ZONE });
const isNearClockChange = (time) => /-(03-(29|30|31)|10-(25|26|27))$/.test(dateOf(time));
const repeated = (values) => values.length - new Set(values).size;

/** 02:30 does not exist on one day of the year, and comes twice on another. */
async function liveYear(t) {
  const { schedule, launch, reins, json, runAt, drop, history, site, clock } =
    await setUpSchedules(t);
  const random = seeded("a year");
  clock.now = FIRST_DAY;
  await schedule("--cron", "30 2 * * *", "--param", "guest={{date}}");
  await schedule("--watch", "in", "--name", "Files");
  const rows = [];
  const counts = { kills: 0, sleeps: 0, setBack: 0 };

  async function killSomewhere() {
    const runner = launch("schedule", "run");
    // Some kills fall at a random moment, and others as the site takes a write.
    const isAtWrite = random() < 0.25;
    const posted = new Promise((resolve) => (site.book.answer = () => void resolve()));
    await Promise.race([pause(isAtWrite ? 4000 : random() * 1200), ...(isAtWrite ? [posted] : [])]);
    runner.kill("SIGKILL");
    await runner.finished;
    counts.kills++;
  }

  async function catchUp() {
    await runAt(clock.now);
    const paused = (await json("schedule", "list")).filter(({ state }) => state === "paused");
    for (const { name } of paused) assertExit(await reins("schedule", "resume", name), 0);
    if (paused.length > 0) await catchUp();
  }

  for (let day = 0; day < 365; day++) {
    const midnight = FIRST_DAY + day * DAY;
    if (day < 360 && !isNearClockChange(midnight) && random() < 0.4) {
      counts.sleeps++;
      continue;
    }
    if (random() < 0.08) {
      const names = [1, 2, 3].map((number) => `row ${day}.${number}`);
      rows.push(...names);
      await drop(`${day}.csv`, ["guest", ...names]);
    }
    if (random() < 0.04) {
      counts.setBack++;
      await runAt(midnight - 3 * DAY);
    }
    // In UTC, both passes of the hour that is repeated.
    for (const hours of isNearClockChange(midnight) ? [0.6, 1.6] : [1.6]) {
      clock.now = midnight + hours * HOUR;
      while (counts.kills < (KILLS * (day + 1)) / 365) await killSomewhere();
      await catchUp();
    }
  }

  const [times, files] = [await history(), await history("Files")];
  const covered = times.flatMap(({ at, until }) => {
    const days = Math.round((until - at) / DAY) + 1;
    return Array.from({ length: days }, (_, day) => dateOf(at + day * DAY));
  });
  const year = Array.from({ length: 365 }, (_, day) => dateOf(FIRST_DAY + day * DAY));
  const guests = site.guests();
  const { rows: latest, earlier } = await json("routine", "results", "Guests");
  const stated = [...latest, ...earlier.flatMap((batch) => batch.rows)];
  const isUnknown = (name) =>
    stated.some(({ values, result }) => values[0].value === name && result.state === "unknown");
  const isMisstated = ({ at, state }) =>
    state !== "unknown" && guests.includes(dateOf(at)) !== (state === "done");
  const states = {};
  for (const { state } of [...times, ...files]) states[state] = (states[state] ?? 0) + 1;
  console.error({ ...counts, states, rows: rows.length, sent: guests.length });
  return {
    "Times and files with no record, or with two":
      year.filter((date) => covered.filter((own) => own === date).length !== 1).length +
      Math.abs(files.length - rows.length / 3),
    "Runs and rows sent twice": repeated(guests),
    "Times whose record is not what the site saw": times.filter(isMisstated).length,
    "Rows neither sent nor marked unknown": rows.filter(
      (name) => !guests.includes(name) && !isUnknown(name),
    ).length,
  };
}

/** Half have set times that do not come meanwhile, and half watch a folder each. */
async function startIdleApp(t, count) {
  const site = await startGuestbook(t);
  const { start, cli, home, workspace } = await setUp(t);
  const routine = { format: "reins-routine", version: 1, ...guestRoutine(site) };
  await mkdir(join(home, "routines"));
  await writeFile(join(home, "routines", "Guests.json"), JSON.stringify(routine));
  const cron = ["--cron", `0 ${(new Date().getHours() + 12) % 24} * * *`, "--param", "guest=Al"];
  for (let number = 0; number < count; number++) {
    await mkdir(join(workspace, `${number}`));
    const trigger = number % 2 ? cron : ["--watch", `${number}`];
    const args = ["routine", "schedule", "Guests", "--name", `S${number}`, ...trigger, ...ALLOWED];
    assertExit(await cli.reins(args), 0);
  }
  console.error(count, "listed in", await timed(() => cli.reins(["schedule", "list"])));
  const app = await start();
  await app.find("textbox", "Message");
  // The caret's blinking would be most of what is measured.
  await app.evaluate(() => document.activeElement.blur());
  return app;
}

async function idlePercents(t) {
  const apps = [await startIdleApp(t, 0), await startIdleApp(t, 100)];
  await pause(10_000);
  return Promise.all(apps.map(({ pid }) => percentOfCore(pid)));
}

await printParts("scripts/bench-schedules", {
  async year() {
    const faults = Object.entries(await asTest(liveYear));
    return faults.map(([name, value]) => ({ name, value, limit: 0, unit: "" }));
  },
  async idle() {
    const [none, hundred] = await asTest(idlePercents);
    const limit = Number(none.toPrecision(3));
    return [
      { name: "Idle use of a core, with 100 and with none", value: hundred, limit, unit: "%" },
    ];
  },
});
