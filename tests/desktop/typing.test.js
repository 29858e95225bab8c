import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { stepsOf } from "../support/app/index.js";
import { usersChrome } from "../support/app/users-chrome.js";
import { until } from "../support/until.js";
import { SESSION, setUpDesktop } from "./harness.js";

const range = (first, count) =>
  String.fromCodePoint(...Array.from({ length: count }, (_, n) => first + n));
const ASCII = range(0x20, 95);
const EUROPEAN = "ÄÖÜäöüß éÉèàçÇ ñ € £ ^`~´ « œ »\n";
const FAR = `Съешь же ещё этих МЯГКИХ булок ${range(0x4e00, 80)} かなカナ 한글 😀🎉👍🏽 ${range(0x391, 17)}`;

const LAYOUTS = ["us", "de", "fr", "ru"];

/** Gives what has been typed into it since the last time, once there is that much. */
async function inChromium({ site, desktop, atEnd }) {
  const chrome = await usersChrome(desktop, atEnd, { debugging: false });
  await chrome.open(site.url("/notepad.html"));
  await site.waitFor("shown");
  async function take(length) {
    await until("the last key", async () => (await site.tell("length")) >= length, 5000).catch(
      () => {},
    );
    return site.tell("take");
  }
  return { chrome, take };
}

/** The portal has only the keys of the user's layout, so the rest needs an app that takes text. */
async function inMousepad({ workspace, launch, computer }) {
  const file = join(workspace, "notes.txt");
  await writeFile(file, "");
  await launch("mousepad", ["--disable-server", file], "notes.txt");
  async function take() {
    await computer.ok("key", { key: "Ctrl+S" });
    await computer.ok("key", { key: "Ctrl+A" });
    return readFile(file, "utf8");
  }
  return { take };
}

test("exactly the text reaches an app, on a busy machine", async (t) => {
  const scene = await setUpDesktop(t, { size: "1120x800" });
  const { app, agent, computer, desktop, xdotool } = scene;
  const step = stepsOf(t);
  const { chrome, take } = await (SESSION === "mutter" ? inMousepad : inChromium)(scene);
  await scene.begin();
  const shot = await computer.ok("screenshot");
  if (chrome) await computer.ok("click", scene.pixelFor(shot, 500, 400));
  else await computer.ok("inspect");
  const load = [1, 2].map(() => desktop.start("sh", ["-c", "while :; do :; done"]));

  async function assertTyped(text) {
    await computer.ok("type", { text });
    assert.equal(await take(text.length), text);
  }

  // mutter keeps the German layout that it started with.
  for (const layout of scene.setLayout ? LAYOUTS : ["de"]) {
    await step(`capitals, symbols and accents under the ${layout} layout`, async () => {
      await scene.setLayout?.(layout);
      await assertTyped(`${ASCII}\n${EUROPEAN}${ASCII}`);
      await computer.ok("type", { text: "old" });
      await computer.ok("key", { key: "Ctrl+A" });
      await assertTyped("new");
    });
  }

  await step("Cyrillic, CJK and emoji", () => assertTyped(FAR));

  // Only under X11 does Reins change the user's own keyboard.
  if (SESSION === "x11") {
    await step("afterwards the keyboard is as it was", async () => {
      const keymap = () =>
        desktop
          .run("xkbcomp", "-xkb", desktop.env.DISPLAY, "-")
          .then((text) => /xkb_symbols[^]*/.exec(text)[0]);
      await scene.setLayout("us");
      const before = await keymap();
      await assertTyped(FAR);
      assert.equal(await keymap(), before);
    });

    await step("with Caps Lock on, which stays on", async () => {
      await xdotool("key", "Caps_Lock");
      await assertTyped("Mixed Case, é and Ж");
      await xdotool("key", "38", "Caps_Lock");
      assert.equal(await take(1), "A");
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
    });
  } else {
    await step("while the user holds Ctrl", async () => {
      const holding = await desktop.compositor.hold("ctrl");
      await computer.ok("type", { text: "a quick word" });
      await holding.stop();
      assert.equal(await take(12), "a quick word");
    });
  }
  await agent.finish("Done.");
});
