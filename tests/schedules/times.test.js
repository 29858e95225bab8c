import assert from "node:assert/strict";
import { test } from "node:test";
import { guestRoutine, SHORT_WAIT, step } from "../routines/harness.js";
import { page, serve } from "../routines/sites/serve.js";
import { assertExit, assertIncludes } from "../support/cli.js";
import { until } from "../support/until.js";
import { hangAt, setUpSchedules, statesOf } from "./harness.js";

const DAILY = ["--cron", "0 9 * * *", "--param", "guest={{date:%d.%m.}}"];
const day = (number, time = "09:00:01") => `2031-03-0${number}T${time}+01:00`;
const spans = (history) =>
  history.map(({ at, until, state }) => {
    const [first, last] = [at, until].map((time) => new Date(time).getUTCDate());
    return `${first}-${last} ${state}`;
  });

async function setUpDaily(t, ...flags) {
  const context = await setUpSchedules(t);
  context.clock.now = day(1, "08:00:00");
  return { ...context, created: await context.schedule(...DAILY, ...flags) };
}

test("each time runs once with its date and no model, and missed times run once", async (t) => {
  const { created, runAt, history, site, model } = await setUpDaily(t);
  assert.deepEqual(
    created.next,
    [1, 2, 3].map((number) => Date.parse(day(number, "09:00:00"))),
  );
  await runAt(day(1, "08:59:00"));
  assertIncludes((await runAt(day(1))).stdout, "Guests: 2031-03-01 09:00 [done]");
  await runAt(day(1, "09:00:30"));
  await runAt(day(5, "08:00:00"));
  assert.deepEqual(site.guests(), ["01.03.", "04.03."]);
  assert.deepEqual(spans(await history()), ["1-1 done", "2-3 skipped", "4-4 done"]);
  assert.equal(model.requests.length, 0);
});

test("a clock that jumps ahead and back repeats no run and loses no time", async (t) => {
  const { runAt, history, site } = await setUpDaily(t, "--missed", "skip");
  await runAt(day(4));
  await runAt(day(8, "12:00:00"));
  await runAt(day(2, "08:00:00"));
  for (const number of [2, 4, 5]) await runAt(day(number));
  assert.deepEqual(site.guests(), ["04.03.", "02.03.", "05.03."]);
  assert.deepEqual(spans(await history()).sort(), [
    ...["1-1 skipped", "2-2 done", "3-3 skipped", "4-4 done", "5-5 done"],
  ]);
});

test("pausing, the switch and take-back each hold a schedule", async (t) => {
  const { runAt, reins, history, site, clock } = await setUpDaily(t);
  for (const [number, hold, lift] of [
    [1, ["schedule", "pause", "Guests"], ["schedule", "resume", "Guests"]],
    [2, ["schedule", "pause", "--all"], ["schedule", "resume", "--all"]],
    [3, ["take-back"], ["resume"]],
  ]) {
    const before = site.guests();
    assertExit(await reins(...hold), 0);
    await runAt(day(number));
    assert.deepEqual(site.guests(), before);
    clock.now = day(number, "10:00:00");
    assertExit(await reins(...lift), 0);
    await runAt(day(number, "10:01:00"));
  }
  assert.deepEqual(spans(await history()), ["1-1 skipped", "2-2 done", "3-3 done"]);
  assertExit(await reins("schedule", "remove", "Guests"), 0);
  await runAt(day(4));
  assert.deepEqual(site.guests(), ["02.03.", "03.03."]);
});

test("three failures in turn pause it, and the history offers a repair", async (t) => {
  const { runAt, schedule, write, history, listed, site, clock } = await setUpSchedules(t);
  await write("Guests", guestRoutine(site), 1);
  clock.now = day(1, "08:00:00");
  await schedule(...DAILY);
  site.book.button = "Enrol";
  for (const number of [1, 2, 3, 4]) await runAt(day(number));
  const runs = await history();
  assert.deepEqual(statesOf(runs), ["failed", "failed", "failed"]);
  assertIncludes(runs[0].summary, "Click the button “Add”");
  assert.ok(runs[0].drifted && runs[0].canRepair);
  const { state, reason, alert } = await listed();
  assert.deepEqual([state, reason], ["paused", "3 runs in turn have failed."]);
  assertIncludes(alert, "It is paused.");
});

test("a run that is killed before its write is run again, and one killed in it never is", async (t) => {
  const { runAt, launch, history, listed, site, clock } = await setUpDaily(t);
  for (const [number, moment] of [
    [1, "form"],
    [2, "answer"],
  ]) {
    clock.now = day(number);
    const reached = hangAt(site.book, moment);
    const runner = launch("schedule", "run");
    await runner.reach(reached);
    runner.kill("SIGKILL");
    await runner.finished;
    await runAt(day(number, "09:01:00"));
  }
  await runAt(day(3));
  assert.deepEqual(site.guests(), ["01.03.", "02.03."]);
  assert.deepEqual(spans(await history()), ["1-1 done", "2-2 unknown"]);
  assert.equal((await listed()).state, "paused");
});

test("of several processes one runs a time, and another takes over when it ends", async (t) => {
  const { launch, reins, history, site, clock, schedule } = await setUpDaily(t);
  clock.now = day(1);
  const first = launch("schedule", "run");
  await first.reach(until("the run", () => site.posts.length === 1));
  const others = [launch("schedule", "run"), launch("schedule", "run")];
  assertIncludes((await reins("schedule", "run", "--once")).stderr, "Another Reins process");
  first.kill("SIGTERM");
  assertExit(await first.finished, 0);

  clock.now = day(1, "08:00:00");
  await schedule("--cron", "0 9 * * *", "--name", "Other", "--param", "guest=Al");
  await until("the other's run", async () => (await history("Other"))[0]?.state === "done");
  for (const other of others) other.kill("SIGTERM");
  for (const other of others) assertExit(await other.finished, 0);
  assert.deepEqual(site.guests(), ["01.03.", "Al"]);
  assert.deepEqual(statesOf(await history()), ["done"]);
});

test("the history keeps what a run read and downloaded", async (t) => {
  const { runAt, schedule, write, history, clock, workspace } = await setUpSchedules(t);
  const site = await serve(t, {
    "GET /": () => page("Till", `<dl><dt>Total<dd>42.00</dl><a href="/report">Report</a>`),
    "GET /report": () => ({
      headers: { "content-disposition": "attachment; filename=r.txt" },
      body: "x",
    }),
  });
  const steps = [
    step.open(site.url("/")),
    { do: { read: { after: "Total", as: "total" } } },
    { do: { click: { on: { role: "link", name: "Report" } } }, expect: { download: true } },
  ];
  await write("Guests", { steps }, SHORT_WAIT * 5);
  clock.now = day(1, "08:00:00");
  await schedule("--cron", "0 9 * * *");
  await runAt(day(1));
  const [{ state, outputs, files }] = await history();
  assert.deepEqual([state, outputs], ["done", [{ name: "total", value: "42.00" }]]);
  assert.deepEqual(files, [`${workspace}/downloads/r.txt`]);
});
