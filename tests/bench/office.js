// What reading a large sheet costs Calc, and how soon the take-back key stops input under sway.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { setUpOffice } from "../desktop/office.js";
import { until } from "../support/until.js";
import { allocatedMegabytes } from "./memory.js";
import { printParts } from "./report.js";
import { asTest, median, quantile, timed } from "./timing.js";

const READS = 7;
const TAKE_BACKS = 100;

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

/** From the arrival of a key that the user presses just before the chord, to that of Reins's last. */
async function takeBacks(t) {
  const { agent, computer, desktop, insist, app, ...scene } = await setUpOffice(t, {
    session: "sway",
  });
  const viewer = spawn("stdbuf", ["-oL", "wev"], { env: desktop.env });
  t.after(() => viewer.kill());
  const arrivals = {};
  createInterface(viewer.stdout).on("line", (line) => {
    arrivals[/sym: (x|F9) /.exec(line)?.[1]] = performance.now();
  });
  const window = `w${await desktop.sway.windowTitled(/^wev$/)}`;
  await scene.begin();
  const times = [];
  while (times.length < TAKE_BACKS) {
    await computer.ok("windows", { focus: window });
    arrivals.x = undefined;
    agent.lastCall("computer_type", { text: "x".repeat(5000) });
    await until("typing", () => arrivals.x);
    await pause((times.length * 7) % 50);
    await desktop.run("wtype", "-k", "F9", "-M", "ctrl", "-M", "alt", "-k", "k");
    await app.find("button", "Resume");
    times.push(Math.max(0, arrivals.x - arrivals.F9));
    await agent.start(() => insist("Resume"));
  }
  await agent.finish("Done.");
  return quantile(times, 0.99);
}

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
  async sway() {
    return [
      {
        name: "Shortcut to the last key under sway, p99",
        value: await asTest(takeBacks),
        limit: 50,
        unit: "ms",
        strict: true,
      },
    ];
  },
});
