import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setUp, stepsOf } from "../support/app/index.js";
import { signal } from "../support/app/programs.js";
import { assertIncludes } from "../support/cli.js";
import { call, forever, say } from "../support/model/index.js";
import { webViewOf } from "../support/processes.js";
import { binary } from "../support/sandbox.js";
import { calls } from "../support/team.js";
import { until } from "../support/until.js";

const DRAFT = "Zoë's <b>half</b> a thought";
const ROWS = 240;

test("the window picks up where it was", async (t) => {
  const config = { approvalMode: "cautious" };
  const { start, model, desktop, home, workspace } = await setUp(t, { config });
  const step = stepsOf(t);
  let app = await start();

  const drafted = (text) => app.find("textbox", "Message", ({ value }) => value === text);
  const stored = (text, condition = "true") =>
    app.eventually("the draft to be stored", async () => {
      const query = `SELECT text FROM drafts WHERE ${condition}`;
      return (await desktop.run("sqlite3", join(home, "journal.sqlite"), query)) === text;
    });
  const size = async () =>
    /Geometry: (\S+)/.exec(await desktop.run("xdotool", "getwindowgeometry", app.id))[1];

  await step("a web view that reloads shows the waiting card and the draft", async () => {
    model.add(call("local_write", { path: "note.txt", content: "kept" }), say("Written."));
    await app.send("Write a note");
    await app.card(/note\.txt/);
    await app.fill("Message", DRAFT);
    await stored(DRAFT);
    await app.evaluate(() => ((window.isOld = true), void setTimeout(() => location.reload())));
    await app.eventually("the reload", () => app.evaluate(() => !window.isOld).catch(() => false));
    await drafted(DRAFT);
    await app.answer(/note\.txt/, "Allow once");
    await app.finished("Written.");
    assert.equal(await readFile(join(workspace, "note.txt"), "utf8"), "kept");
  });

  await step("the draft, its file and the window's size outlive a restart", async () => {
    await desktop.run("xdotool", "windowsize", "--sync", app.id, 1000, 700);
    await app.eventually("the resize", () => app.evaluate(() => innerWidth === 1000));
    await app.click("button", "Attach files");
    await desktop.chooseInDialog("Attach files", join(workspace, "note.txt"));
    await app.find("button", /^Remove note\.txt/);
    await stored(DRAFT, "attachments LIKE '%note.txt%'");
    await app.quit();
    app = await start();
    await app.eventually("the same size", async () => (await size()) === "1000x700");
    await drafted("");
    await app.click("button", /^Write a note/);
    await drafted(DRAFT);
    await app.click("button", /^Remove note\.txt/);
  });

  await step("a message that was sent is no draft any more", async () => {
    for (let n = 0; n < ROWS; n++) await writeFile(join(workspace, `${n}.txt`), "x");
    const reads = Array.from({ length: ROWS }, (_, n) => ["local_read", { path: `${n}.txt` }]);
    model.add(calls(...reads), say("All read."));
    await app.click("button", "Send");
    await app.finished("All read.");
    await stored("");
  });

  await step("a long chat draws only what is near, and all of it can be reached", async () => {
    const rows = () =>
      app.evaluate(() =>
        [...document.querySelector("[role=log]").innerText.matchAll(/Read (\d+)\.txt/g)].map(
          ([, number]) => Number(number),
        ),
      );
    await app.eventually("the first rows to go", async () => !(await rows()).includes(0));
    await app.gone("button", "Jump to latest");
    assert.ok((await rows()).length < ROWS / 2);

    const seen = new Set();
    await app.eventually("every row on the way up", async () => {
      for (const row of await rows()) seen.add(row);
      await app.evaluate(() => document.querySelector("[role=log]").scrollBy(0, -400));
      return seen.size === ROWS;
    });
    await app.click("button", "Jump to latest");
    await app.eventually("the first rows to go again", async () => !(await rows()).includes(0));
  });

  await step("a restart keeps the key that the environment gave", async () => {
    await app.evaluate(
      () => void setTimeout(() => window.__TAURI_INTERNALS__.invoke("restart"), 100),
    );
    const pid = await until("another process's window", async () => {
      const id = await desktop.findWindow("--name", "^Reins$");
      const owner = await desktop.run("xdotool", "getwindowpid", id).then(Number, () => false);
      return owner !== app.pid && owner;
    });
    assertIncludes(await readFile(`/proc/${pid}/environ`, "utf8"), model.env.REINS_API_KEY);
  });
});

// WebDriver gives up on a page that has crashed, so this uses real keys.
test("a page whose process is killed comes back, in the same session", async (t) => {
  const { model, desktop } = await setUp(t, { concurrent: true });
  model.add(forever(() => say("Heard.")));
  const { pid } = desktop.start("env", [binary("reins-app")], { env: model.env });
  const id = await desktop.findWindow("--pid", pid, "--name", "^Reins$");
  const sendUntilHeard = (word) =>
    until(`the model to hear ${word}`, async () => {
      await desktop.run("xdotool", "windowactivate", id, "key", ...word, "Return", "sleep", 0.5);
      return model.requests.find(({ userText }) => userText.includes(word));
    });

  await sendUntilHeard("kiwi");
  const page = (await webViewOf(pid)).find(({ name }) => name.startsWith("WebKitWeb"));
  signal(page.pid, "SIGKILL");
  assertIncludes((await sendUntilHeard("plum")).userText, "kiwi");
});
