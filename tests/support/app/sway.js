import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { until } from "../until.js";

// sway does not run as root, and in a namespace of its own it is another user with the same files.
const AS_A_USER = ["--unshare-user", "--uid", "1000", "--gid", "1000", "--dev-bind", "/", "/"];
const HEADLESS = { WLR_BACKENDS: "headless", WLR_RENDERER: "pixman", WLR_LIBINPUT_NO_DEVICES: "1" };

const inside = (node) => [node, ...[...node.nodes, ...node.floating_nodes].flatMap(inside)];

/** A headless sway with a German keyboard. It adds its variables to `env`. */
export async function startSway({ env, start, run }, { size, scale = 1 }) {
  const folder = env.XDG_RUNTIME_DIR;
  const config = join(folder, "sway.conf");
  const lines = [
    `output * resolution ${size} scale ${scale}`,
    "input * xkb_layout de",
    "mode resize bindsym Escape mode default",
  ];
  await writeFile(config, [...lines, "xwayland disable", "swaybg_command -"].join("\n"));
  const sway = start("bwrap", [...AS_A_USER, "sway", "--config", config], { env: HEADLESS });
  const socket = (pattern) =>
    sway.ready(async () => (await readdir(folder)).find((name) => pattern.test(name)));
  env.SWAYSOCK = join(folder, await socket(/^sway-ipc/));
  env.WAYLAND_DISPLAY = await socket(/^wayland-\d+$/);
  env.XDG_SESSION_TYPE = "wayland";
  // A seat with no keyboard gives no window the focus.
  start("wtype", ["-s", "100000000"]);

  const command = (text) => run("swaymsg", text);
  const windows = async () =>
    inside(JSON.parse(await run("swaymsg", "-t", "get_tree"))).filter(({ pid }) => pid);

  return {
    command,
    windows,
    /** The id of the first visible window with such a title. */
    windowTitled: (pattern) =>
      until(
        `the window ${pattern}`,
        async () =>
          (await windows()).find(({ name, visible }) => visible && pattern.test(name))?.id,
      ),
    activate: (id) => command(`[con_id=${id}] focus`),
    /** Holds a modifier down until it is stopped. */
    async hold(modifier) {
      const holding = start("wtype", ["-M", modifier, "-s", "100000000"]);
      await run("sleep", 0.3);
      return holding;
    },
    /** A key as a person presses it, such as `ctrl+alt+k`. */
    press(chord) {
      const [key, ...modifiers] = chord.split("+").reverse();
      const each = (flag) => modifiers.flatMap((name) => [flag, name]);
      return run("wtype", ...each("-M"), "-k", key, ...each("-m"));
    },
  };
}
