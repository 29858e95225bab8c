import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ADA, fillSignup, openSignup } from "../cli/steps.js";
import { BROWSER_READY, setUp, stepsOf } from "../support/app/index.js";
import { ENTER } from "../support/app/screen.js";
import { assertIncludes } from "../support/cli.js";
import { call, newConversation, say } from "../support/model/index.js";

const CARD = /Run the routine “Sign up”/;

test("a session is saved as a routine, which is run, repaired, and run for rows", async (t) => {
  const { start, model, site, desktop, home, workspace } = await setUp(t, {
    config: BROWSER_READY,
  });
  const step = stepsOf(t);
  const file = join(home, "routines", "Sign up.json");
  let app = await start();
  let seen = 0;

  /** What the site was sent since the last look. */
  async function newSignUps() {
    const fresh = (await site.seen("saved")).slice(seen);
    seen += fresh.length;
    return fresh;
  }

  async function rewrite(change) {
    const before = await readFile(file, "utf8");
    assert.notEqual(change(before), before);
    await writeFile(file, change(before));
    return before;
  }

  const waiting = (text, waitSeconds) => JSON.stringify({ ...JSON.parse(text), waitSeconds });

  /** The short wait for the missing target is every other step's time limit too. */
  const misname = (name, wrong) =>
    rewrite((text) => waiting(text.replace(`"${name}"`, `"${wrong}"`), 3));

  async function askToRunFor(guest) {
    await app.send("/routine sign up");
    await app.fill("guest", guest + ENTER);
    return app.card(CARD);
  }

  async function allowToTheEnd() {
    await app.answer(CARD, "Allow once");
    await app.find("note", /^The routine “Sign up” did its \d steps/);
  }

  await step("a finished session is reviewed, edited and saved", async () => {
    model.add(
      call("tool_search", { query: "browser" }),
      openSignup(site),
      ...fillSignup,
      say("Done."),
    );
    await app.send(`Sign up ${ADA.name}`);
    await app.answer(/Open/, "Allow once");
    await app.answer(/“Name”/, "Allow on this site for this session");
    await app.finished("Done.");
    assert.deepEqual(await newSignUps(), [ADA]);

    await app.click("button", "Save as routine");
    await app.find("heading", "Steps 1 step to check");
    await app.click("button", "Accept step 3");
    await app.find("heading", "Steps");
    await app.fill("Name of name", `email${ENTER}`);
    await app.find("alert", "The name “email” is taken.");
    await app.click("button", "Save routine");
    await app.fill("Name of name", `guest${ENTER}`);
    await app.click("button", /^2 Set the field “Name” to “guest”/);
    await app.click("button", "Add a step below");
    await app.click("menuitem", "Wait for a text");
    await app.find("button", "Save routine", ({ disabled }) => disabled);
    await app.click("button", "Remove");

    await app.click("button", /^4 Click the button “Save”/);
    await app.click("button", "Add a step below");
    await app.click("menuitem", "Read a value");
    await app.fill("Text before the value", `An afternoon of${ENTER}`);
    await app.fill("Call the value", `topic${ENTER}`);
    await app.fill(/^Words to take/, `1${ENTER}`);
    await app.click("button", "Move up");
    await app.find("button", /^4 Read what follows “An afternoon of”, as topic/);
    await app.fill("Routine name", `Sign up${ENTER}`);
    await app.find("listitem", /^Sign up 5 steps on 127\.0\.0\.1/);
    await app.click("button", "Close panel");
  });

  await step("one card runs what it showed, with a new value and no model", async () => {
    const requests = model.requests.length;
    assertIncludes((await askToRunFor("Grace")).text, "Set the field “Name” to “Grace”");
    const saved = await rewrite((text) => text.replace("{{guest}}", "Mallory {{guest}}"));
    await allowToTheEnd();
    assert.deepEqual(await newSignUps(), [{ ...ADA, name: "Grace" }]);
    assertIncludes((await app.find("region", /^Outputs/)).text, "topic bookbinding");
    assert.equal(model.requests.length, requests);
    await writeFile(file, saved);
  });

  await step("after drift the model finishes, and its repair is saved", async () => {
    await misname("Save", "Enrol");
    await askToRunFor("Edsger");
    await app.answer(CARD, "Allow once");
    assertIncludes((await app.find("note", /stopped with/)).text, "4 of 5 steps done");
    assert.deepEqual(await newSignUps(), []);

    model.add(
      newConversation,
      call("tool_search", { query: "browser" }),
      call("browser_get_content", {}),
      fillSignup.at(-1),
      say("Finished."),
    );
    await app.click("button", "Finish with the model");
    await app.answer(/“Save”/, "Allow once");
    await app.finished("Finished.");
    assertIncludes(JSON.stringify(model.requests.at(-1)), "5. [not done] Click the button “Enrol”");
    assert.deepEqual(await newSignUps(), [{ ...ADA, name: "Edsger" }]);

    await app.click("button", "Review the repair");
    await app.find("button", /^5 Click the button “Save”/);
    await app.click("button", "Save new version");
    await app.click("button", "Close panel");
    await rewrite((text) => waiting(text, 10));
    await askToRunFor("Barbara");
    await allowToTheEnd();
    assert.deepEqual(await newSignUps(), [{ ...ADA, name: "Barbara" }]);
  });

  const rows = join(workspace, "guests.csv");
  const guests = (...names) => names.map((name) => ({ name, email: "team@example.test" }));

  await step("with no model and the browser off, it runs for each row of a file", async () => {
    await app.send("/browser off");
    await app.quit();
    app = await start({});
    await app.click("button", "Run a saved routine, with no model");
    await app.click("button", "Run Sign up");
    await app.find("button", "Run", ({ disabled }) => disabled);
    await app.click("switch", "Let Reins use a browser");
    await app.click("radio", "For each row of a spreadsheet");

    await writeFile(rows, "Guest\nAnn\n<b>Bo</b>\n");
    await app.fill("Workbook or CSV file", rows);
    await app.find("alert", /line 1, has no column for: email/);
    await app.fill("email", "team@example.test");
    await app.find("group", "First rows", ({ text }) => text === "guest Ann <b>Bo</b>");
    await app.click("button", "Run 2 rows");
    await app.answer(CARD, "Allow once");
    await app.find("note", "2 of 2 rows done.");
    assert.deepEqual(await newSignUps(), guests("Ann", "<b>Bo</b>"));
  });

  await step("the results are shown and exported, and one row is run again", async () => {
    await app.click("button", "Results of Sign up");
    assert.match(
      (await app.find("group", "Results")).text,
      /2 Done Ann bookbinding.* 3 Done <b>Bo/,
    );
    await app.click("button", "Export as CSV");
    await desktop.chooseInDialog("Export the results", join(workspace, "results.csv"));
    await app.find("status", /^Exported to/);
    assert.match(
      await readFile(join(workspace, "results.csv"), "utf8"),
      /2,Ann,bookbinding.*,done/,
    );

    await app.click("button", "Run line 2 again");
    await app.find("note", /is done twice/);
    await app.click("button", "Run line 2 again");
    await app.answer(CARD, "Allow once");
    await app.find("note", "2 of 2 rows done.");
    assert.deepEqual(await newSignUps(), guests("Ann"));
  });

  await step(
    "rows that were begun before are skipped by choice, and a batch is resumed",
    async () => {
      await writeFile(rows, "Guest\nAnn\nCy\n");
      await app.send("/routine Sign up");
      await app.click("radio", "For each row of a spreadsheet");
      await app.fill("Workbook or CSV file", rows);
      await app.fill("email", "team@example.test");
      await app.find("radio", "Skip them", ({ checked }) => !checked);
      assert.ok((await app.find("button", "Run")).disabled);
      await app.click("radio", "Skip them");
      await app.find("button", "Run 1 row");
      const saved = await misname("Name", "Nickname");
      await app.click("button", "Run 1 row");
      await app.answer(CARD, "Allow once");
      await app.find("note", /^1 of 2 rows done/);

      await writeFile(file, saved);
      await app.click("button", "Results of Sign up");
      await app.find("group", "Results", ({ text }) => /3 Stopped Cy/.test(text));
      await app.click("button", "Resume");
      await app.click("button", "Run 1 row");
      await app.answer(CARD, "Allow once");
      await app.find("note", /^2 of 2 rows done/);
      assert.deepEqual(await newSignUps(), guests("Cy"));
    },
  );

  await step("a damaged file shows its error, and can be deleted", async () => {
    await writeFile(file, "{\n  nonsense");
    await app.send("/routine");
    await app.find("note", /cannot be used.*line 2/i);
    await app.click("button", "Delete Sign up");
    await app.click("button", "Delete routine");
    await app.find("status", "No routines yet");
    await assert.rejects(readFile(file), { code: "ENOENT" });
  });
});
