import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { assertHolds } from "../browser/harness.js";
import { stepsOf } from "../support/app/index.js";
import { ANY, ref } from "../support/mcp.js";
import { until } from "../support/until.js";
import { setUpDesktop } from "./harness.js";

const FOR_SESSION = "Allow in this app for this session";

test("an app's grant covers no deletion, and input goes only to what was seen", async (t) => {
  const { app, agent, computer, workspace, launch, ...scene } = await setUpDesktop(t, {
    config: { approvalMode: "edits" },
  });
  const step = stepsOf(t);
  await scene.place(app.id, { x: 830, y: 30, width: 600, height: 900 });
  await scene.begin();

  async function answered(calling, title, answer, meanwhile) {
    const card = await app.card(title);
    await meanwhile?.();
    await scene.activate(app.id);
    await app.answer(title, answer);
    return { ...(await calling), card };
  }
  const denied = async (tool, input) =>
    (await answered(computer.refused(tool, input, /said no/), /./, "Deny")).card;
  async function opened(name, args, title) {
    const started = await launch(name, args, title);
    await scene.place(started.id, { x: 40, y: 60 });
    return { ...started, ...(await scene.boundsOf(started.id)) };
  }
  await answered(computer.ok("screenshot"), /screenshot/, "Allow screenshots for this session");

  for (const [kind, env] of [
    ["with", []],
    ["without", ["NO_AT_BRIDGE=1"]],
  ]) {
    await step(`a list that shifts is not dragged or clicked, ${kind} a tree`, async () => {
      const names = Array.from({ length: 60 }, (_, index) => `report-${index + 10}.txt`);
      const size = ["--width", "420", "--height", "420"];
      const list = await opened(
        "env",
        [...env, "zenity", "--list", "--title", "Files", ...size, "--column", "Name", ...names],
        "^Files$",
      );
      const [x, y] = [list.x + 60, list.y + 150];
      async function scroll() {
        await scene.scrollAt(x + 200, y + 100);
        await pause(600);
      }
      const shot = await computer.ok("screenshot");
      const [from, to] = [scene.pixelFor(shot, x, y), scene.pixelFor(shot, x, y + 70)];
      const drag = computer.refused("drag", { from, to }, /stale.*at that point has changed/);
      await answered(drag, /Drag/, "Allow once", scroll);

      await computer.ok("screenshot");
      await scroll();
      const click = computer.refused("click", from, /stale.*at that point has changed/);
      await answered(click, /Click/, "Allow once");

      await computer.ok("screenshot");
      await answered(computer.ok("click", { ...from, clicks: 2 }), /Double-click/, "Allow once");
      await until("the choice", () => /^report-\d+/.test(list.output.stdout));
    });
  }

  const file = join(workspace, "notes.txt");
  await writeFile(file, "Order: ");
  const editor = await opened("mousepad", ["--disable-server", file], "notes.txt");
  let read;

  await step("a grant to read an app covers input only if that is ticked", async () => {
    read = await answered(computer.ok("inspect"), /Read a window of Mousepad/i, FOR_SESSION);
    await computer.ok("inspect");
    const typing = computer.ok("type", { ref: ref(read, "textbox", ANY), text: "wax" });
    await answered(typing, /Type “wax” into/, FOR_SESSION);
    await computer.ok("key", { key: "Delete" });
  });

  await step("keys do not answer a dialog that the model has not seen", async () => {
    const { results } = await agent.together(
      ["computer_key", { key: "Ctrl+W" }],
      ["computer_type", { text: "n\n" }],
    );
    assert.match(results.at(-1).text, /stale.*which you have not seen/);
    assert.equal(await readFile(file, "utf8"), "Order: ");
  });

  await step("Don't Save asks under the grant: by ref, by point and by key", async () => {
    const prompt = await computer.ok("inspect");
    assertHolds(await denied("click", { ref: ref(prompt, "button", "Don't Save") }), "may delete");
    assertHolds(await denied("key", { key: "Alt+D" }), "may delete");

    const { x, y, width, height } = await scene.boundsOf(await scene.find("^Save Changes$"));
    const shot = await computer.ok("screenshot");
    const at = scene.pixelFor(shot, x + width / 2, y + height - 20);
    assertHolds(await denied("click", at), "may delete", "Don't Save");
    await computer.ok("click", { ref: ref(prompt, "button", "Cancel") });
    await editor.stop();
  });

  await step("Yes asks where the question is about deleting, and No does not", async () => {
    const words = ["--question", "--title", "Tidy", "--text", "3 files will be deleted."];
    const question = await opened("zenity", words, "^Tidy$");
    const tick = () => app.click("checkbox", /covers clicking and typing/);
    const read = await answered(computer.ok("inspect"), /Read a window/, FOR_SESSION, tick);
    assertHolds(await denied("click", { ref: ref(read, "button", "Yes") }), "may delete");
    assertHolds(await denied("key", { key: "Enter" }), "may delete");
    await computer.ok("click", { ref: ref(read, "button", "No") });
    await question.stop();
    await agent.finish("Done.");
  });
});
