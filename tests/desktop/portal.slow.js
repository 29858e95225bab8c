import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertHolds, assertLacks } from "../browser/harness.js";
import { stepsOf } from "../support/app/index.js";
import { ANY, ref } from "../support/mcp.js";
import { until } from "../support/until.js";
import { ofType } from "./harness.js";
import { setUpOffice } from "./office.js";
import { askPortal, proveKey, SHARE } from "./portal.js";

async function onboard(scene) {
  const { app } = scene;
  await askPortal(scene, "Escape");
  await app.find("alert", /permission was not given/);
  await askPortal(scene, ...SHARE);
  await app.gone("button", "Ask for permission");
  await app.click("button", "Test Screen capture");
  await app.find("status", /captured 2560 × 1600/);
  await app.click("button", "Test Keyboard and mouse");
  await app.find("status", /this window heard it/);
  await app.find("status", /It needs a take-back key that works/);
  await proveKey(scene);
}

test("under mutter with its portal, at scale 2", async (t) => {
  const { app, agent, computer, desktop, workspace, home, ...scene } = await setUpOffice(t, {
    session: "mutter",
    size: "1280x800",
    allow: onboard,
  });
  const file = join(workspace, "notes.txt");
  await writeFile(file, "");
  await scene.begin();
  async function allowed(calling, title) {
    const card = await app.card(title);
    await app.answer(title, "Allow once");
    return { ...(await calling), card };
  }

  await t.test("Reins's own window is blank in a screenshot, and takes no click", async () => {
    const shot = await computer.ok("screenshot");
    const [from, to] = [scene.pixelFor(shot, 200, 200), scene.pixelFor(shot, 1000, 600)];
    const crop = `${to.x - from.x}x${to.y - from.y}+${from.x}+${from.y}`;
    const colours = execFileSync("convert", ["png:-", "-crop", crop, "-format", "%k", "info:"], {
      input: shot.images.at(-1),
    });
    assert.equal(Number(colours), 1);
    await scene.pointing.refused("click", to, /own window/);
    await scene.pointing.refused("scroll", { ...to, dy: 1 }, /own window/);
  });

  await t.test("keys go to the app that has the focus, whatever the layout lacks", async () => {
    await computer.ok("open", { path: "notes.txt" });
    const text = "Zebra’s yak @ 5 € {größer} ^ 日本語\n";
    assertHolds(await computer.ok("type", { text }), "in mousepad", "reads back as it was typed");
    await computer.ok("key", { key: "Ctrl+S" });
    assert.equal(await readFile(file, "utf8"), text);
    const read = await computer.ok("inspect");
    await computer.refused("click", { ref: ref(read, "textbox", ANY) }, /Use keys, or `x` and `y`/);
  });

  await t.test("a click lands where the model meant, and asks even in Auto", async () => {
    const lines = Array.from({ length: 60 }, (_, line) => `${line} ${"-".repeat(300)}`);
    await computer.ok("key", { key: "Ctrl+A" });
    await computer.ok("type", { text: lines.join("\n"), exact: true });
    await computer.ok("key", { key: "Ctrl+Home" });
    const { images } = await computer.ok("key", { key: "F11" });
    const [width, height] = [16, 20].map((at) => images.at(-1).readUInt32BE(at));
    const clicked = await allowed(
      computer.ok("click", { x: width * 0.75, y: height * 0.75 }),
      /Click/,
    );
    assertHolds(clicked.card, "bottom right part of the screen", "whose app is not known");
    await computer.ok("type", { text: "X" });
    await computer.ok("key", { key: "Ctrl+S" });
    const saved = (await readFile(file, "utf8")).split("\n");
    const line = saved.findIndex((text) => text.includes("X"));
    // The screen holds about 160 columns and 50 lines.
    assert.ok(line > 28 && line < 44 && saved[line].indexOf("X") > 100, `${line} ${saved[line]}`);
  });

  await t.test("take-back stops text that is being inserted", async () => {
    const text = "Long\n".repeat(4000);
    await computer.ok("key", { key: "Ctrl+A" });
    agent.lastCall("computer_type", { text });
    await scene.find("^\\*.*notes.txt");
    await scene.takeBack();
    await agent.start(() => scene.insist("Resume"));
    await computer.ok("inspect");
    await computer.ok("key", { key: "Ctrl+S" });
    const saved = await readFile(file, "utf8");
    assert.ok(saved.length < text.length && text.startsWith(saved), saved.slice(-40));
  });

  await t.test("with an app blocked there is no screenshot and no pointer", async () => {
    const config = JSON.parse(await readFile(join(home, "config.json"), "utf8"));
    const block = (blockedApps) =>
      writeFile(join(home, "config.json"), JSON.stringify({ ...config, policy: { blockedApps } }));
    await block(["mousepad"]);
    await computer.refused("screenshot", {}, /an app is blocked/);
    await computer.refused("click", { x: 5, y: 5 }, /an app is blocked/);
    await computer.refused("type", { text: "a" }, /block list/);
    await block([]);
  });

  await t.test("a permission that is withdrawn is said to be", async () => {
    await desktop.compositor.stopSharing();
    await app.find("button", "Desktop off");
    await computer.refused("screenshot", {}, /Desktop control is off/);
  });
});

