import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertHolds, assertLacks } from "../browser/harness.js";
import { stepsOf } from "../support/app/index.js";
import { puppetOf } from "../support/app/puppet.js";
import { newConversation } from "../support/model/index.js";
import { ofType, setUpDesktop } from "./harness.js";

test("what stands between the model and the desktop", async (t) => {
  const { app, agent, computer, pixelFor, model, ...scene } = await setUpDesktop(t, {
    config: { policy: { blockedSites: ["blocked.example"] } },
  });
  const step = stepsOf(t);
  await scene.place(app.id, { x: 720, y: 30, width: 700, height: 700 });
  const notes = await scene.recorder("Notes", { x: 20, y: 20, width: 600, height: 400 });
  await scene.begin();
  let shot = await computer.ok("screenshot");
  const inNotes = pixelFor(shot, 300, 200);

  await step("Reins's own windows get no input, and cannot be read or raised", async () => {
    const pill = await scene.boundsOf(await scene.find("^Reins is using your desktop$"));
    shot = await computer.ok("screenshot");
    for (const at of [pixelFor(shot, 1000, 660), pixelFor(shot, pill.x + 400, pill.y + 25)]) {
      await computer.refused("click", at, /own window/);
      await computer.refused("key", { ...at, key: "Shift+Tab" }, /own window/);
      await computer.refused("drag", { from: inNotes, to: at }, /own window/);
    }
    await computer.refused("inspect", { window: `w${app.id}` }, /own window/);
    await computer.refused("windows", { focus: `w${app.id}` }, /own window/);
    assertLacks(await computer.ok("windows"), "Reins");
    assert.deepEqual(await notes.take(), []);
  });

  await step(
    "keys with no target go to the app last used, though the composer has the focus",
    async () => {
      await computer.ok("click", inNotes);
      await scene.activate(app.id);
      await computer.ok("key", { key: "Shift+Tab" });
      assert.equal(ofType(await notes.take(), "KeyPress").at(-1).key, "ISO_Left_Tab");
      assert.deepEqual(await app.all("dialog"), []);
    },
  );

  await step(
    "typing ends when the focus moves to Reins, and nothing is raised meanwhile",
    async () => {
      const typing = computer.call("type", { ...inNotes, text: "x".repeat(20_000) });
      await notes.heard("the first key", ({ key }) => key === "x");
      await app.type("/mode auto");
      await app.find("alert", /using the keyboard or mouse just then/);
      await scene.activate(app.id);
      assert.match(
        (await typing).text,
        /\d+ of 20000 characters were sent.*focus is not in the approved window/,
      );
      await notes.take();
    },
  );

  await step("a terminal, and a browser while a site is blocked, ask even in auto", async () => {
    for (const name of ["XTerm", "Firefox"]) {
      const other = await scene.recorder(name, { x: 20, y: 500, width: 600, height: 300 });
      await computer.ok("screenshot");
      const denied = computer.refused(
        "type",
        { ...pixelFor(shot, 300, 650), text: "ls\n" },
        /denied/,
      );
      assertLacks(await app.card(new RegExp(`in ${name}`)), "Always allow");
      await app.answer(new RegExp(`in ${name}`), "Deny");
      await denied;
      assert.deepEqual(await other.take(), []);
      await other.stop();
    }
  });

  await step("a key of the system's asks", async () => {
    const denied = computer.refused("key", { ...inNotes, key: "Alt+F2" }, /denied/);
    await app.answer(/Press Alt\+F2/, "Deny");
    await denied;
  });

  await step("a launcher that takes the keyboard gets no keys", async () => {
    const launcher = await scene.launcher();
    await computer.refused("type", { ...inNotes, text: "xterm\n" }, /0 of 6 characters|a launcher/);
    assert.deepEqual(ofType(await notes.take(), "KeyPress"), []);
    await launcher.stop();
  });

  await step(
    "a window that came over the point while the card was open makes it stale",
    async () => {
      const terminal = await scene.recorder("XTerm", { x: 20, y: 500, width: 600, height: 300 });
      await computer.ok("screenshot");
      const refused = computer.refused("click", pixelFor(shot, 300, 650), /stale/);
      await app.card(/in XTerm/);
      const intruder = await scene.recorder("Intruder", {
        x: 200,
        y: 550,
        width: 300,
        height: 200,
      });
      await app.answer(/in XTerm/, "Allow once");
      await refused;
      await computer.refused("click", pixelFor(shot, 301, 650), /stale/);
      assert.deepEqual([await terminal.take(), await intruder.take()], [[], []]);
    },
  );

  await step("a blocked app is denied, greyed out and has no title", async () => {
    const colour = ({ images }) =>
      execFileSync(
        "convert",
        ["png:-", "-format", `%[hex:p{${inNotes.x - 50},${inNotes.y}}]`, "info:"],
        { input: images.at(-1), encoding: "utf8" },
      );
    assert.equal(colour(await computer.ok("screenshot")), "FFFFFF");
    await app.openSettings("Permissions");
    await app.fill("App to block", "notes");
    await app.click("button", "Block app");
    await app.find("button", "Remove notes");
    await app.closeDialog();

    assert.equal(colour(await computer.ok("screenshot")), "808080");
    await computer.refused("click", inNotes, /block list/);
    await computer.refused("drag", { from: pixelFor(shot, 300, 650), to: inNotes }, /block list/);
    assertHolds(await computer.ok("windows"), 'A window of "Notes", which is blocked');
    assert.deepEqual(await notes.take(), []);
  });

  await step(
    "one run holds the desktop, and sends nothing while another's card is showing",
    async () => {
      // Not by the pointer, since the list reorders as each run goes on.
      const open = async (title) =>
        app.evaluate((row) => row.click(), (await app.find("button", title)).element);
      const canvas = await scene.recorder("Canvas", { x: 20, y: 780, width: 600, height: 200 });
      await computer.ok("screenshot");
      await scene.place(app.id, { width: 1100, height: 700 });
      await app.send("/new");
      const second = puppetOf(app, model);
      model.add(newConversation);
      await second.start("A second task");
      await second.ok("tool_search", { query: "desktop screenshot" });
      await second.refused("computer_screenshot", {}, /Another run is using the desktop/);

      await app.send("/mode edits");
      second.lastCall("computer_screenshot", {});
      await app.card(/screenshot/);
      const clicking = computer.refused("click", pixelFor(shot, 100, 900), /make the call again/);
      await open(/^Use my desktop/);
      await app.find("button", /Click .* in Canvas.* Running$/);
      assert.deepEqual(await canvas.take(), []);

      await open(/^A second task/);
      await app.card(/screenshot/);
      await app.click("button", "Stop");
      await clicking;
      await computer.ok("click", pixelFor(shot, 100, 900));
      assert.equal(ofType(await canvas.take(), "ButtonPress").length, 1);
      await open(/^Use my desktop/);
      await agent.finish("Done.");
    },
  );
});
