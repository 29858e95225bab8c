import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { stepsOf } from "../support/app/index.js";
import { ref, serve } from "../support/mcp.js";
import { hold, newConversation, say } from "../support/model/index.js";
import { until } from "../support/until.js";
import { ofType, SESSION, setUpDesktop } from "./harness.js";
import { whileWebViewHangs } from "./hang.js";

const LONG_TEXT = "X".repeat(20_000);

test("take-back", async (t) => {
  const { app, agent, computer, pixelFor, desktop, model, site, home, workspace, reins, ...scene } =
    await setUpDesktop(t);
  const step = stepsOf(t);
  const target = await scene.recorder("Easel", { x: 20, y: 20, width: 1300, height: 600 });
  const isHeld = () => app.find("status", /^You have taken control back/);
  const resume = () => agent.start(() => scene.insist("Resume"));
  await scene.begin();
  const shot = await computer.ok("screenshot");
  const at = pixelFor(shot, 100, 300);

  /** The state of a later event holds every modifier and button that is down. */
  async function assertNothingIsDown() {
    await scene.point(500, 500);
    await scene.point(510, 510);
    await target.heard("the pointer", ({ x }) => x === 510);
    assert.equal((await target.take()).at(-1).state, 0);
  }

  async function onlyTheNewKeyWorks() {
    await app.closeDialog();
    await scene.activate(target.id);
    await scene.takeBack();
    await target.heard("the old key, now an ordinary one", ({ key }) => key === "k");
    assert.doesNotMatch((await reins("doctor")).stdout, /Taken back/);
    await scene.press("ctrl+shift+F9");
    await isHeld();
  }

  const AFTER_A_CHANGE = {
    async x11() {
      await app.fill("Take-back key", "Ctrl+Alt+Left");
      await app.click("button", "Change key");
      await app.find("alert", /another app has it/);
      await onlyTheNewKeyWorks();
    },
    sway: onlyTheNewKeyWorks,
    async mutter() {
      await app.find("status", /have Ctrl\+Shift\+F9 run the command/);
      await app.closeDialog();
      await app.find("button", "Desktop off");
    },
  };

  await step(
    "during long typing, with the web view hung: it stops, and its outcome is unknown",
    async () => {
      await scene.pointing.ok("click", at);
      await whileWebViewHangs(app, async () => {
        agent.lastCall("computer_type", { text: LONG_TEXT });
        await target.heard("the first key", ({ key }) => key === "X");
        await scene.takeBack();
        await until(
          "the run to end",
          async () => !(await reins("sessions", "list", "--json")).stdout.includes("running"),
        );
      });
      const events = (await target.take()).filter(({ key }) => /^x$/i.test(key));
      assert.ok(events.length < LONG_TEXT.length);
      assert.equal(ofType(events, "KeyPress").length, ofType(events, "KeyRelease").length);
      await assertNothingIsDown();
      await isHeld();
      await app.find("button", /^Type.* [Uu]nknown$/);
    },
  );

  await step("it holds until the user resumes, here and in every other process", async () => {
    // Just after Reins's own input, a message is refused for that reason first.
    await app.eventually("the refusal", async () => {
      await app.type("Go on");
      return /taken control back/.test((await app.find("alert")).name);
    });
    assert.equal(await app.draft(), "Go on");
    await assert.rejects(reins("run", "Anything"), /reins resume/);
    assert.match((await resume()).lastResult.text, /unknown/);
  });

  await step("during a drag with Shift held: both are released, where the drag began", async () => {
    agent.lastCall("computer_drag", { from: at, to: pixelFor(shot, 1250, 300), hold: "Shift" });
    const press = await scene.whileAllowing(
      target.heard("the press", ({ type }) => type === "ButtonPress"),
    );
    await scene.takeBack();
    const release = await target.heard("the release", ({ type }) => type === "ButtonRelease");
    assert.deepEqual([release.x, release.y], [press.x, press.y]);
    await isHeld();
    await assertNothingIsDown();
    await resume();
  });

  await step("while a menu holds the keyboard", async () => {
    const editor = await scene.launch("mousepad", ["--disable-server"], "Mousepad");
    await computer.ok("inspect");
    ref(await computer.ok("key", { key: "F10" }), "menuitem", "Save");
    await scene.takeBack();
    await isHeld();
    await editor.stop();
    await scene.insist("Allow Reins again");
    await app.gone("status", /^You have taken control back/);
  });

  await step(
    "it stops a command-line run and an MCP client's call, and turns session Auto off",
    async () => {
      await app.click("switch", /Auto/);
      await app.click("button", "Turn on Auto");
      await app.find("switch", /Auto/, ({ checked }) => checked);
      const thinking = hold("end");
      model.add(newConversation, say("Thinking", { hold: thinking }));
      const running = assert.rejects(reins("run", "A long task"), /took control back/);
      await thinking.reached;
      const served = await serve({ box: { home, workspace, env: desktop.env } });
      scene.atEnd(served.close);
      await served.ok("navigate", { url: site.url("/ledger.html"), timeoutMs: 30_000 });
      const waiting = served.call("execute_js", {
        expression: `fetch("/held/script")`,
        timeoutMs: 60_000,
      });
      await until("the script", () => site.isHeld("script"));

      await scene.takeBack();
      await running;
      assert.match((await waiting).text, /unknown/);
      await served.refused("get_content", {}, /taken control back/);
      await app.find("switch", /Auto/, ({ checked }) => !checked);

      await reins("resume");
      await served.ok("get_content");
      await app.gone("status", /^You have taken control back/);
    },
  );

  await step("the key can be changed", async () => {
    // It fills the screen there.
    if (SESSION === "mutter") await target.stop();
    await app.send("/computer");
    await app.fill("Take-back key", "ctrl+shift+f9");
    await app.click("button", "Change key");
    await until("the key to be saved", async () =>
      (await readFile(join(home, "config.json"), "utf8")).includes("Ctrl+Shift+F9"),
    );
    await AFTER_A_CHANGE[SESSION]();
  });
});
