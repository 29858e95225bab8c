import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { setUpRoutines } from "../routines/harness.js";
import { page as plainPage, serve } from "../routines/sites/serve.js";
import { startDesktop } from "../support/app/desktop.js";
import { personAt } from "../support/app/person.js";
import { assertExit } from "../support/cli.js";
import { endingsOf } from "../support/endings.js";
import { until } from "../support/until.js";

const BADGE_WIDTH = 760;
const BADGE_COLOUR = "18,59,46";

// It tells where things are as a picture's address, which no recording takes for a step's work.
const PLACES = `<script>{
  let told;
  setInterval(() => {
    const side = (outerWidth - innerWidth) / 2;
    const [left, top] = window === parent ? [screenX + side, screenY + outerHeight - innerHeight - side] : [0, 0];
    const boxes = [...document.querySelectorAll("[id]")].filter((at) => at.checkVisibility()).map((at) => {
      const { x, y, width, height } = at.getBoundingClientRect();
      return [at.id, [left + x, top + y, width, height]];
    });
    const now = JSON.stringify({ ...Object.fromEntries(boxes), window: [left, top, innerWidth, innerHeight] });
    if (now !== told) new Image().src = "/places?" + new URLSearchParams({ title: document.title, now, at: Date.now() });
    told = now;
  }, 40);
}</script>`;

export const page = (title, body) => plainPage(title, body + PLACES);

/** `setUpRoutines`, with a display and someone who works the mouse and the keys on it. */
export async function setUpRecording(t, options) {
  const atEnd = endingsOf(t);
  const context = await setUpRoutines(t, options);
  const desktop = await startDesktop(context.box.env, atEnd);
  const xdotool = (...command) => desktop.run("xdotool", ...command);
  const places = new Map();
  let shown;

  async function siteOf(routes) {
    const note = ({ title, now }) => (places.set(title, JSON.parse(now)), "");
    return serve(t, { ...routes, "GET /places": note });
  }

  /** `id` may be `frame>title>id`, for something in a frame that shows a page of that title. */
  async function pointOf(id, share = 0.5) {
    const [outer, title, inner] = id.split(">");
    const boxOf = (title, id) => until(`#${id} in ${title}`, () => places.get(title)?.[id]);
    const around = inner ? await boxOf(shown, outer) : [0, 0];
    const [x, y, width, height] = await boxOf(title ?? shown, inner ?? outer);
    return [around[0] + x + width * share, around[1] + y + height / 2].map(Math.round);
  }

  /** Where the badge's buttons are, from the left. */
  async function badgeButtons() {
    const [left, top, width, height] = places.get(shown).window;
    const [end, y] = [left + (width + BADGE_WIDTH) / 2 - 6, top + height - 35].map(Math.round);
    const xs = Array.from({ length: 440 }, (_, index) => end - 440 + index);
    const colours = [];
    for (const x of xs) colours.push((await desktop.pixel(x, y)).join());
    const isStart = (at) =>
      colours[at - 1] === BADGE_COLOUR &&
      colours.slice(at, at + 20).every((colour) => colour !== BADGE_COLOUR);
    return xs.filter((_, at) => isStart(at)).map((x) => [x + 15, y - 8]);
  }

  const pause = () => sleep(350);
  const clickAt = async (point, ...how) => {
    await xdotool("mousemove", ...point, "sleep", 0.08, "click", ...how, 1);
    await pause();
  };
  const person = {
    ...personAt(desktop, () => xdotool("getactivewindow")),

    /** Waits for the page of that title, and for a moment in which to take it in. */
    async sees(title) {
      shown = title;
      await until(`the page ${title}`, () => places.has(title));
      await desktop.findWindow("--name", `^${title} - Chrom`);
      await sleep(500);
    },
    click: async (id, share) => clickAt(await pointOf(id, share)),
    doubleClick: async (id) => clickAt(await pointOf(id), "--repeat", 2, "--delay", 80),
    pointAt: async (id) => xdotool("mousemove", ...(await pointOf(id)), "sleep", 0.4),
    async drag(from, to) {
      const [[x, y], end] = [await pointOf(from, 0.3), await pointOf(to, 0.7)];
      await xdotool("mousemove", x, y, "sleep", 0.1, "mousedown", 1, "sleep", 0.1);
      for (const point of [[x + 12, y + 2], [end[0] - 4, end[1]], end])
        await xdotool("mousemove", ...point, "sleep", 0.15);
      await xdotool("mouseup", 1);
      await pause();
    },
    write: (text) => xdotool("type", text),
    key: (...keys) => xdotool("key", ...keys).then(pause),

    /** In Chromium's file dialog, Enter cancels. */
    async chooseFile(path) {
      const dialog = await desktop.findWindow("--name", "^Open File$");
      await xdotool("windowactivate", "--sync", dialog, "sleep", 0.5, "key", "alt+Home");
      await xdotool("sleep", 0.3, "key", "ctrl+l", "type", path);
      await until("the dialog to close", async () => {
        await xdotool("sleep", 0.5, "key", "alt+o", "sleep", 0.5);
        return (await xdotool("getactivewindow").catch(() => dialog)) !== dialog;
      });
    },

    /** `place` counts the badge's buttons from its right end, where Stop is 1. */
    async pressOnBadge(place) {
      await clickAt(await until("the badge", async () => (await badgeButtons()).at(-place)));
    },
  };

  function start(args) {
    const started = context.launch(args, desktop.env);
    let progress = "";
    started.onErrorOutput((text) => (progress += text));
    return {
      ...started,
      progress: () => progress,
      async untilSaid(words) {
        const said = until(words, () => progress.includes(words));
        await started.reach(said.catch(() => assert.fail(`Not "${words}", but:\n${progress}`)));
      },
    };
  }

  /** Starts `reins routine record`, and waits until the first step shows. */
  async function record(name, url, ...flags) {
    places.clear();
    const recording = start(["routine", "record", name, url, "--json", ...flags]);
    await recording.untilSaid("step: Opened");
    async function saved() {
      const finished = await recording.finished;
      assertExit(finished, 0);
      return { ...JSON.parse(finished.stdout), progress: finished.stderr };
    }
    return { ...recording, saved, interrupt: () => (recording.kill("SIGINT"), saved()) };
  }

  return { ...context, atEnd, desktop, person, siteOf, start, record };
}
