import assert from "node:assert/strict";
import { open, readdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { test } from "node:test";
import { guestRoutine, step } from "../routines/harness.js";
import { assertExit, assertIncludes } from "../support/cli.js";
import { until } from "../support/until.js";
import { hangAt, setUpSchedules, statesOf } from "./harness.js";

const lines = (history) => history.map(({ file, state }) => `${basename(file)} ${state}`);

test("each file is done once it is whole, and a bad one is reported and left", async (t) => {
  const { schedule, launch, drop, history, listed, site, folder } = await setUpSchedules(t);
  await drop("old.csv", ["guest", "Old"]);
  await schedule("--watch", "in", "--max-rows", "2");
  const runner = launch("schedule", "run");
  const ended = (count) => async () =>
    (await history()).filter(({ state }) => !/waiting|running/.test(state)).length === count;

  const slow = await open(join(folder, "slow.csv"), "w");
  await slow.write("guest\nCy\n");
  await drop("a.csv", ["guest", "Al", "Bo"]);
  await drop("b.csv", ["guest", "#DIV/0!"]);
  await drop("c.csv", ["guest", "X", "Y", "Z"]);
  await writeFile(join(folder, "~$a.xlsx"), "a lock\n");
  await runner.reach(until("the whole files", ended(4)));
  assert.deepEqual(site.guests(), ["Al", "Bo"]);
  assertIncludes((await listed()).alert, "is left as it is");
  await slow.write("Di\n");
  await slow.close();
  await runner.reach(until("the slow file", ended(5)));
  await drop("a.csv", ["guest", "Al", "Bo", "Ed"]);
  await runner.reach(until("the longer file", ended(6)));

  const runs = await history();
  assert.deepEqual(lines(runs), [
    ...["old.csv skipped", "a.csv done", "b.csv refused", "c.csv refused"],
    ...["slow.csv done", "a.csv done"],
  ]);
  assertIncludes(runs[2].summary, "#DIV/0!");
  assertIncludes(runs[3].summary, "It has 3 new rows, and the schedule is approved for 2");
  assertIncludes(runs[5].summary, "not run again: 2 rows");
  assert.deepEqual(site.guests(), ["Al", "Bo", "Cy", "Di", "Ed"]);
  assert.equal((await readdir(folder)).length, 6);
});

test("across kills and a new day, no row is sent twice and none is lost", async (t) => {
  const { schedule, launch, reins, runAt, drop, write, history, listed, site, clock } =
    await setUpSchedules(t);
  const routine = guestRoutine(site);
  routine.parameters.push({ name: "day" });
  routine.steps[1] = step.type("Guest", "{{guest}} {{day}}");
  await write("Guests", routine);
  clock.now = "2031-03-01T23:00+01:00";
  await schedule("--watch", "in", "--param", "day={{date:%d}}");
  await drop("a.csv", ["guest", "Al", "Bo", "Cy", "Di"]);

  for (const [moment, posts] of [
    ["form", 1],
    ["answer", 3],
  ]) {
    const reached = hangAt(site.book, moment, () => site.posts.length === posts);
    const runner = launch("schedule", "run");
    await runner.reach(reached);
    runner.kill("SIGKILL");
    await runner.finished;
    clock.now = "2031-03-02T01:00+01:00";
  }
  await runAt(clock.now);
  assert.deepEqual(statesOf(await history()), ["unknown"]);
  assertIncludes((await listed()).reason, "unknown");

  assertExit(await reins("schedule", "resume", "Guests"), 0);
  await runAt(clock.now);
  await drop("a.csv", ["guest", "Al", "Bo", "Cy", "Di", "Ed"]);
  await runAt(clock.now);
  assert.deepEqual(site.guests(), ["Al 01", "Bo 01", "Cy 01", "Di 01", "Ed 02"]);
  assert.deepEqual(statesOf(await history()), ["done", "done"]);
});

test("quitting lets a row finish, and take-back leaves the rest of a file to the user", async (t) => {
  const { schedule, launch, reins, runAt, drop, history, listed, site } = await setUpSchedules(t);
  await schedule("--watch", "in");
  await drop("a.csv", ["guest", "Al", "Bo", "Cy"]);
  const quitting = launch("schedule", "run");
  site.book.answer = () => void quitting.kill("SIGTERM");
  assertExit(await quitting.finished, 0);
  assert.deepEqual([site.guests(), statesOf(await history())], [["Al"], ["waiting"]]);

  const reached = hangAt(site.book, "form", () => site.posts.length === 2);
  const runner = launch("schedule", "run", "--once");
  await runner.reach(reached);
  await reins("take-back");
  assertExit(await runner.finished, 0);
  await reins("resume");
  await runAt();
  assert.deepEqual([site.guests(), (await listed()).state], [["Al", "Bo"], "paused"]);

  await reins("schedule", "resume", "Guests");
  await runAt();
  assert.deepEqual([site.guests(), statesOf(await history())], [["Al", "Bo", "Cy"], ["done"]]);
});

test("changing a schedule's value sends no row of a file again", async (t) => {
  const { schedule, write, runAt, drop, history, site } = await setUpSchedules(t);
  const routine = guestRoutine(site);
  routine.parameters.push({ name: "title" });
  routine.steps[1] = step.type("Guest", "{{title}} {{guest}}");
  await write("Guests", routine);
  await schedule("--watch", "in", "--param", "title=Dr");
  await drop("a.csv", ["guest", "Al"]);
  await runAt();
  await schedule("--watch", "in", "--param", "title=Prof", "--replace");
  await drop("a.csv", ["guest", "Al", "Bo"]);
  await runAt();
  assert.deepEqual(site.guests(), ["Dr Al"]);
  assertIncludes((await history()).at(-1).summary, "Line 2 was run before the schedule's values");
});

for (const [how, secret, first, second] of [
  ["a secret", true, "Al", "Bo"],
  ["a number's form", false, "0123", "123"],
]) {
  test(`a skipped row that may differ in ${how} raises an alert`, async (t) => {
    const { schedule, write, runAt, drop, listed, site } = await setUpSchedules(t);
    await write("Guests", { ...guestRoutine(site), parameters: [{ name: "guest", secret }] });
    await schedule("--watch", "in");
    await drop("a.csv", ["guest", first]);
    await runAt();
    assert.equal((await listed()).alert, null);
    await drop("b.csv", ["guest", second]);
    await runAt();
    assert.match(JSON.stringify((await listed()).alert), /Skipped as begun before.*from line 2/);
  });
}

test("approving again tells of a file that was cut short, and does not run it", async (t) => {
  const { schedule, launch, reins, runAt, drop, listed, site } = await setUpSchedules(t);
  await schedule("--watch", "in");
  await drop("a.csv", ["guest", "Al", "Bo"]);
  const reached = hangAt(site.book, "form", () => site.posts.length === 1);
  const runner = launch("schedule", "run", "--once");
  await runner.reach(reached);
  await reins("take-back");
  await runner.finished;
  await reins("resume");
  await schedule("--watch", "in", "--replace");
  await runAt();
  assert.deepEqual(site.guests(), ["Al"]);
  assert.match(JSON.stringify((await listed()).alert), /a\.csv has rows that were not run/);
});

test("a folder that has gone pauses its schedule, and says so", async (t) => {
  const { schedule, runAt, listed, folder } = await setUpSchedules(t);
  await schedule("--watch", "in");
  await rm(folder, { recursive: true });
  await runAt();
  const { state, alert } = await listed();
  assert.equal(state, "paused");
  assertIncludes(alert, `Cannot watch the folder ${folder}`);
});
