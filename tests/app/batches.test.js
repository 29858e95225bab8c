import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ALLOWED, guestRoutine } from "../routines/harness.js";
import { startGuestbook } from "../routines/sites/guestbook.js";
import { BROWSER_READY, setUp, stepsOf } from "../support/app/index.js";
import { writeFiles } from "../support/extensions.js";

const CARD = /the routine “Guests”/;

test("a killed batch is resumed, another file is tried dry, and both files' results show", async (t) => {
  const site = await startGuestbook(t);
  const { start, cli, home, workspace, desktop } = await setUp(t, { config: BROWSER_READY });
  const step = stepsOf(t);
  const routine = { format: "reins-routine", version: 1, ...guestRoutine(site) };
  routine.parameters[0].default = "Alma";
  await writeFiles(home, { "routines/Guests.json": JSON.stringify(routine) });
  await writeFiles(workspace, {
    "may.csv": "Guest\nAl\nBo\nCy\n",
    "june.csv": "Guest,Seat\nDi,1\n,2\n",
  });

  const server = new EventEmitter();
  site.book.answer = ({ guest }) =>
    guest === "Bo" && server.emit("held") ? new Promise(() => {}) : undefined;
  const killed = cli.launch(["routine", "run", "Guests", "--csv", "may.csv", ...ALLOWED]);
  await killed.reach(once(server, "held"));
  killed.kill("SIGKILL");
  await killed.finished;
  const app = await start();

  await step("the first screen offers Resume", async () => {
    await app.click("button", /^Resume .*Guests/);
    await app.click("button", "Run 1 row");
    await app.answer(CARD, "Allow once");
    await app.find("note", /^2 of 3 rows done\. Outcome unknown/);
    assert.deepEqual(site.guests(), ["Al", "Bo", "Cy"]);
    await app.type("/new");
    await app.gone("note", /^2 of 3 rows done/);
    await app.gone("button", /^Discard .*Guests/);
  });

  async function chooseJune() {
    await app.send("/routine Guests");
    await app.click("radio", "For each row of a spreadsheet");
    await app.fill("Workbook or CSV file", join(workspace, "june.csv"));
    await app.find("alert", /Line 3 has nothing for “guest”/);
    await app.click("switch", "Allow empty cells");
    await app.find("group", "First rows");
  }

  await step("an empty cell needs a yes, and a dry run sends nothing", async () => {
    await chooseJune();
    await app.click("button", "Dry run");
    await app.answer(CARD, "Allow once");
    await app.find("note", /^A dry run of 2 rows/);
    assert.equal(site.guests().length, 3);
  });

  await step("the results of the first file stay", async () => {
    await chooseJune();
    await app.click("button", "Run 2 rows");
    await app.card(CARD);
    await app.gone("button", "Results of Guests");
    await app.answer(CARD, "Allow once");
    await app.find("note", "2 of 2 rows done.");
    await app.click("button", "Results of Guests");
    await app.find("heading", "Earlier: 3 rows, 1 not done");
    await desktop.run("xdotool", "windowsize", app.id, 420, 700);
    await app.eventually("a reason to fit a narrow window", () =>
      app.evaluate(() => document.querySelector("dialog td p").getBoundingClientRect().right < 400),
    );
    await desktop.run("xdotool", "windowsize", app.id, 1100, 760);
    await app.eventually("the wide window", () => app.evaluate(() => innerWidth === 1100));
    await app.closeDialog();
  });

  await step("a step is made optional", async () => {
    await app.send("/routine");
    await app.click("button", "Edit Guests");
    await app.click("button", /^2 Set the field/);
    await app.click("switch", "Only if it is there");
    await app.find("button", /^2 Set the field.*if it is there/);
    await app.click("button", /^Save/);
    await app.find("button", "Edit Guests");
    const saved = () => readFile(join(home, "routines/Guests.json"), "utf8");
    await app.eventually("the file to change", async () => /"optional": ?true/.test(await saved()));
  });
});
