import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertHolds } from "../browser/harness.js";
import { ANY, ref } from "../support/mcp.js";
import { askPortal, proveKey, setUpGnome, SHARE } from "./portal.js";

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
  const { app, agent, computer, desktop, workspace, cli, home, ...scene } = await setUpGnome(
    t,
    { size: "2560x1600", scale: 2 },
    onboard,
  );
  const file = join(workspace, "notes.txt");
  await writeFile(file, "");
  await scene.begin();
  async function allowed(calling, title) {
    const card = await app.card(title);
    await app.answer(title, "Allow once");
    return { ...(await calling), card };
  }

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

  await t.test("take-back stops typing, with no key left down", async () => {
    await computer.ok("key", { key: "Ctrl+A" });
    agent.lastCall("computer_type", { text: "Long ".repeat(4000) });
    await new Promise((resolve) => setTimeout(resolve, 2000));
    await cli.reins(["take-back"]);
    await agent.start(() => scene.insist("Resume"));
    await computer.ok("inspect");
    await computer.ok("type", { text: "end" });
    await computer.ok("key", { key: "Ctrl+S" });
    const text = await readFile(file, "utf8");
    assert.ok(text.length < 20_000 && /^(Long )+(L|Lo|Lon|Long)?end$/.test(text), text.slice(-40));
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
