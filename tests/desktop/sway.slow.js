import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertHolds, assertLacks } from "../browser/harness.js";
import { ref } from "../support/mcp.js";
import { setUpOffice } from "./office.js";

test("under sway the promises hold", async (t) => {
  const { app, agent, computer, desktop, workspace, ...scene } = await setUpOffice(t, {
    session: "sway",
    size: "1600x1000",
    config: { approvalMode: "edits", policy: { blockedApps: ["zenity", "Thunar"] } },
  });
  const sway = desktop.compositor;
  const file = join(workspace, "notes.txt");
  await writeFile(file, "");
  await scene.begin();
  const granted = async (calling, title, answer = /for this session/) =>
    (await Promise.all([calling, app.answer(title, answer)]))[0];
  const pixelOf = async ({ images }, title) => {
    const { rect } = (await sway.windows()).find(({ name }) => name === title);
    const scale = images.at(-1).readUInt32BE(16) / 1600;
    return { x: (rect.x + rect.width / 2) * scale, y: (rect.y + rect.height / 2) * scale };
  };

  await t.test("Reins's own window and a blocked app are neither shown nor driven", async () => {
    const secret = desktop.start("zenity", ["--info", "--title=Secret", "--text=Hidden"]);
    await sway.command(`[con_id=${await sway.windowTitled(/^Secret$/)}] move position 0 0`);
    const shot = await granted(computer.ok("screenshot"), /screenshot/);
    assertHolds(shot, "Blocked apps are greyed out", "own windows are greyed out");
    await computer.refused("click", await pixelOf(shot, "Reins"), /own window/);
    await computer.refused("click", await pixelOf(shot, "Secret"), /block list/);
    await computer.refused("open", { path: "." }, /block list/);
    assertLacks(await computer.ok("windows"), "Secret");
    await secret.stop();
  });

  await t.test(
    "a card has its own window, and a menu that has closed is opened again",
    async () => {
      const opened = await granted(computer.ok("open", { path: "notes.txt" }), /notes.txt/);
      await computer.ok("type", { text: "keep drop" });
      await computer.ok("key", { key: "Ctrl+Shift+Left" });
      const menu = await computer.ok("click", { ref: ref(opened, "menuitem", "Edit") });
      const deleting = computer.ok("click", {
        ref: ref(menu, "menuitem", /^Delete( Selection)?$/),
      });
      await sway.windowTitled(/^Approval needed$/);
      assert.match((await sway.windows()).find(({ focused }) => focused).name, /notes.txt/);
      await sway.press("Escape");
      await granted(deleting, /Click “Delete/, "Allow once");
      await computer.ok("key", { key: "Ctrl+S" });
      assert.equal(await readFile(file, "utf8"), "keep ");
    },
  );

  await t.test(
    "the take-back key stops typing, also after sway has read its config again and changed its mode",
    async () => {
      await sway.command("reload");
      await sway.command("mode resize");
      agent.lastCall("computer_type", { text: "Long ".repeat(4000) });
      await sway.windowTitled(/^\*.*notes.txt/);
      await sway.press("ctrl+alt+k");
      await app.find("status", /^You have taken control back/);
      await agent.start(() => scene.insist("Resume"));
      await computer.ok("inspect");
      await computer.ok("key", { key: "Ctrl+S" });
      const text = (await readFile(file, "utf8")).slice("keep ".length);
      assert.ok(
        text.length > 0 && text.length < 20_000 && "Long ".repeat(4000).startsWith(text),
        text.slice(-40),
      );
    },
  );
});
