import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertHolds } from "../browser/harness.js";
import { ref } from "../support/mcp.js";
import { until } from "../support/until.js";
import { setUpOffice } from "./office.js";

test("one grant covers an app with its dialogs, and a menu's item is approved with the mouse", async (t) => {
  const { app, computer, desktop, workspace, xdotool, boundsOf, ...scene } = await setUpOffice(t, {
    config: { approvalMode: "edits" },
  });
  await writeFile(join(workspace, "letter.txt"), "Dear Ada,\n");
  await scene.convert("letter.txt", "odt");
  await mkdir(join(workspace, "old"));
  for (const name of ["a.txt", "b.txt"]) await writeFile(join(workspace, "old", name), "");
  await scene.begin();
  async function open(path, title) {
    const opening = computer.ok("open", { path });
    await app.answer(title, "Allow in this app for this session");
    return opening;
  }

  await open("letter.odt", /Open “letter.odt” in LibreOffice Writer/);
  assertHolds(await computer.ok("key", { key: "Ctrl+H" }), '"Find and Replace"');
  assertHolds(await computer.ok("type", { text: "Ada" }), "in libreoffice-writer", "reads back");
  const dialog = await computer.ok("inspect");
  const field = /textbox "[^"]*" \[(e\d+)\] value="Ada"/.exec(dialog.text)[1];
  assertHolds(await computer.ok("type", { ref: field, text: "m" }), "added to what the field held");
  assertHolds(await computer.ok("type", { ref: field, text: "Bo", replace: true }), 'value="Bo"');
  assertHolds(await computer.ok("key", { key: "Escape" }), "closed", "Dear Ada,");

  await open("old", /Open “old” in Thunar/);
  const list = await computer.ok("key", { key: "Ctrl+2" });
  const menu = await computer.ok("click", { ref: ref(list, "cell", "b.txt"), button: "right" });
  const deleting = computer.ok("click", { ref: ref(menu, "menuitem", "Delete") });
  // The driven app is in front, so the card has a window of its own. A click there closes the menu.
  const { x, y } = await boundsOf(await desktop.findWindow("--name", "^Approval needed$"));
  await xdotool("mousemove", x + 200, y + 8, "click", 1, "sleep", 0.3);
  await app.answer(/Click “Delete”/, "Allow once");
  const prompt = await deleting;
  assertHolds(prompt, "b.txt");
  const confirming = computer.ok("click", { ref: ref(prompt, "button", "Delete") });
  await app.answer(/Click “Delete”/, "Allow once");
  await confirming;
  await until("the file to go", () => !existsSync(join(workspace, "old/b.txt")));
  assert.ok(existsSync(join(workspace, "old/a.txt")));
});
