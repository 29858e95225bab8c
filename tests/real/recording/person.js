// Works the mouse and the keys of a display, at a person's pace.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../support/until.js";
import { the } from "./eyes.js";

const REST_MS = 100;
const BETWEEN_MS = 500;
const KEY_MS = 70;
const GLIDE_STEPS = 8;
/** Clear of the scroll bar. */
const MARGIN = 25;
const MAX_TURNS = 30;
const MAX_TABS = 80;
const READ_MS = 1500;
const BADGE = { width: 760, colour: "18,59,46", margin: 90 };
const WHEEL = { up: 4, down: 5 };

export function personWith(desktop, eyes) {
  const xdotool = (...command) => desktop.run("xdotool", ...command);
  let pointer = { x: 700, y: 500 };

  async function glide(to) {
    const moves = Array.from({ length: GLIDE_STEPS }, (_, index) => {
      const along = (axis) =>
        Math.round(pointer[axis] + ((to[axis] - pointer[axis]) * (index + 1)) / GLIDE_STEPS);
      return ["mousemove", along("x"), along("y"), "sleep", 0.02];
    });
    await xdotool(...moves.flat());
    pointer = to;
  }

  async function press() {
    await xdotool("mousedown", 1, "sleep", 0.06, "mouseup", 1);
    await sleep(BETWEEN_MS);
  }

  const isSamePlace = (a, b) => b && a.x === b.x && a.y === b.y;

  /** Waits until it shows and has stopped moving. */
  const see = (thing) =>
    until(JSON.stringify(thing), async () => {
      const first = await eyes.find(thing);
      await sleep(150);
      const second = first && (await eyes.find(thing));
      return first && isSamePlace(first, second) && second;
    });

  /** Where the badge's words are, if the badge lies over that place. */
  async function badgeOver({ x, y, view }) {
    const left = Math.round(view.x + (view.width - BADGE.width) / 2);
    const isAtEdge = Math.min(y - view.y, view.y + view.height - y) < BADGE.margin;
    if (!isAtEdge || x < left || x > left + BADGE.width) return undefined;
    const rows = [];
    for (let row = Math.max(y - 50, 0); row < y + 50; row++)
      if ((await desktop.pixel(left + 12, row)).join() === BADGE.colour) rows.push(row);
    const covers = y > rows[0] - 4 && y < rows.at(-1) + 4;
    return covers ? { x: left + 70, y: (rows[0] + rows.at(-1)) >> 1 } : undefined;
  }

  async function scrollTowards({ x, y, view }) {
    const middle = Math.round(view.y + view.height / 2);
    await glide({ x, y: middle });
    await xdotool("click", "--repeat", 2, "--delay", 60, y > middle ? WHEEL.down : WHEEL.up);
    await sleep(300);
  }

  async function pointAt(thing) {
    for (let turn = 0; turn < MAX_TURNS; turn++) {
      const place = await see(thing);
      const { y, view } = place;
      const isInView = y > view.y && y < view.y + view.height;
      const badge = isInView && (await badgeOver(place));
      if (badge) await glide(badge).then(press);
      else if (!isInView || place.isCovered) await scrollTowards(place);
      else {
        await glide(place);
        await sleep(REST_MS);
        if (isSamePlace(place, await eyes.find(thing))) return place;
      }
    }
    throw new Error(`Could not bring the pointer to ${JSON.stringify(thing)}`);
  }

  async function key(...keys) {
    await xdotool("key", "--delay", 2 * KEY_MS, ...keys);
    await sleep(BETWEEN_MS);
  }

  /** With `slips`, a wrong letter is typed half way and rubbed out. */
  async function write(text, { slips } = {}) {
    const type = (part) => xdotool("type", "--delay", KEY_MS, "--", part);
    const half = slips ? text.length >> 1 : 0;
    if (slips) await type(`${text.slice(0, half)}q`).then(() => key("BackSpace"));
    await type(text.slice(half));
    await sleep(BETWEEN_MS);
  }

  const click = (thing) => pointAt(thing).then(press);
  const fill = (thing, text, how) => click(thing).then(() => write(text, how));

  return {
    see,
    click,
    key,
    write,
    fill,
    hover: (thing) => pointAt(thing).then(() => sleep(BETWEEN_MS)),
    async clickInMargin(beside) {
      const { y, view } = await see(beside);
      await glide({ x: view.x + view.width - MARGIN, y });
      await sleep(REST_MS);
      await press();
    },

    async tabTo(thing) {
      await see(thing);
      for (let tabs = 0; !(await eyes.find(thing))?.hasFocus; tabs++) {
        assert.ok(tabs < MAX_TABS, `Tab does not reach ${JSON.stringify(thing)}`);
        await xdotool("key", "Tab", "sleep", 0.15);
      }
    },

    /** Reads the browser's own dialog, whose OK has the focus. */
    confirm: () => sleep(READ_MS).then(() => key("Return")),

    /** In Chromium's file dialog, Enter means Cancel. */
    async chooseFile(path) {
      const dialog = await desktop.findWindow("--name", "^Open Files?$");
      await xdotool("windowactivate", "--sync", dialog, "sleep", 1);
      await key("ctrl+l");
      await write(path);
      await key("alt+o");
    },

    /** The browser draws a select's list outside the page, so the arrow keys go through it. */
    async choose(thing, option) {
      const { options, chosen } = await pointAt(thing);
      assert.ok(options.includes(option), `${option} is not among ${options}`);
      await press();
      const distance = options.indexOf(option) - chosen;
      await key(...Array(Math.abs(distance)).fill(distance > 0 ? "Down" : "Up"), "Return");
    },

    async signIn(userField, user, password) {
      await fill(the(`input[name=${userField}]`), user);
      await fill(the("input[type=password]"), password);
      await key("Return");
    },
  };
}
