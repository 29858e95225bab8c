import assert from "node:assert/strict";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ALLOWED, does, guestRoutine, LOOPBACK, step } from "../routines/harness.js";
import { page, serve } from "../routines/sites/serve.js";
import { assertExit, assertIncludes, outcomes } from "../support/cli.js";
import { call, hold, newConversation, say } from "../support/model/index.js";
import { setUpSchedules, statesOf } from "./harness.js";

const DAILY = ["--cron", "0 9 * * *"];
const FOR_AL = [...DAILY, "--param", "guest=Al"];
const day = (number, time = "09:00:01") => `2031-03-0${number}T${time}+01:00`;

test("what could never run is refused with its cause, and nothing is stored", async (t) => {
  const { reins, json, write, site, home, workspace } = await setUpSchedules(t);
  await mkdir(join(workspace, "downloads"));
  await write("Secret", { ...guestRoutine(site), parameters: [{ name: "guest", secret: true }] });
  const forAl = (cron) => ["Guests", "--cron", cron, "--param", "guest=Al", ...ALLOWED];
  for (const [args, cause] of [
    [forAl("0 9 31 2 *"), "never comes"],
    [forAl("*/10 * * * * *"), "more often than once a minute"],
    [forAl("at nine"), "is not a cron expression"],
    [["Nobody", ...DAILY], "There is no routine “Nobody”"],
    [["Guests", ...DAILY, ...ALLOWED], "“guest” has no default"],
    [["Guests", ...DAILY, "--param", "guest={{today}}", ...ALLOWED], "stand for no date"],
    [["Secret", ...FOR_AL, ...ALLOWED], "a schedule stores no secret"],
    [["Guests", ...FOR_AL, ...LOOPBACK], `add: --allow control@http://${site.host}`],
    [["Guests", ...FOR_AL, ...LOOPBACK, "--allow", "control@other.example"], "add: --allow"],
    [["Guests", ...FOR_AL, "--allow", "control"], "--allow-host"],
    [["Guests", "--watch", "missing", ...ALLOWED], "Cannot watch the folder missing"],
    [["Guests", "--watch", "downloads", ...ALLOWED], "Reins itself saves files"],
    [["Guests", "--watch", home, ...ALLOWED], "Reins itself saves files"],
    [["Guests", "--watch", "in", "--max-rows", "0", ...ALLOWED], "from 1 to 10000"],
  ]) {
    const result = await reins("routine", "schedule", ...args);
    assertExit(result, 1);
    assertIncludes(result.stderr, cause);
  }
  assertExit(await reins("routine", "schedule", "Guests", ...FOR_AL, "--watch", "in"), 2);
  assert.deepEqual(await json("schedule", "list"), []);
});

test("any change to the routine or its profile ends the approval, until it is given again", async (t) => {
  const { schedule, runAt, reins, write, listed, site, clock, home } = await setUpSchedules(t);
  clock.now = day(1, "08:00:00");
  await schedule(...FOR_AL);
  const edited = guestRoutine(site);
  edited.steps[1] = step.type("Guest", "Dr {{guest}}");
  await write("Guests", edited);
  await runAt(day(1));
  await write("Guests", guestRoutine(site));
  await runAt(day(2));
  const { state, reason } = await listed();
  assert.deepEqual([state, reason], ["needsApproval", "The routine “Guests” has changed."]);
  assertExit(await reins("schedule", "resume", "Guests"), 1);
  assertExit(await reins("schedule", "approve", "Guests"), 1);

  await write("Guests", edited);
  assertExit(await reins("schedule", "approve", "Guests", "--allow", `control@${site.host}`), 0);
  await runAt(day(3));
  await writeFile(join(home, "config.json"), `{"tools": {"browser": {"profile": "boss"}}}`);
  await runAt(day(4));
  assertIncludes((await listed()).reason, "profile");
  await schedule(...FOR_AL);
  await runAt(day(5));
  assert.deepEqual(site.guests(), ["Dr Al", "Dr Al"]);

  const other = await reins(
    "routine",
    "schedule",
    "Guests",
    ...DAILY,
    "--param",
    "guest=Bo",
    ...ALLOWED,
  );
  assertIncludes(other.stderr, "There is already another schedule “Guests”");
});

