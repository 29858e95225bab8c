import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setUp, stepsOf } from "../support/app/index.js";
import { ENTER } from "../support/app/screen.js";
import { assertExit, assertIncludes } from "../support/cli.js";
import { call, forever, say } from "../support/model/index.js";
import { calls, pending } from "../support/team.js";

const STEPS = 120;

test("sessions in the app", async (t) => {
  const { start, model, home, workspace, desktop, cli } = await setUp(t, { concurrent: true });
  execFileSync("convert", ["-size", "8x8", "xc:teal", join(workspace, "dot.png")]);
  const lastReply = pending();
  const writes = (name) =>
    Array.from({ length: STEPS }, (_, n) => [
      "local_write",
      { path: `${name}/${n}`, content: "x" },
    ]);
  model.add(
    forever(({ userText, results }) => {
      const name = /Fill (\w+)/.exec(userText)[1];
      if (results.length === 0) return calls(...writes(name));
      if (results.length === STEPS) return call("local_read", { path: "dot.png" });
      return name === "theirs" ? lastReply() : say("Marmalade is ready.");
    }),
  );
  const app = await start();
  const step = stepsOf(t);
  const act = async (title, action) => {
    const { element } = await app.find("button", `Session actions for ${title}`);
    await app.evaluate((button) => button.focus(), element);
    await app.click("button", `Session actions for ${title}`);
    await app.click("menuitem", action);
  };
  const search = async (words) => {
    await app.evaluate(() => document.querySelector('[aria-label="Filter sessions"]').focus());
    await app.press("ctrl+a", "BackSpace");
    await desktop.run("xdotool", "type", words);
  };

  await step("the app and reins run write to one journal at once", async () => {
    await app.fill("Message", "Fill ours");
    const running = cli.start("Fill theirs");
    await app.click("button", "Send");
    await app.finished("Marmalade is ready.");
    await running.reach(lastReply.reached);

    await app.click("button", /^Fill theirs Running/);
    await app.find("status", /^Read only/);
    await act("Fill theirs", "Delete");
    await app.click("button", "Delete session");
    await app.find("alert", /another Reins process/);
    await app.press("Escape");
    lastReply.release(say("Theirs is full."));
    assertExit(await running.finish(), 0);
    await app.finished("Theirs is full.");
    for (const name of ["ours", "theirs"])
      assert.equal((await readdir(join(workspace, name))).length, STEPS);
  });

  await step("a long session opens at its end, and shows the rest on request", async () => {
    const rows = async () =>
      (await app.all("button", /^Created theirs/)).map(({ name }) => Number(/\d+/.exec(name)));
    assert.ok((await rows()).length < STEPS);
    await app.click("button", "Show earlier messages");
    await app.gone("button", "Show earlier messages");
    assert.deepEqual(await rows(), [...Array(STEPS).keys()]);
  });

  await step("a search finds a word in a reply", async () => {
    await search("marmal");
    await app.find("button", /^Fill ours.*Marmalade is ready/);
    await app.gone("button", /^Fill theirs/);
  });

  await step("a search result opens at its match, however early that is", async () => {
    await search("ours/3");
    await app.click("button", /^Fill ours.*ours\/3/);
    const { element } = await app.find("button", /^Created ours\/3 /);
    await app.eventually("the match to be in view", () =>
      app.evaluate((row) => {
        const { top } = row.getBoundingClientRect();
        return top > 0 && top < innerHeight / 2;
      }, element),
    );
    await search("Fill");
    await app.click("button", /^Fill theirs/);
    await search("");
    await app.finished("Theirs is full.");
  });

  await step("a session is renamed and exported", async () => {
    await act("Fill ours", "Rename");
    await app.fill("Title", `Jam${ENTER}`);
    for (const [action, name] of [
      ["Export as Markdown", "out.md"],
      ["Export as JSON", "out.json"],
    ]) {
      await act("Jam", action);
      await desktop.chooseInDialog("Export the session", join(workspace, name));
      await app.find("status", new RegExp(`Exported to .*${name}`));
    }
    await app.type("/no-such-command");
    await app.find("alert");
    assert.deepEqual(await app.all("status", /^Exported to/), []);
    assertIncludes(await readFile(join(workspace, "out.md"), "utf8"), "Marmalade is ready.");
    const { title, items } = JSON.parse(await readFile(join(workspace, "out.json")));
    assert.deepEqual([title, items.length], ["Jam", STEPS + 3]);
  });

  await step("deleting the open session removes its images, and opens a new one", async () => {
    const images = () => readdir(join(home, "images"));
    assert.equal((await images()).length, 2);
    await app.send("/delete");
    await app.click("button", "Delete session");
    await app.gone("dialog");
    await app.gone("button", /^Fill theirs/);
    await app.gone("article", "Reins");
    const [kept, ...others] = await cli.sessions("list");
    assert.deepEqual([kept.title, others], ["Jam", []]);
    assert.deepEqual(
      (await images()).map((name) => name.split("-")[0]),
      [kept.id],
    );
  });
});
