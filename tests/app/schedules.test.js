import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ADA, fillSignup, openSignup } from "../cli/steps.js";
import { step as routineStep } from "../routines/harness.js";
import { BROWSER_READY, setUp, stepsOf } from "../support/app/index.js";
import { assertIncludes } from "../support/cli.js";
import { call, say } from "../support/model/index.js";

const EMAIL = "team@example.test";
const CARD = /^Run the routine “Sign up”/;

async function setUpSignUp(t) {
  const context = await setUp(t, { config: BROWSER_READY });
  const { home, site } = context;

  async function writeRoutine(guest = "{{guest}}") {
    const routine = {
      format: "reins-routine",
      version: 1,
      parameters: [{ name: "guest" }, { name: "email", default: EMAIL }],
      steps: [
        routineStep.open(site.url("/signup.html")),
        routineStep.type("Name", guest),
        routineStep.type("Email", "{{email}}"),
        routineStep.click("Save", { text: "Saved" }),
      ],
    };
    await writeFile(join(home, "routines", "Sign up.json"), JSON.stringify(routine));
  }

  await mkdir(join(home, "routines"), { recursive: true });
  await writeRoutine();
  return { ...context, writeRoutine, app: await context.start() };
}

async function select(app, label, text) {
  const optionOf = (label, text) =>
    [...document.querySelectorAll(`select[aria-label="${label}"] option`)].find(
      (option) => option.text === text,
    );
  await app.eventually(`${text} to be chosen`, async () => {
    const option = await app.evaluate(optionOf, label, text);
    return option && app.tryClick(option);
  });
}

/** A time that does not come while the test runs. */
async function chooseFarTime(app) {
  await select(app, "Hour", String((new Date().getHours() + 12) % 24).padStart(2, "0"));
}

test("a routine is scheduled, runs with no model, and stops when it is changed", async (t) => {
  const { app, model, site, writeRoutine } = await setUpSignUp(t);
  const step = stepsOf(t);

  await step("the form shows the next times, and keeps what a refusal found", async () => {
    await app.send("/routine");
    await app.click("button", "Schedule Sign up");
    await select(app, "How often", "Cron expression");
    await app.fill("Cron expression", "0 9 30 2 *");
    await app.find("alert", /never/);
    await select(app, "How often", "Every week");
    await select(app, "Day of the week", "Sunday");
    await select(app, "Minute", "30");
    await chooseFarTime(app);
    await app.find("status", "Next times", ({ text }) => /^Next:( Sun, .*?:30){3}$/.test(text));

    await app.fill("Schedule name", "Weekly");
    await app.click("button", "Continue");
    await app.find("alert", /guest/);
    await app.fill("guest", "Grace {{date:%Y}}");
    await app.click("button", "Continue");
    assertIncludes((await app.find("region", CARD)).text, "Click the button “Save”");
    await app.click("button", "Back");
    assert.equal((await app.find("textbox", "Schedule name")).value, "Weekly");
    await app.click("button", "Continue");
    await app.click("button", "Approve");
    await app.find("listitem", /^Weekly .*Active Next: Sun/);
  });

  await step("it is run now, and its history says so", async () => {
    await app.click("button", "Run now: Weekly");
    await app.click("button", "History of Weekly");
    await app.find("dialog", "History of “Weekly”");
    await app.find("listitem", /:\d\d Done/);
    const name = `Grace ${new Date().getFullYear()}`;
    assert.deepEqual(await site.seen("saved"), [{ name, email: EMAIL }]);
    assert.equal(model.requests.length, 0);
    await app.click("button", "All schedules");
    await app.closeDialog();
  });

  await step("a change to the routine raises a banner, and is approved again", async () => {
    await writeRoutine("Dr {{guest}}");
    await app.find("status", /^Schedule “Weekly”/);
    await app.click("button", "Show");
    // The sheet's foot moves until the history has been read and the alert dismissed.
    await app.find("listitem", /:\d\d Done/);
    await app.eventually("the alert to go", () =>
      app.evaluate(() => !document.body.textContent.includes("Schedule “Weekly”:")),
    );
    await app.click("button", "Approve again: Weekly");
    assertIncludes((await app.find("region", CARD)).text, "Dr ");
    await app.click("button", "Approve");
    await app.find("listitem", /^Weekly .*Active/);
    await app.closeDialog();
    await app.gone("status", /^Schedule “Weekly”/);
  });

  await step("it is revoked in the settings, and removed", async () => {
    await app.openSettings("Permissions");
    await app.click("button", "Revoke Weekly");
    await app.gone("button", "Revoke Weekly");
    await app.closeDialog();
    await app.send("/schedule");
    await app.find("listitem", /^Weekly .*Needs approval/);
    await app.click("button", "Remove Weekly");
    await app.click("button", "Remove schedule");
    await app.find("status", "No schedules yet");
  });
});

test("a file that arrives in a watched folder is done, and a bad one is left", async (t) => {
  const { app, site, workspace } = await setUpSignUp(t);
  const folder = join(workspace, "arrivals");
  await mkdir(folder);

  await app.click("button", "Schedules");
  await app.click("button", "New schedule");
  await app.click("radio", "When a file arrives");
  await app.fill("Folder", folder);
  await app.fill("email", EMAIL);
  await app.click("button", "Continue");
  assertIncludes((await app.find("region", CARD)).text, folder);
  await app.click("button", "Approve");
  await app.click("button", "History of Sign up");
  await app.find("status", "It has not run yet");

  await writeFile(join(folder, "bad.csv"), "Visitor\nEve\n");
  await writeFile(join(folder, "good.csv"), "Guest\nAnn\n<b>Bo</b>\n");
  await app.find("listitem", /Refused bad\.csv .*guest/);
  await app.find("listitem", /Done good\.csv 2 of 2 rows done/);
  const guests = ["Ann", "<b>Bo</b>"].map((name) => ({ name, email: EMAIL }));
  assert.deepEqual(await site.seen("saved"), guests);
  assert.equal(await readFile(join(folder, "bad.csv"), "utf8"), "Visitor\nEve\n");

  await app.click("button", "Results of Sign up");
  assert.match((await app.find("group", "Results")).text, /2 Done Ann.* 3 Done <b>Bo/);
});

test("a request's card waits in the inbox, and the run goes on once it is answered", async (t) => {
  const { start, model, site } = await setUp(t, { config: BROWSER_READY });
  const app = await start();
  model.add(call("tool_search", { query: "browser" }), openSignup(site), ...fillSignup);
  model.add(say("Signed up."));

  await app.send("/schedule");
  await app.click("button", "New schedule");
  await app.fill("Request", "Sign Ada up");
  await app.fill("Sites that it may only read", site.origin);
  await chooseFarTime(app);
  await app.fill("Schedule name", "Workshop");
  await app.click("button", "Continue");
  await app.click("button", "Approve");
  await app.click("button", "Run now: Workshop");
  await app.closeDialog();

  await app.click("button", "Inbox 1");
  await app.find("listitem", /“Name”.* Schedule “Workshop”/);
  assert.deepEqual(await site.seen("input"), []);
  await app.click("button", "Review");
  await app.answer(/“Name”/, "Allow on this site for this session");
  await app.finished("Signed up.");
  assert.deepEqual(await site.seen("saved"), [ADA]);

  await app.find("button", "Inbox");
  await app.send("/schedule");
  await app.click("button", "History of Workshop");
  await app.find("listitem", /Done Signed up\./);
});
