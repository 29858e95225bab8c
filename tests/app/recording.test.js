import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { page } from "../recording/harness.js";
import { escaped, redirect, serve } from "../routines/sites/serve.js";
import { setUp, stepsOf } from "../support/app/index.js";
import { ENTER } from "../support/app/screen.js";
import { assertIncludes } from "../support/cli.js";
import { until } from "../support/until.js";

const CARD = /Run the routine “Add a guest”/;

/** A guest list behind a sign-in, whose pages tell where their controls are. */
async function startClub(t) {
  const club = { session: 1, guests: [], places: new Map() };
  const guarded = (answer) => (fields, request) =>
    request.headers.cookie === `session=${club.session}` ? answer(fields) : redirect("/sign-in");
  const site = await serve(t, {
    "GET /places": ({ title, now }) => (club.places.set(title, JSON.parse(now)), ""),
    "GET /": () => redirect("/guests"),
    "GET /sign-in": () =>
      page(
        "Sign in",
        `<form method="post"><label>Name <input id="name" name="name"></label>
        <label>Password <input name="password" type="password"></label><button>Sign in</button></form>`,
      ),
    "POST /sign-in": () => ({
      status: 303,
      headers: { "set-cookie": `session=${club.session}`, location: "/guests" },
    }),
    "GET /guests": guarded(() =>
      page(
        "Guests",
        `<canvas id="sketch"></canvas><form method="post">
        <label>Guest <input id="guest" name="guest"></label><button id="add">Add</button></form>`,
      ),
    ),
    "POST /guests": guarded(({ guest }) => {
      club.guests.push(guest);
      return page("Added", `<p role="status">${escaped(guest)} was added.</p>`);
    }),
  });
  return Object.assign(club, site);
}

test("with no model, a chore is recorded, saved and run, and its sign-in is looked after", async (t) => {
  const { start, model, desktop, workspace } = await setUp(t, {
    config: { network: { allowHosts: ["127.0.0.1"] } },
  });
  const step = stepsOf(t);
  const club = await startClub(t);
  let app = await start({});
  const barSays = (words) => app.find("region", "Recording", ({ text }) => text.startsWith(words));

  async function inBrowser(title, ...command) {
    const id = await desktop.findWindow("--name", `^${title} - Chrom`);
    await desktop.run("xdotool", "windowactivate", "--sync", id, ...command);
  }

  async function pointAt(title, id, ...command) {
    const [x, y, width, height] = await until(`#${id}`, () => club.places.get(title)?.[id]);
    const point = [x + width / 2, y + height / 2].map(Math.round);
    await inBrowser(title, "sleep", 0.3, "mousemove", ...point, "sleep", 0.1, ...command);
  }

  const signIn = () => pointAt("Sign in", "name", "click", 1, "type", "ada\tQuince 7&pear\n");

  await step("a recording is started from the routines panel", async () => {
    await app.click("button", "Record a routine, with no model");
    await app.click("button", "Cancel");
    await app.send("/routine");
    await app.click("button", "Record a routine");
    await app.fill("Address to start at", club.url("/guests"));
    await app.fill("Profile", `my club${ENTER}`);
    await app.find("alert", /^That name cannot be used/);
    await app.fill("Profile", `club${ENTER}`);
    await signIn();
    await barSays("Signing in is left out");
  });

  await step("what cannot be replayed is marked, and is removed", async () => {
    const stroke = ["mousemove_relative", 30, 20, "sleep", 0.1];
    await pointAt("Guests", "sketch", "mousedown", 1, ...stroke, ...stroke, "mouseup", 1);
    const marked = await app.find("button", /Cannot be replayed$/);
    await app.click("button", "Remove last step");
    await app.find("button", `${marked.name.replace(/Cannot be replayed$/, "")}Removed`);
    await app.gone("button", /Cannot be replayed$/);
  });

  await step("the bar is worked by keyboard, and keeps the focus", async () => {
    await app.click("button", "Pause");
    await barSays("Recording is paused");
    await app.press("Return");
    await barSays("Recording Do the task once");
    await app.press("Tab", "Tab", "Return");
    await barSays("Point at a value");
    await app.press("Return");
    await barSays("Recording Do the task once");
  });

  await step("Stop opens the review, from which it is saved", async () => {
    await pointAt("Guests", "guest", "click", 1, "type", "Ada Lovelace");
    await pointAt("Guests", "add", "click", 1);
    await app.find("button", /“Add”.* Recorded$/);
    await app.click("button", "Stop");
    const review = await app.find("dialog", "Save as routine", ({ text }) => /Steps/.test(text));
    assertIncludes(review.text, "It runs in the profile “club”");
    await app.fill("Routine name", `Add a guest${ENTER}`);
    await app.find("listitem", /^Add a guest 3 steps on \S+ Profile: club/);
    await app.find("button", "Save as routine");
    assert.deepEqual(club.guests, ["Ada Lovelace"]);
  });

  async function runFor(...guests) {
    const rows = join(workspace, `${guests[0]}.csv`);
    await writeFile(rows, ["guest", ...guests].join("\n"));
    await app.click("radio", "For each row of a spreadsheet");
    await app.fill("Workbook or CSV file", rows);
    await app.click("button", /^Run \d rows?$/);
    await app.answer(CARD, "Allow once");
  }

  await step("it runs while the profile is still signed in", async () => {
    await app.click("button", "Run Add a guest");
    await app.click("switch", "Let Reins use a browser");
    await runFor("Grace");
    await app.find("note", /^1 of 1 row done/);
    assert.deepEqual(club.guests, ["Ada Lovelace", "Grace"]);
  });

  await step(
    "a run that meets the sign-in page hands over, and goes on with that row",
    async () => {
      club.session++;
      club.places.clear();
      await app.click("button", "Run Add a guest");
      await runFor("Kim", "Ola");
      const card = await app.find("region", /Take over the tab/);
      assertIncludes(card.text, "The routine is waiting The site asks you to sign in.");
      await signIn();
      await desktop.findWindow("--name", "^Guests - Chrom");
      await app.click("button", "Hand back");
      await app.find("note", /^2 of 2 rows done/);
      assert.deepEqual(club.guests, ["Ada Lovelace", "Grace", "Kim", "Ola"]);
    },
  );

  await step("Settings signs the profile in, and forgets it", async () => {
    await app.openSettings("Browser and desktop");
    await app.click("button", `Sign in to http://${club.host} with club`);
    await app.find("status", /^Waiting for you/);
    await inBrowser("Guests", "key", "ctrl+w");
    await app.gone("status", /^Waiting for you/);
    await app.click("button", "Forget club");
    await app.click("button", "Forget profile");
    await app.find("dialog", "Settings", ({ text }) => text.includes("No profiles yet"));
    assert.deepEqual(model.requests, []);
  });

  await step("a recording that a kill cut short can still be saved", async () => {
    await app.closeDialog();
    await app.send(`/record ${club.url("/sign-in")}`);
    await app.click("button", "Start recording");
    await signIn();
    await pointAt("Guests", "guest", "click", 1, "type", "Cy\t");
    await app.find("button", /“Cy”.* Recorded$/);
    await app.kill();
    app = await start({});
    await app.click("button", "Run a saved routine, with no model");
    await app.click("button", /^Recording on .*Orphaned/);
    await app.click("button", "Save as routine");
    assert.equal((await app.find("textbox", "Default of guest")).value, "Cy");
  });
});
