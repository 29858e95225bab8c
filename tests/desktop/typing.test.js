import assert from "node:assert/strict";
import { test } from "node:test";
import { stepsOf } from "../support/app/index.js";
import { usersChrome } from "../support/app/users-chrome.js";
import { until } from "../support/until.js";
import { setUpDesktop } from "./harness.js";

const range = (first, count) =>
  String.fromCodePoint(...Array.from({ length: count }, (_, n) => first + n));
const ASCII = range(0x20, 95);
const EUROPEAN = "ÄÖÜäöüß éÉèàçÇ ñ € £ ^`~´ « œ »\n";
const FAR = `Съешь же ещё этих МЯГКИХ булок ${range(0x4e00, 80)} かなカナ 한글 😀🎉👍🏽 ${range(0x391, 17)}`;

test("exactly the text reaches Chromium, on a busy machine", async (t) => {
  const { app, agent, computer, site, desktop, atEnd, xdotool, ...scene } = await setUpDesktop(t);
  const step = stepsOf(t);
  const chrome = await usersChrome(desktop, atEnd, { debugging: false });
  await chrome.open(site.url("/notepad.html"));
  await site.waitFor("shown");
  await scene.begin();
  const at = scene.pixelFor(await computer.ok("screenshot"), 500, 400);
  const keymap = () =>
    desktop
      .run("xkbcomp", "-xkb", desktop.env.DISPLAY, "-")
      .then((text) => /xkb_symbols[^]*/.exec(text)[0]);
  const load = [1, 2].map(() => desktop.start("sh", ["-c", "while :; do :; done"]));

  async function assertTyped(text) {
    await computer.ok("type", { ...at, text });
    await until("the last key", async () => (await site.tell("length")) >= text.length, 5000).catch(
      () => {},
    );
    assert.equal(await site.tell("take"), text);
  }

  for (const layout of ["us", "de", "fr", "ru"]) {
    await step(`capitals, symbols and accents under the ${layout} layout`, async () => {
      await desktop.run("setxkbmap", layout);
      await assertTyped(`${ASCII}\n${EUROPEAN}${ASCII}`);
      await computer.ok("type", { text: "old" });
      await computer.ok("key", { key: "Ctrl+A" });
      await computer.ok("type", { text: "new" });
      assert.equal(await site.tell("take"), "new");
    });
  }

  await step("Cyrillic, CJK and emoji, after which the keyboard is as it was", async () => {
    await desktop.run("setxkbmap", "us");
    const before = await keymap();
    await assertTyped(FAR);
    assert.equal(await keymap(), before);
  });

  await step("with Caps Lock on, which stays on", async () => {
    await xdotool("key", "Caps_Lock");
    await assertTyped("Mixed Case, é and Ж");
    await xdotool("key", "38", "Caps_Lock");
    await until("the user's key", () => site.tell("length"));
    assert.equal(await site.tell("take"), "A");
  });

  await step("Chrome's debugging prompt gets no input", async () => {
    await Promise.all(load.map((loop) => loop.stop()));
    await chrome.turnDebuggingOn();
    await app.send("/computer");
    await app.click("button", "Test");
    await chrome.untilPrompt();
    const allow = scene.pixelFor(await computer.ok("screenshot"), 655, 305);
    await computer.refused("click", allow, /only the user may answer/);
    await computer.refused("key", { key: "Tab" }, /only the user may answer/);
    assert.ok(await chrome.isPrompting());
    await chrome.cancel();
    await app.closeDialog();
    await agent.finish("Done.");
  });
});
