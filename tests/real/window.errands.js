import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { setUp } from "../support/app/index.js";
import { say } from "../support/model/index.js";
import { drive } from "./drive.js";
import { ENTRY, gitea, openIssues } from "./errands/gitea.js";
import { watch } from "./judge.js";
import { turnTaking } from "./relay.js";
import { signedIn } from "./run.js";

const TITLE = "Receipt blank on Edge";
const REPLY = `I filed “${TITLE}”, with the label bug.`;

const errand = {
  async run(page) {
    await openIssues(page);
    await page.click("link", "New Issue");
    await page.type("textbox", "Title", TITLE);
    await page.click("combobox", "Labels");
    await page.click(ENTRY, "bug");
    await page.click("button", "Create Issue");
    await page.see(new RegExp(`${TITLE} #\\d+`));
  },
};

const filed = (title, labels) => ({
  [`issue ${title}`]: {
    body: "",
    closed: 0,
    milestone: null,
    labels,
    assignees: null,
    comments: null,
  },
});

/** Runs in the page. A spinner never ends, so it does not count. */
function isSettled() {
  const willEnd = ({ effect, playState }) =>
    playState === "running" && effect.getTiming().iterations !== Infinity;
  return !document.getAnimations().some(willEnd) && [...document.images].every((i) => i.complete);
}

async function savePicture(desktop, window, name) {
  const folder = process.env.REINS_SCREENSHOTS;
  if (!folder) return;
  await window.eventually("the window to settle", () => window.evaluate(isSettled));
  // Nothing tells when what the page has drawn reaches the screen.
  await pause(500);
  await mkdir(folder, { recursive: true });
  await desktop.run("import", "-window", window.id, resolve(folder, `${name}.png`));
}

test("an issue is filed in Gitea from the window, saved as a routine, and filed for each row", async (t) => {
  const { app, browser } = await signedIn(t, gitea.start);
  const assertChanges = await watch(app, gitea.stateOf);
  const turns = turnTaking();
  const { start, desktop, workspace } = await setUp(t, {
    script: [turns.step],
    config: {
      network: { allowHosts: ["127.0.0.1"] },
      tools: { browser: { enabled: true, mode: "cdp", cdpUrl: browser.cdpUrl } },
    },
  });
  const window = await start();
  const cards = [];

  async function allow({ name }) {
    cards.push(name);
    if (name.includes("“Create Issue”")) {
      await assertChanges({});
      await savePicture(desktop, window, "gitea-card");
    }
    await window.answer({ test: (title) => title === name }, "Allow once");
  }

  /** Gives the model's reply, and allows each card that stands before its next request. */
  async function answer(reply) {
    let request;
    turns.answer(reply).then((next) => (request = next));
    const openCard = async () => (await window.all("region", /^Approval needed /))[0];
    for (;;) {
      const card = await window.eventually("a card or a request", () => request ?? openCard());
      if (request) return request;
      await allow(card);
    }
  }

  const first = turns.nextRequest();
  await window.send(`At ${app.url}, file "${TITLE}" in alice/shop, with the label bug.`);
  await first;
  await drive(errand, { frontPage: app.url, answer, log: [] });
  turns.answer(say(REPLY));
  await window.finished(REPLY);
  await savePicture(desktop, window, "gitea-done");

  await assertChanges(filed(TITLE, "bug"));
  for (const target of ["New Issue", "Title", "bug", "Create Issue"]) {
    assert.ok(
      cards.some((title) => title.includes(`“${target}”`)),
      `No card named “${target}”:\n${cards.join("\n")}`,
    );
  }

  await window.click("button", "Save as routine");
  await window.fill("Routine name", "File an issue");
  await savePicture(desktop, window, "gitea-review");
  await window.click("button", /Click the button “Create Issue”/);
  await savePicture(desktop, window, "gitea-step");
  await window.click("button", "Save routine");
  await window.click("button", "Run File an issue");
  await window.click("radio", "For each row of a spreadsheet");
  const rows = join(workspace, "issues.csv");
  await writeFile(rows, "Title,Labels\nLogo is blurred,docs\nCart forgets items,urgent\n");
  await window.fill("Workbook or CSV file", rows);
  await window.find("group", "First rows");
  await savePicture(desktop, window, "gitea-rows");
  await window.click("button", "Run 2 rows");
  await window.card(/Run the routine/);
  await savePicture(desktop, window, "gitea-routine-card");
  await window.answer(/Run the routine/, "Allow once");
  // Attaching to a running browser always asks.
  await window.answer(/Open 127/, "Allow once");
  await window.find("note", "2 of 2 rows done.");
  await window.click("button", "Results of File an issue");
  await window.find("group", "Results");
  await savePicture(desktop, window, "gitea-results");
  await assertChanges({
    ...filed(TITLE, "bug"),
    ...filed("Logo is blurred", "docs"),
    ...filed("Cart forgets items", "urgent"),
  });
});
