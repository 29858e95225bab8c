import assert from "node:assert/strict";
import { chmod, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { setUp, stepsOf } from "../support/app/index.js";
import { puppetOf } from "../support/app/puppet.js";
import { assertIncludes } from "../support/cli.js";
import { writeFiles } from "../support/extensions.js";
import { newConversation } from "../support/model/index.js";
import { until } from "../support/until.js";

test("workspace files in the app", async (t) => {
  const { start, model, workspace, desktop, home } = await setUp(t, {
    config: { approvalMode: "cautious" },
  });
  const [elsewhere, list] = [join(workspace, "../project"), join(workspace, "list.txt")];
  await mkdir(elsewhere);
  await writeFile(list, "tea\r\nmilk\r\n");
  await writeFile(join(elsewhere, "prices.csv"), "tea;3\n");
  await writeFile(join(elsewhere, ".env"), "KEY=1\n");
  const opener = join(desktop.env.HOME, "bin/xdg-open");
  await writeFiles(desktop.env.HOME, {
    "bin/xdg-open": '#!/bin/sh\necho "$1" >> "$HOME/opened"\n',
  });
  await chmod(opener, 0o755);
  let app = await start({ ...model.env, PATH: join(opener, "..") + delimiter + process.env.PATH });
  let agent = puppetOf(app, model);
  const step = stepsOf(t);
  const edit = { path: "list.txt", old: "milk", new: "<b>honey</b>" };

  await step("an attached file is copied in, and a credential file is refused", async () => {
    await app.type(`/attach ${join(elsewhere, ".env")}`);
    await app.find("alert", /credential file/);
    await app.click("button", "Attach files");
    await desktop.chooseInDialog("Attach files", join(elsewhere, "prices.csv"));
    await app.find("button", "Remove prices.csv");
    assert.deepEqual(await readdir(workspace), ["list.txt"]);

    const { userText } = await agent.start("Update the list");
    assertIncludes(userText, '"attachments/prices.csv"');
    assertIncludes(
      (await agent.ok("local_read", { path: "attachments/prices.csv" })).text,
      "tea;3",
    );
    await app.gone("button", "Remove prices.csv");
  });

  await step("a file that changes while its card is open is left alone", async () => {
    const refused = agent.refused("local_edit", edit, /changed by someone else/);
    await app.card(/Change list.txt/);
    await writeFile(list, "tea\r\nmilk\r\nbread\r\n");
    await app.answer(/Change list.txt/, "Allow once");
    await refused;
  });

  await step("the card shows the change, which is what is made", async () => {
    const done = agent.ok("local_edit", edit);
    const { text } = await app.find("group", "Changes");
    assert.match(text, /tea.*[-−] ?milk.*\+ ?<b>honey<\/b>.*bread/);
    await app.answer(/Change list.txt/, "Allow once");
    await done;
    assert.equal(await readFile(list, "utf8"), "tea\r\n<b>honey</b>\r\nbread\r\n");
  });

  await step("a file that tools execute asks even in auto", async () => {
    await app.send("/mode auto");
    const denied = agent.refused("local_write", { path: "Makefile", content: "all:\n" }, /said no/);
    await app.answer(/Create Makefile/, "Deny");
    await denied;
    await agent.finish("Updated.");
  });

  await step("a change is undone from its row, over a newer one only when asked", async () => {
    await writeFile(list, "the user's own");
    await app.click("button", "Undo: Changed list.txt");
    await app.find("dialog", "Undo over newer changes?");
    await app.click("button", "Cancel");
    assert.equal(await readFile(list, "utf8"), "the user's own");

    await app.send("/undo all");
    await app.click("button", "Overwrite");
    // The open dialog hides the row's button too, so its absence alone says nothing.
    await app.gone("dialog", "Undo over newer changes?");
    await app.gone("button", "Undo: Changed list.txt");
    assert.equal(await readFile(list, "utf8"), "tea\r\nmilk\r\nbread\r\n");
  });

  await step("a changed document is opened, and a script only shown in its folder", async () => {
    await agent.start("Raise the price");
    await agent.ok("local_edit", { path: "attachments/prices.csv", old: "3", new: "4" });
    await agent.ok("local_write", { path: "tools/raise.js", content: "1" });
    await agent.finish("Raised.");
    const opened = () => readFile(join(desktop.env.HOME, "opened"), "utf8").catch(() => "");
    let expected = "";
    for (const [button, path] of [
      ["Open: Changed attachments/prices.csv", "attachments/prices.csv"],
      ["Show in folder: Changed attachments/prices.csv", "attachments"],
      ["Open: Created tools/raise.js", "tools"],
    ]) {
      await app.click("button", button);
      expected += `${join(workspace, path)}\n`;
      await until(path, async () => (await opened()) === expected);
    }
  });

  await step("an edited attachment is saved over its original, which can be undone", async () => {
    const original = join(elsewhere, "prices.csv");
    const holds = (text) => until(text, async () => (await readFile(original, "utf8")) === text);
    const saveBack = () => app.click("button", /^Save over the original/);
    assert.equal((await app.all("button", /^Save over the original/)).length, 1);
    await saveBack();
    await holds("tea;4\n");
    await app.send("/undo");
    await holds("tea;3\n");

    await writeFile(original, "tea;9\n");
    await saveBack();
    await app.find("dialog", "Save over newer changes?");
    await holds("tea;9\n");
    await app.click("button", "Overwrite");
    await holds("tea;4\n");
    await app.gone("button", "Overwrite");
  });

  await step("a change that cannot be kept asks first, even in auto", async () => {
    const [session] = await readdir(join(home, "sessions"));
    const changes = join(home, "sessions", session, "changes");
    await rm(changes, { recursive: true });
    await writeFile(changes, "");
    await agent.start("Add rice");
    const done = agent.ok("local_edit", { path: "list.txt", old: "tea", new: "rice" });
    assertIncludes((await app.card(/Change list.txt/)).text, "cannot be undone");
    await app.answer(/Change list.txt/, "Allow once");
    await done;
    await agent.finish("Added.");
    await rm(changes);
    assert.match(await readFile(list, "utf8"), /^rice/);
  });

  await step("a chosen folder is the next session's, and the next start's", async () => {
    await app.type(`/workspace ${join(elsewhere, "missing")}`);
    await app.find("alert", /Cannot use the workspace/);
    await app.click("button", "Workspace: workspace");
    await app.click("button", "Choose folder");
    await desktop.chooseInDialog("Choose a workspace", `${elsewhere}/`);
    await app.find("button", "Workspace: project");
    await app.quit();

    app = await start({ ...model.env, REINS_WORKSPACE: "" });
    agent = puppetOf(app, model);
    model.add(newConversation);
    await agent.start("What is here?");
    assertIncludes((await agent.ok("local_list", {})).text, "prices.csv");
    await agent.finish("Prices.");
  });

  await step("a workspace's own attachments folder is not hidden from git", async () => {
    await mkdir(join(elsewhere, "attachments"));
    await app.send(`/attach ${list}`);
    assertIncludes((await agent.start("Use this")).userText, '".reins/attachments/list.txt"');
    await agent.finish("Used.");
    assert.deepEqual(await readdir(join(elsewhere, "attachments")), []);
  });

  await step("an earlier session stays in its own folder", async () => {
    await app.click("button", /^Update the list/);
    await app.find("button", "Workspace: workspace");
    await agent.start("And here?");
    assertIncludes((await agent.ok("local_list", {})).text, "list.txt");
    await agent.finish("The list.");
  });
});
