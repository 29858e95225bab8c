// What reading a large sheet costs Calc, and how soon the take-back key stops input on Wayland.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { setUpOffice } from "../desktop/office.js";
import { RECORDER } from "../desktop/recorders.js";
import { until } from "../support/until.js";
import { startAfresh } from "./afresh.js";
import { allocatedMegabytes } from "./memory.js";
import { printParts } from "./report.js";
import { asTest, median, quantile, timed } from "./timing.js";

const READS = 7;
const TAKE_BACKS = 100;
// A longer session would be compacted.
const ROUNDS_IN_SESSION = 10;

async function readSheet(t, rows) {
  const { computer, makeSheet, desktop, xdotool, ...scene } = await setUpOffice(t);
  await makeSheet("stock", rows);
  desktop.start("soffice", [`${scene.workspace}/stock.ods`]);
  const window = await desktop.findWindow("--name", "^stock.ods");
  const pid = Number(await xdotool("getwindowpid", window));
  await scene.begin();
  await pause(8000);
  const before = allocatedMegabytes(pid);
  const times = [];
  while (times.length < READS) {
    times.push(
      await timed(async () => {
        const { text } = await computer.ok("inspect");
        if (!text.includes('"Item 20"') || text.includes("too large")) throw new Error(text);
      }),
    );
  }
  return { ms: median(times), megabytes: allocatedMegabytes(pid) - before };
}

/** When each kind of line last came from a program. `kindOf` names a line's kind. */
function arrivalsFrom({ desktop, atEnd }, command, kindOf) {
  const child = spawn("stdbuf", ["-oL", ...command], { env: desktop.env });
  atEnd(async () => child.kill());
  const arrivals = {};
  createInterface(child.stdout).on("line", (line) => (arrivals[kindOf(line)] = performance.now()));
  return arrivals;
}

/** `press` takes control back, and gives a function that tells when it began to. */
async function takeBacks(scene, arrivals, aim, press) {
  const { agent, app, insist } = scene;
  const times = [];
  while (times.length < TAKE_BACKS) {
    if (times.length > 0 && times.length % ROUNDS_IN_SESSION === 0) await startAfresh(scene);
    await aim();
    arrivals.x = undefined;
    agent.lastCall("computer_type", { text: "x".repeat(5000) });
    await until("typing", () => arrivals.x);
    await pause((times.length * 7) % 50);
    const pressedAt = await press();
    await app.find("button", "Resume");
    times.push(Math.max(0, arrivals.x - pressedAt()));
    await agent.start(() => insist("Resume"));
  }
  await agent.finish("Done.");
  console.error({ median: median(times), most: Math.max(...times) });
  return quantile(times, 0.99);
}

function pressedKey(line) {
  const { type, key } = JSON.parse(line);
  return type === "KeyPress" && key;
}

/** From the arrival of a key that the user presses just before the chord, to that of Reins's last. */
async function underSway(t) {
  const scene = await setUpOffice(t, { session: "sway", scale: 1 });
  const { computer, desktop } = scene;
  const arrivals = arrivalsFrom(scene, ["/usr/bin/python3", RECORDER, "Key names"], pressedKey);
  const focus = `w${await desktop.compositor.windowTitled(/^Key names$/)}`;
  await scene.begin();
  const press = () =>
    desktop
      .run("wtype", "-k", "F9", "-M", "ctrl", "-M", "alt", "-k", "k")
      .then(() => () => arrivals.F9);
  return takeBacks(scene, arrivals, () => computer.ok("windows", { focus }), press);
}

/** From the start of the command that the user's key runs, to the arrival of Reins's last key. */
async function underMutter(t) {
  const scene = await setUpOffice(t, { session: "mutter", size: "1280x800", scale: 1 });
  await scene.begin();
  // It has no field, so it gets its text as keys.
  const arrivals = arrivalsFrom(scene, ["/usr/bin/python3", RECORDER, "Key names"], pressedKey);
  await scene.find("^Key names$");
  async function press() {
    const now = performance.now();
    await scene.cli.reins(["take-back"]);
    return () => now;
  }
  return takeBacks(scene, arrivals, () => scene.computer.ok("inspect"), press);
}

const takeBackTarget = (where, measure) => async () => [
  {
    name: `Shortcut to the last key under ${where}, p99`,
    value: await asTest(measure),
    limit: 50,
    unit: "ms",
    strict: true,
  },
];

await printParts("scripts/bench-office", {
  async sheet() {
    const [small, large] = [
      await asTest((t) => readSheet(t, 200)),
      await asTest((t) => readSheet(t, 100_000)),
    ];
    console.error({ small, large });
    return [
      {
        name: "Reading 100,000 rows, against 200",
        value: large.ms / small.ms,
        limit: 2,
        unit: "×",
      },
      {
        name: `What ${READS} reads add to Calc`,
        value: large.megabytes,
        limit: 50,
        unit: "MB",
        strict: true,
      },
    ];
  },
  sway: takeBackTarget("sway", underSway),
  mutter: takeBackTarget("mutter", underMutter),
});
