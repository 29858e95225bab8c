import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertHolds, assertLacks } from "../browser/harness.js";
import { stepsOf } from "../support/app/index.js";
import { ANY, ref } from "../support/mcp.js";
import { until } from "../support/until.js";
import { setUpDesktop } from "./harness.js";

test("a file is edited and saved in Mousepad", async (t) => {
  const { app, agent, computer, workspace, launch, ...scene } = await setUpDesktop(t, {
    config: { approvalMode: "edits" },
  });
  const step = stepsOf(t);
  const file = join(workspace, "notes.txt");
  await writeFile(file, "Order: ");
  const editor = await launch("mousepad", ["--disable-server", file], "notes.txt");
  const saved = (text) =>
    until(`the file to hold ${text}`, async () => (await readFile(file, "utf8")) === text);
  await scene.begin();

  /** Answers as a person would, with Reins in front of everything. */
  async function approved(calling, title, answer) {
    const card = await app.card(title);
    await scene.activate(app.id);
    await app.answer(title, answer);
    return { ...(await calling), card };
  }

  await step("by coordinates, with a card for each step", async () => {
    await approved(computer.ok("screenshot"), /screenshot/, "Allow screenshots for this session");
    await scene.activate(editor.id);
    const shot = await computer.ok("screenshot");
    const { x, y, width, height } = await scene.boundsOf(editor.id);
    const at = scene.pixelFor(shot, x + width / 2, y + height / 2);

    const typed = await approved(
      computer.ok("type", { ...at, text: "3 Awls & wax\n" }),
      /Type .* in Mousepad/i,
      "Allow once",
    );
    assertHolds(typed.card, "3 Awls & wax", "notes.txt");
    assert.equal(typed.images.length, shot.images.length + 1);
    await approved(computer.ok("key", { ...at, key: "Control+s" }), /Press Ctrl\+S/, "Allow once");
    await saved("Order: 3 Awls & wax\n");
  });

  await step("by refs, with a grant for the app", async () => {
    const reading = computer.ok("inspect");
    await app.click("checkbox", /covers clicking and typing/);
    const read = await approved(
      reading,
      /Read a window of Mousepad/i,
      "Allow in this app for this session",
    );
    assertHolds(read, "3 Awls & wax");
    assertLacks(read, '"Save"');
    await computer.ok("key", { ref: ref(read, "textbox", ANY), key: "Ctrl+A" });
    await computer.ok("type", { text: "Zoë’s list" });

    await computer.ok("click", { ref: ref(read, "menuitem", "File") });
    const save = ref(await computer.ok("inspect", { query: "save" }), "menuitem", "Save");
    await computer.ok("click", { ref: save });
    await saved("Zoë’s list");
    await computer.refused("click", { ref: save }, /stale/);
    await agent.finish("Saved.");
  });
});

test("dialogs: rows, password fields and windows", async (t) => {
  const { agent, computer, launch, ...scene } = await setUpDesktop(t);
  const step = stepsOf(t);
  await scene.begin();

  await step("a cell is told apart by its row, and a covered one is refused", async () => {
    const columns = ["--column", "Name", "--column", "Plan"];
    const list = await launch(
      "zenity",
      ["--list", "--title", "Members", ...columns, "Alice", "Basic", "Bob", "Basic"],
      "^Members$",
    );
    const read = await computer.ok("inspect");
    const bob = ref(read, "cell", "Basic", "Bob");

    await scene.recorder("Cover", { x: 0, y: 0, width: 1400, height: 1000 });
    await computer.refused("click", { ref: bob }, /covers/);
    const [, focus] = /"Members" \[(w\d+)\]/.exec((await computer.ok("windows")).text);
    await computer.ok("windows", { focus });
    await computer.ok("click", { ref: bob });
    await computer.ok("click", { ref: ref(read, "button", "OK") });
    await until("the choice", () => list.output.stdout === "Bob\n");
  });

  await step(
    "nothing is typed into a password field: by ref, by point, by key or after a Tab",
    async () => {
      const form = await launch(
        "zenity",
        ["--forms", "--title", "Log in", "--add-entry", "User", "--add-password", "Secret"],
        "^Log in$",
      );
      const read = await computer.ok("inspect");
      const [secret, user] = [/\[(e\d+)\] password/, /textbox.*\[(e\d+)\](?! password)/].map(
        (line) => line.exec(read.text)[1],
      );

      await computer.refused("type", { ref: secret, text: "guess" }, /password field/);
      await computer.refused("type", { ref: user, text: "ada\tguess" }, /4 of 9 .*password field/);
      await computer.refused("type", { text: "guess" }, /password field/);
      await computer.refused("key", { key: "g" }, /password field/);
      await computer.ok("click", { ref: ref(read, "button", "OK") });
      await until("the form", () => form.output.stdout === "ada|\n");
      await agent.finish("Done.");
    },
  );
});

test("a run of actions brings one picture", async (t) => {
  const { agent, computer, begin, recorder } = await setUpDesktop(t);
  await begin();
  await recorder("Easel", { x: 20, y: 20, width: 600, height: 300 });
  await computer.ok("screenshot");
  const press = ["computer_key", { key: "a", x: 100, y: 100 }];
  const { images, results } = await agent.together(press, press, press);
  assert.equal(images.length, 2);
  assert.deepEqual(
    results.slice(-3).map(({ text }) => text.endsWith("A later picture stands for this one.")),
    [true, true, false],
  );
});