test("under mutter, keys pass the same guards as elsewhere", async (t) => {
  const { app, agent, computer, workspace, launch, ...scene } = await setUpOffice(t, {
    session: "mutter",
    size: "1280x800",
    scale: 1,
    config: { approvalMode: "edits" },
  });
  const step = stepsOf(t);
  await scene.begin();
  async function answered(calling, title, answer, meanwhile) {
    const card = await app.card(title);
    await meanwhile?.();
    await app.answer(title, answer);
    return { ...(await calling), card };
  }
  const FOR_SESSION = "Allow in this app for this session";
  const tick = () => app.click("checkbox", /covers clicking and typing/);
  const denied = async (tool, input) =>
    (await answered(computer.refused(tool, input, /said no/), /./, "Deny")).card;

  await step("a card is answered, and the keys still go to the app", async () => {
    const file = join(workspace, "notes.txt");
    await writeFile(file, "");
    await launch("mousepad", ["--disable-server", file], "notes.txt");
    await answered(computer.ok("inspect"), /Read a window/, FOR_SESSION);
    await answered(computer.ok("type", { text: "wax" }), /Type “wax”/, "Allow once");
    await answered(computer.ok("key", { key: "Ctrl+S" }), /Press Ctrl\+S/, FOR_SESSION);
    assert.equal(await readFile(file, "utf8"), "wax");
  });

  await step(
    "keys do not answer an unseen dialog, and Don't Save asks under the grant",
    async () => {
      await computer.ok("type", { text: " more" });
      const { results } = await agent.together(
        ["computer_key", { key: "Ctrl+W" }],
        ["computer_type", { text: "n\n" }],
      );
      assert.match(results.at(-1).text, /stale.*which you have not seen/);
      await computer.ok("inspect");
      assertHolds(await denied("key", { key: "Alt+D" }), "may delete");
    },
  );

  await step("nothing is typed into a password field", async () => {
    const fields = ["--add-entry", "User", "--add-password", "Secret"];
    const form = await launch("zenity", ["--forms", "--title", "Log in", ...fields], "^Log in$");
    await answered(computer.ok("inspect"), /Read a window/, FOR_SESSION, tick);
    await computer.refused("type", { text: "ada\tguess" }, /4 of 9 .*password field/);
    await computer.refused("type", { text: "guess", exact: true }, /password field/);
    await computer.refused("key", { key: "g" }, /password field/);
    for (const key of ["Tab", "Tab", "Enter"]) await computer.ok("key", { key });
    assert.equal(await until("the form", () => form.output.stdout), "ada|\n");
  });

  await step("a terminal and a key of the system's ask, whatever is granted", async () => {
    const terminal = await scene.recorder("XTerm");
    await answered(computer.ok("inspect"), /Read a window/, "Allow once");
    assertLacks(await denied("type", { text: "ls\n" }), "for this session");
    assertHolds(await denied("key", { key: "Alt+F2" }), "Alt+F2");
    assert.deepEqual(ofType(await terminal.take(), "KeyPress"), []);
    await terminal.stop();
  });

  await step("a click is stale once another window has come over its point", async () => {
    await answered(computer.ok("screenshot"), /screenshot/, /for this session/);
    const shot = await computer.ok("screenshot");
    let cover;
    const click = computer.refused("click", scene.pixelFor(shot, 640, 400), /stale/);
    await answered(
      click,
      /Click/,
      "Allow once",
      async () => (cover = await scene.recorder("Cover")),
    );
    assert.deepEqual(ofType(await cover.take(), "ButtonPress"), []);
    await agent.finish("Done.");
  });
});

test("under mutter, a sheet and a letter are filled in by keys", async (t) => {
  const { computer, workspace, convert, makeSheet, saved, ...scene } = await setUpOffice(t, {
    session: "mutter",
    size: "1280x800",
    scale: 1,
  });
  await makeSheet("stock", 20);
  await writeFile(join(workspace, "letter.txt"), "Dear Ada,\n");
  await convert("letter.txt", "odt");
  await scene.begin();

  assertHolds(await computer.ok("open", { path: "stock.ods" }), '"Item 2"');
  await computer.ok("key", { key: "Down" });
  await computer.ok("type", { text: "Zwölf Äpfel\t=40+2\tItem\nItalic 日本\t7\n" });
  const lines = (await saved("stock.ods", "csv")).split("\n");
  assert.deepEqual(lines.slice(1, 3), ["Zwölf Äpfel,42,Item", "Italic 日本,7,2"]);

  await computer.ok("open", { path: "letter.odt" });
  await computer.ok("key", { key: "Ctrl+End" });
  await computer.ok("type", { text: "\nThe parcel left.\nGrüße, Zoë" });
  assert.match(await saved("letter.odt", "txt"), /Dear Ada,\nThe parcel left.\nGrüße, Zoë\n$/);
});
