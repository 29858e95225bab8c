import assert from "node:assert/strict";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { openSignup } from "../cli/steps.js";
import { BROWSER_READY, setUp, stepsOf } from "../support/app/index.js";
import { unlessMoved } from "../support/app/screen.js";
import { assertIncludes } from "../support/cli.js";
import { say } from "../support/model/index.js";

const BROKEN_CONFIG = '{\n  "approvalMode": "auto",\n  "tools": oops\n}';

test("a fault on this machine names its cause and its fix", async (t) => {
  const { start, model, site, home } = await setUp(t);
  const step = stepsOf(t);
  const config = join(home, "config.json");
  await writeFile(config, BROKEN_CONFIG);
  let app = await start({ ...model.env, REINS_BROWSER_EXECUTABLE: join(home, "no-browser") });

  await step("a broken config is named, left alone, and keeps the message", async () => {
    const { text } = await app.find("alert", /config cannot be read/);
    assertIncludes(text, config);
    assert.match(text, /line 3|:3\b/);

    await app.type("Say hello");
    await app.find("alert", /^(?!The config cannot be read).*config\.json/);
    assert.equal(await app.draft(), "Say hello");
    assert.deepEqual(model.requests, []);
    await app.click("button", "Reload");
    await app.find("alert", /config cannot be read/);
    assert.equal(await readFile(config, "utf8"), BROKEN_CONFIG);
  });

  await step("once it is fixed and reloaded, the kept message goes", async () => {
    const { element } = await app.find("button", "Reload");
    await writeFile(config, JSON.stringify({ ...BROWSER_READY, approvalMode: "auto" }));
    // The app also notices the fix by itself, and may take the button away first.
    await app.evaluate((button) => button.click(), element).catch(unlessMoved);
    await app.gone("alert", /config cannot be read/);

    model.add(say("Hello."));
    await app.click("button", "Send");
    await app.finished("Hello.");
    assertIncludes(model.requests.at(-1).userText, "Say hello");
  });

  await step("a missing browser names the fix, to the user and to the model", async () => {
    const fix = /no-browser was not found.*Install Chrome.*REINS_BROWSER_EXECUTABLE/;
    await app.click("button", "Browser not found");
    assert.match((await app.find("dialog", "Settings")).text, fix);
    await app.closeDialog();

    model.add(openSignup(site), say("There is no browser."));
    await app.send("Open the form");
    await app.finished("There is no browser.");
    assert.match(model.requests.at(-1).lastResult.text, fix);
    assert.match((await app.find("log", "Conversation")).text, fix);
  });

  await step("a damaged journal fills the window with its error, and is left alone", async () => {
    await app.quit();
    const journal = join(home, "journal.sqlite");
    // A leftover log would hide the spoiled pages behind good copies.
    for (const suffix of ["-wal", "-shm"]) await rm(journal + suffix, { force: true });
    const bytes = (await readFile(journal)).fill("x", 0, 100);
    await writeFile(journal, bytes);

    app = await start();
    await app.find("heading", "Reins could not start");
    const { text } = await app.find("alert");
    assertIncludes(text, journal);
    assert.match(text, /damaged[^]*(move|restore)/i);
    assert.deepEqual(await app.all("textbox"), []);
    await app.quit();
    assert.ok(bytes.equals(await readFile(journal)), "the journal was changed");
  });
});
