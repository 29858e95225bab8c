import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { whileWebViewHangs } from "../desktop/hang.js";
import { ofType, setUpDesktop } from "../desktop/harness.js";
import { usersChrome } from "../support/app/users-chrome.js";
import { until } from "../support/until.js";
import { startAfresh } from "./afresh.js";
import { printTargets } from "./report.js";
import { asTest, median, quantile, timed } from "./timing.js";

const TAKE_BACKS = 100;
const CAPTURES = 15;
const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, n) => 0x20 + n));
const TEXT = `${PRINTABLE}\n`.repeat(50);

/** Runs in the page. The set-up's test of the screen captures, scales and encodes as the tool does. */
const testScreen = () =>
  window.__TAURI_INTERNALS__.invoke("dispatch", {
    command: { type: "testDesktop", ability: "screen" },
  });

/** A whole call is from the model's reply to its next request, with the gate and the journal. */
async function captures(scene) {
  const { app, computer, desktop, workspace } = scene;
  const ways = [
    async () => assert.match((await app.evaluate(testScreen)).result, /1920 × 1080/),
    () => desktop.run("import", "-silent", "-window", "root", join(workspace, "import.png")),
    () => computer.ok("screenshot"),
  ];
  const times = ways.map(() => []);
  for (let round = 0; round < CAPTURES; round++) {
    await startAfresh(scene);
    for (const index of [2, 0, 1]) {
      await pause(index === 0 ? 1200 : 200);
      times[index].push(await timed(ways[index]));
    }
  }
  return times.map((values) => Math.round(median(values)));
}

async function typingSpeed(computer, at, typed) {
  const elapsed = await timed(() => computer.ok("type", { ...at, text: TEXT }));
  assert.equal(await typed(), TEXT);
  return (TEXT.length / elapsed) * 1000;
}

/** In the X server's own time, from the first key of the shortcut to the last synthetic event. */
async function takeBack({ agent, xdotool, reins, insist }, target, at, round, around) {
  await around(async () => {
    // A drag goes on while modifiers are down, where typing would pause for them.
    if (round % 2) agent.lastCall("computer_drag", { from: at, to: { ...at, x: at.x + 900 } });
    else agent.lastCall("computer_type", { ...at, text: "x".repeat(5000) });
    await target.heard(
      "input",
      ({ key, type, state }) => key === "x" || (type === "MotionNotify" && state),
    );
    await pause((round * 7) % 50);
    await xdotool("key", "--delay", 0, "ctrl+alt+k");
    await until(
      "the run to end",
      async () => !(await reins("sessions", "list", "--json")).stdout.includes("running"),
    );
  });
  const events = await target.take();
  const pressed = ofType(events, "KeyPress").find(({ key }) => key === "Control_L").time;
  const last = events.findLast(({ key }) => key === undefined || /^x$/i.test(key)).time;
  await agent.start(() => insist("Resume"));
  return Math.max(0, last - pressed);
}

await asTest(async (lifetime) => {
  const scene = await setUpDesktop(lifetime, { size: "1920x1080" });
  const { app, agent, computer, site, desktop, workspace, pixelFor } = scene;
  await scene.begin();

  const chrome = await usersChrome(desktop, scene.atEnd, { debugging: false });
  await chrome.open(site.url("/notepad.html"));
  await site.waitFor("shown");
  const shot = await computer.ok("screenshot");
  const intoChromium = await typingSpeed(computer, pixelFor(shot, 100, 400), () =>
    site.tell("take"),
  );

  const file = join(workspace, "typed.txt");
  await writeFile(file, "");
  const editor = await scene.launch("mousepad", ["--disable-server", file], "typed.txt");
  const { x, y } = await scene.boundsOf(editor.id);
  await computer.ok("screenshot");
  const intoMousepad = await typingSpeed(computer, pixelFor(shot, x + 100, y + 200), async () => {
    await computer.ok("key", { key: "Ctrl+S" });
    return readFile(file, "utf8");
  });
  const [ours, theirs, wholeCall] = await captures(scene);
  await Promise.all([editor.stop(), chrome.quit()]);

  const target = await scene.recorder("Easel", { x: 20, y: 20, width: 1800, height: 300 });
  const latencies = [];
  for (const around of [(work) => work(), (work) => whileWebViewHangs(app, work)]) {
    const times = [];
    while (times.length < TAKE_BACKS) {
      if (times.length % 20 === 0) {
        await startAfresh(scene);
        await computer.ok("screenshot");
      }
      times.push(await takeBack(scene, target, pixelFor(shot, 100, 200), times.length, around));
    }
    latencies.push(quantile(times, 0.99));
  }
  await agent.finish("Done.");

  console.log(
    `A capture takes ${ours} ms, a whole call ${wholeCall} ms, and import ${theirs} ms.\n`,
  );
  const speed = (app, value) => ({
    name: `Typing into ${app}, with none lost`,
    value,
    limit: 500,
    unit: "a second",
    atLeast: true,
  });
  console.log(
    printTargets([
      {
        name: "Shortcut to the last event, p99",
        value: latencies[0],
        limit: 50,
        unit: "ms",
        strict: true,
      },
      {
        name: "The same with the web view hung",
        value: latencies[1],
        limit: 50,
        unit: "ms",
        strict: true,
      },
      {
        name: "Capture to encoded image at 1080p, against ImageMagick's `import`",
        value: ours / theirs,
        limit: 0.5,
        unit: "×",
      },
      speed("Chromium", intoChromium),
      speed("Mousepad", intoMousepad),
    ]),
  );
});
