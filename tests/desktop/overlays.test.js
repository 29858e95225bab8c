// Screen-sharing and window tools keep a window on top that lets every click through.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { ofType, setUpDesktop } from "./harness.js";

const CLICK_THROUGH = fileURLToPath(new URL("click_through.py", import.meta.url));

test("a window that lets clicks through covers nothing", async (t) => {
  const { app, agent, computer, pixelFor, xdotool, desktop, ...scene } = await setUpDesktop(t);
  await scene.place(app.id, { x: 720, y: 30, width: 700, height: 700 });
  const notes = await scene.recorder("Notes", { x: 20, y: 20, width: 600, height: 400 });
  const { id } = await scene.recorder("Overlay", { x: 100, y: 100, width: 400, height: 300 });
  // Such a window goes round the window manager, whose frame would take the clicks.
  await xdotool("windowunmap", "--sync", id, "set_window", "--overrideredirect", 1, id);
  await desktop.run("python3", CLICK_THROUGH, id);
  await xdotool("windowmap", "--sync", id, "windowraise", id);
  await scene.begin();
  const under = pixelFor(await computer.ok("screenshot"), 300, 250);

  await t.test("a click reaches the app under it", async () => {
    assert.match((await computer.ok("click", under)).text, /Notes/);
    assert.equal(ofType(await notes.take(), "ButtonPress").length, 1);
  });

  await t.test("a blocked app under it is greyed out, and gets no click", async () => {
    async function colour() {
      const input = (await computer.ok("screenshot")).images.at(-1);
      const format = `%[hex:p{${under.x},${under.y}}]`;
      return String(execFileSync("convert", ["png:-", "-format", format, "info:"], { input }));
    }
    assert.equal(await colour(), "FFFFFF");
    await app.openSettings("Permissions");
    await app.fill("App to block", "notes");
    await app.click("button", "Block app");
    await app.find("button", "Remove notes");
    await app.closeDialog();

    assert.equal(await colour(), "808080");
    await computer.refused("click", under, /block list/);
    assert.deepEqual(await notes.take(), []);
  });

  await agent.finish("Done.");
});
