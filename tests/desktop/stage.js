// What a test does to windows, and as the user, on each desktop. Places are in the desktop's own units.
import { until } from "../support/until.js";
import { recordOnWayland, recordOnX11 } from "./recorders.js";

function x11({ desktop }) {
  const xdotool = (...command) => desktop.run("xdotool", ...command);
  const activate = (id) => xdotool("windowactivate", "--sync", id);
  const find = (title) => desktop.findWindow("--name", title);
  return {
    find,
    activate,
    async place(id, { x, y, width, height }) {
      if (width) await xdotool("windowsize", "--sync", id, width, height);
      if (x) await xdotool("windowmove", "--sync", id, x, y);
    },
    async boundsOf(id) {
      const facts = await desktop.run("xwininfo", "-id", id);
      const [x, y, width, height] = ["upper-left X", "upper-left Y", "Width", "Height"].map(
        (name) => Number(new RegExp(`${name}: +(-?\\d+)`).exec(facts)[1]),
      );
      return { x, y, width, height };
    },
    press: (chord) => xdotool("key", "--delay", 0, chord),
    point: (x, y) => xdotool("mousemove", x, y),
    scrollAt: (x, y) => xdotool("mousemove", x, y, "click", 5),
    setLayout: (layout) => desktop.run("setxkbmap", layout),
    async launcher() {
      const { id, stop } = await recordOnX11(desktop, "Launcher", "200x40+20+950");
      await xdotool("windowunmap", "--sync", id, "set_window", "--overrideredirect", 1, id);
      await xdotool("windowmap", "--sync", id, "windowraise", id);
      return { stop };
    },
    async recorder(name, { x, y, width, height }) {
      const recorder = await recordOnX11(desktop, name, `${width}x${height}+${x}+${y}`);
      await activate(recorder.id);
      return recorder;
    },
  };
}

function sway({ desktop }) {
  const { command, windows, windowTitled, activate, press } = desktop.compositor;
  const find = (title) => windowTitled(new RegExp(title));
  async function boundsOf(id) {
    const { rect, window_rect: inner } = (await windows()).find((window) => window.id === id);
    return { ...inner, x: rect.x + inner.x, y: rect.y + inner.y };
  }
  async function place(id, { x, y, width, height }) {
    const own = `[con_id=${id}]`;
    await command(`${own} floating enable, border none`);
    if (width) {
      await until("the size", async () => {
        await command(`${own} resize set ${width} ${height}`);
        await desktop.run("sleep", 0.2);
        return (await boundsOf(id)).width === width;
      });
    }
    if (x !== undefined) await command(`${own} move absolute position ${x} ${y}`);
    // sway tells of a new place at once, and draws the window there once its app has answered.
    await desktop.run("sleep", 0.7);
  }
  return {
    find,
    activate,
    place,
    boundsOf,
    press,
    point: (x, y) => command(`seat - cursor set ${x} ${y}`),
    scrollAt: (x, y) => command(`seat - cursor set ${x} ${y}; seat - cursor press button5`),
    setLayout: (layout) => command(`input * xkb_layout ${layout}`),
    async launcher() {
      const launcher = desktop.start("fuzzel", []);
      await launcher.ready(async () => !(await windows()).some(({ focused }) => focused));
      return {
        async stop() {
          await launcher.stop();
          await until("the focus", async () => (await windows()).some(({ focused }) => focused));
        },
      };
    },
    async recorder(name, bounds) {
      const recorder = recordOnWayland(desktop, [name], bounds);
      const id = await find(`^${name}$`);
      await place(id, bounds);
      return { ...recorder, id };
    },
  };
}

/** No program can place a window here, so a recorder fills the screen. */
function mutter({ desktop }) {
  const { activeTitle, press, point } = desktop.compositor;
  const find = (title) =>
    until(`the window ${title}`, async () => new RegExp(title).test(await activeTitle()));
  return {
    find,
    press,
    point,
    async recorder(name) {
      const recorder = recordOnWayland(desktop, [name, "fullscreen"], { x: 0, y: 0 });
      await find(`^${name}$`);
      return recorder;
    },
  };
}

export const stageOf = (session, scene) => ({ x11, sway, mutter })[session](scene);