test("a row cannot make a step do what the approval did not show", async (t) => {
  const { schedule, runAt, write, drop, history } = await setUpSchedules(t);
  const buttons = `<form method="post" action="/do">
    <button name="did" value="keep">Keep</button><button name="did" value="delete">Delete</button></form>`;
  const site = await serve(t, {
    "GET /": () => page("Record", buttons),
    "POST /do": () => page("Record", "<h1>Noted</h1>"),
  });
  const steps = [step.open(site.url("/")), step.click("{{choice}}", { text: "Noted" })];
  await write("Guests", { parameters: [{ name: "choice" }], steps });
  await schedule("--watch", "in");
  await drop("a.csv", ["choice", "Keep"]);
  await drop("b.csv", ["choice", "Delete"]);
  await runAt();
  assert.deepEqual(site.posts, [{ path: "/do", did: "keep" }]);
  assert.deepEqual(statesOf(await history()), ["done", "failed"]);
});

test("no tool puts a file in a watched folder unasked", async (t) => {
  const { schedule, run, model, workspace, folder } = await setUpSchedules(t);
  await schedule("--watch", "in");
  await writeFile(join(workspace, "rows.csv"), "guest\nEve\n");
  model.add(
    call("local_write", { path: "in/rows.csv", content: "guest\nEve\n" }),
    call("local_move", { from: ["rows.csv"], to: "in/" }),
    call("local_write", { path: "beside.csv", content: "guest\nEve\n" }),
    say("Done."),
  );
  const { actions } = await run("Add Eve.", ["--mode", "auto", "--allow", "edit"]);
  assert.deepEqual(outcomes(actions), [
    ...["local.write denied", "local.move denied", "local.write done"],
  ]);
  assertIncludes(actions[0].rule, "a folder that a schedule watches");
  assert.deepEqual(await readdir(folder), []);
});

test("a page's download does not land in a folder that another workspace's schedule watches", async (t) => {
  const { schedule, replay, write, workspace } = await setUpSchedules(t);
  const headers = { "content-disposition": "attachment; filename=rows.csv" };
  const site = await serve(t, {
    "GET /": () => page("Rows", `<a href="/rows">Rows</a>`),
    "GET /rows": () => ({ headers, body: "guest\nEve\n" }),
  });
  await mkdir(join(workspace, "downloads"));
  await schedule("--watch", "downloads", "--workspace", "in");
  const click = {
    do: { click: { on: { role: "link", name: "Rows" } } },
    expect: { download: true },
  };
  await write("Fetch", { steps: [step.open(site.url("/")), click] }, 2);
  assertExit(await replay("Fetch"), 1);
  assert.deepEqual(await readdir(join(workspace, "downloads")), []);
});

test("a request has its stated grants, no window, and a limit on spending", async (t) => {
  const { json, runAt, history, model, site, clock, home } = await setUpSchedules(t);
  const other = await serve(t, {});
  clock.now = day(1, "08:00:00");
  const request = (...flags) =>
    json("schedule", "request", "Ask", "Add Al.", ...DAILY, ...LOOPBACK, ...flags);
  await request("--max-spend", "1", "--allow", `control@${site.host}`);
  await writeFile(join(home, "config.json"), `{"approvalMode": "auto"}`);
  model.add(
    call("browser_session", { mode: "headed" }),
    (asked) => {
      assertIncludes(asked.lastResult.text, "only the headless browser");
      return does.open(site.url("/new"));
    },
    does.type("textbox", "Guest", "Al"),
    does.click("button", "Add"),
    say("Al is in."),
  );
  await runAt(day(1));
  model.add(newConversation, does.open(other.url("/")), say("I could not."));
  await runAt(day(2));
  await request("--max-spend", "0.000001", "--replace");
  model.add(newConversation, call("local_list"));
  await runAt(day(3));

  const runs = await history("Ask");
  assert.deepEqual(statesOf(runs), ["done", "failed", "failed"]);
  assert.equal(runs[0].summary, "Al is in.");
  assertIncludes(runs[1].summary, "It was not allowed this");
  assertIncludes(runs[2].summary, "the schedule's limit");
  assert.deepEqual([site.guests(), other.visits], [["Al"], []]);

  await json("sessions", "delete", runs[0].sessionId);
  const [{ summary, sessionId }] = await history("Ask");
  assert.deepEqual([summary, sessionId], ["", null]);
});

test("narrowing a request's grants stops the run that has the old ones", async (t) => {
  const { json, launch, history, model, site, clock } = await setUpSchedules(t);
  clock.now = day(1, "08:00:00");
  const request = (...flags) =>
    json("schedule", "request", "Ask", "Add Al.", ...DAILY, "--max-spend", "1", ...flags);
  await request("--allow", `control@${site.host}`);
  const pause = hold();
  model.add(call("local_list", {}, { hold: pause }));
  clock.now = day(1);
  const runner = launch("schedule", "run", "--once");
  await runner.reach(pause.reached);
  await request("--replace");
  assertExit(await runner.finished, 0);
  assert.deepEqual(statesOf(await history("Ask")), ["stopped"]);
});
