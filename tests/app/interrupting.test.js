import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { written } from "../fixtures/routes.js";
import { step as routineStep } from "../routines/harness.js";
import { BROWSER_READY, setUp } from "../support/app/index.js";
import { assertIncludes } from "../support/cli.js";
import { writeFiles } from "../support/extensions.js";
import { call, say } from "../support/model/index.js";
import { scriptTeam } from "../support/team.js";

test("a message pauses a batch before its next row, and reaches the model", async (t) => {
  const { start, model, site, home, workspace } = await setUp(t, { config: BROWSER_READY });
  const page = written(`<input aria-label=Guest id=guest><button id=add>Add</button><p id=said>
    <script>add.onclick = () => report("added", guest.value);
    onCommand("answer", () => said.textContent = "It was added")</script>`);
  const steps = [
    routineStep.open(site.url(page)),
    routineStep.type("Guest", "{{guest}}"),
    routineStep.click("Add", { text: "It was added" }),
  ];
  const routine = { format: "reins-routine", version: 1, parameters: [{ name: "guest" }], steps };
  await writeFiles(home, { "routines/Add.json": JSON.stringify(routine) });
  await writeFiles(workspace, { "guests.csv": "guest\nAnn\nBo\nCy\n" });
  const app = await start();
  await app.send("/routine Add");
  await app.click("radio", "For each row of a spreadsheet");
  await app.fill("Workbook or CSV file", join(workspace, "guests.csv"));
  await app.click("button", "Run 3 rows");
  await app.answer(/Run the routine/, "Allow once");
  await app.eventually("the first row", () => site.events.some(({ name }) => name === "added"));

  model.add(say("I have left Bo out."));
  await app.send("Do not add Bo");
  await site.tell("answer");
  await app.finished("I have left Bo out.");
  assertIncludes(model.requests.at(-1).userText, "Do not add Bo", "It paused after line 2");
  assert.deepEqual(await site.seen("added"), ["Ann"]);
});

test("a message withdraws a subagent's card, and reaches that subagent too", async (t) => {
  const config = { approvalMode: "cautious" };
  const { start, model, workspace } = await setUp(t, { config, concurrent: true });
  const requestsOf = scriptTeam(model, {
    parent: [say("Noted.")],
    "Sum up alpha": [call("local_write", { path: "a.md", content: "a" }), say("I left it.")],
  });
  const app = await start();
  await app.send("/spawn Sum up alpha");
  await app.card(/Subagent 1: Create a.md/);
  await app.send("Write nothing");
  await app.find("article", "Subagent 1 answered");
  assertIncludes(requestsOf("Sum up alpha").at(-1).userText, "Write nothing");
  assert.deepEqual(await readdir(workspace), []);
});
