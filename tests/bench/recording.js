// Times real input events in a window that is recorded, and in one that `reins login` opened.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { setUpDesk } from "../real/recording/desk.js";
import { the } from "../real/recording/eyes.js";
import { page, serve } from "../routines/sites/serve.js";
import { assertExit } from "../support/cli.js";
import { table } from "./report.js";
import { asTest, quantile } from "./timing.js";

const LIMIT_MS = 5;
const CLICKS = Number(process.argv[2] ?? 20);
const PAGES = { "10 rows": 10, "5,000 rows": 5000 };
const RESTS = { "rests 100 ms": 0.1, "does not rest": 0 };
const EVENTS = ["pointerdown", "pointerup", "keydown", "input", "key to input"];
const SHARES = [0.5, 0.95];
const BUTTONS = 10;
const BETWEEN_S = 0.5;

if (!Number.isInteger(CLICKS) || CLICKS < 1) {
  console.error("Usage: scripts/bench-recording --latency [CLICKS]");
  process.exit(2);
}

// The time stamp of `input` comes after `beforeinput`, so it is timed from its key as well.
const STOPWATCH = `<script>
  const samples = [];
  let keyAt;
  const note = (point) => ({ type, target, timeStamp }) => {
    const now = performance.now();
    if (type === "keydown") keyAt = timeStamp;
    if (type === "input") samples.push({ point, type: "key to input", ms: now - keyAt });
    if (type.startsWith("pointer") === (target.localName === "button"))
      samples.push({ point, type, ms: now - timeStamp });
  };
  for (const type of ["pointerdown", "pointerup", "keydown", "input"]) {
    document.addEventListener(type, note("capture"), true);
    addEventListener(type, note("end"));
  }
  addEventListener("click", ({ target }) => {
    if (target.localName === "button") document.querySelector("output").value = "Opened " + target.id;
  });
  const takeSamples = () => samples.splice(0);
</script>`;

function orders(count) {
  const row = (_, at) =>
    `<tr><td>Order ${1000 + at}<td>Customer ${at}<td>${at % 97}.50<td><button id="b${at}">Open</button>`;
  return page(
    "Orders",
    `<p><label>Note <input id="note" size="90"></label> <output></output></p>
    <table><tr><th>Order<th>Customer<th>Amount<th>Action${Array.from({ length: count }, row).join("")}</table>${STOPWATCH}`,
  );
}

/** Gives the samples for each way to point. A round is a click on a row's button, and two keys. */
async function work({ desktop, person, eyes }) {
  const field = await person.see(the("#note"));
  const buttons = [];
  for (let at = 0; at < BUTTONS; at++) buttons.push(await person.see(the(`#b${at}`)));
  await sleep(2000);

  const samples = {};
  for (const [name, rest] of Object.entries(RESTS)) {
    const click = ({ x, y }) =>
      `mousemove ${x} ${y} sleep ${rest} mousedown 1 sleep 0.06 mouseup 1 sleep ${BETWEEN_S}`;
    for (let round = 0; round < CLICKS; round++) {
      const keys = `key --delay 150 a b sleep ${BETWEEN_S}`;
      const commands = `${click(buttons[round % BUTTONS])} ${click(field)} ${keys}`;
      await desktop.run("xdotool", ...commands.split(" "));
    }
    samples[name] = await eyes.read(() => globalThis.eval("takeSamples()"));
    const presses = timesOf(samples[name], "pointerdown", "capture");
    assert.equal(presses.length, CLICKS, "The page did not get every click");
  }
  return samples;
}

const timesOf = (samples, type, point) =>
  samples.filter((it) => it.type === type && it.point === point).map(({ ms }) => ms);

async function measure(t, count) {
  const desk = await setUpDesk(t);
  const url = (await serve(t, { "GET /": () => orders(count) })).url("/");
  const commands = {
    plain: ["login", url, "--profile", "plain"],
    recorded: ["routine", "record", "Orders", url],
  };
  const samples = {};
  for (const [name, args] of Object.entries(commands)) {
    assertExit(await desk.inWindow(args, async () => (samples[name] = await work(desk))), 0);
  }
  return samples;
}

const pair = (figures) => figures.map((ms) => ms.toFixed(1)).join(" / ");

const rows = [];
for (const [name, count] of Object.entries(PAGES)) {
  const { plain, recorded } = await asTest((t) => measure(t, count));
  for (const rest of Object.keys(RESTS)) {
    for (const type of EVENTS) {
      const figures = (samples, point) =>
        SHARES.map((share) => quantile(timesOf(samples[rest], type, point), share));
      const added = (point) =>
        figures(recorded, point).map((ms, at) => ms - figures(plain, point)[at]);
      const met = [...added("capture"), ...added("end")].every((ms) => ms < LIMIT_MS);
      const cells = [figures(plain, "capture"), figures(recorded, "capture")];
      cells.push(added("capture"), added("end"));
      rows.push([name, rest, type, ...cells.map(pair), met ? "met" : "**missed**"]);
      if (!met) process.exitCode = 1;
    }
  }
}

console.log(
  `Milliseconds from an event's time stamp to the page's capture listener, as median / 95th percentile of ${CLICKS} clicks and ${2 * CLICKS} keys.\n`,
);
const header = ["Page", "Pointer", "Event", "Not recorded", "Recorded", "Added"];
console.log(table([...header, "Added to the whole dispatch", `Under ${LIMIT_MS} ms`], rows));
