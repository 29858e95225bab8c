import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { setUp } from "../support/app/index.js";
import { puppetOf } from "../support/app/puppet.js";
import { unlessMoved } from "../support/app/screen.js";
import { callsOf } from "../support/mcp.js";
import { binary } from "../support/sandbox.js";
import { until } from "../support/until.js";

/** The app with desktop control on. `computer` makes the model's calls to that family. */
export async function setUpDesktop(
  t,
  { size = "1440x1080", config, before, allow, ...display } = {},
) {
  const tools = { computer: { enabled: true }, ...config?.tools };
  const scene = await setUp(t, {
    ...display,
    size,
    config: { approvalMode: "auto", ...config, tools },
  });
  const { desktop, model } = scene;
  await desktop.startAccessibility();
  await before?.(scene);
  const app = await scene.start();
  await allow?.({ ...scene, app });
  await app.find("button", "Desktop on");
  const agent = puppetOf(app, model);
  const computer = callsOf((name, input) =>
    agent.call(name.replace("browser_", "computer_"), input),
  );
  const xdotool = (...command) => desktop.run("xdotool", ...command);
  const [screenWidth, screenHeight] = size.split("x").map(Number);

  async function boundsOf(id) {
    const facts = await desktop.run("xwininfo", "-id", id);
    const [x, y, width, height] = ["upper-left X", "upper-left Y", "Width", "Height"].map((name) =>
      Number(new RegExp(`${name}: +(-?\\d+)`).exec(facts)[1]),
    );
    return { x, y, width, height };
  }

  return {
    ...scene,
    app,
    agent,
    computer,
    xdotool,
    boundsOf,

    /** Runs the `reins` command beside the app. */
    reins: (...args) =>
      promisify(execFile)(binary("reins"), args, {
        env: { ...desktop.env, ...model.env },
        cwd: scene.workspace,
      }),

    async begin(task = "Use my desktop") {
      await agent.start(task);
      await agent.ok("tool_search", { query: "desktop screenshot drag move" });
    },

    /** Presses a button until it goes, since Reins ignores it just after input of its own. */
    async insist(name) {
      await app.find("button", name);
      await until(`${name} to be taken`, async () => {
        const [button] = await app.all("button", name);
        if (button)
          await app.evaluate((element) => element.click(), button.element).catch(unlessMoved);
        return !button;
      });
    },

    /** Starts a GTK program, and waits for its window. */
    async launch(name, args, title) {
      const started = desktop.start(name, args, {
        env: { NO_AT_BRIDGE: "0", GSETTINGS_BACKEND: "memory" },
      });
      const id = await desktop.findWindow("--name", title);
      await xdotool("windowactivate", "--sync", id);
      return { ...started, id };
    },

    /** The pixel of a whole-screen picture that shows this point of the screen. */
    pixelFor({ images }, x, y) {
      const [width, height] = [16, 20].map((at) => images.at(-1).readUInt32BE(at));
      return {
        x: Math.floor(((x + 0.5) * width) / screenWidth),
        y: Math.floor(((y + 0.5) * height) / screenHeight),
      };
    },

    /** A window that records every event it gets, under an app name of the test's choosing. */
    async recorder(name, geometry) {
      const masks = ["keyboard", "mouse"].flatMap((mask) => ["-event", mask]);
      const xev = desktop.start("stdbuf", [
        "-oL",
        "xev",
        "-name",
        name,
        "-geometry",
        geometry,
        ...masks,
      ]);
      const id = await desktop.findWindow("--name", `^${name}$`);
      await xdotool("set_window", "--classname", name, "--class", name, id);
      await xdotool("windowactivate", "--sync", id);
      let read = 0;
      const events = () => eventsIn(xev.output.stdout.slice(read));
      return {
        id,
        pid: xev.pid,
        stop: xev.stop,
        events,
        heard: (what, matches) => until(what, () => events().find(matches)),

        /** All since the last time. A key of the test's own, which comes last, shows that none is on its way. */
        async take() {
          await xdotool("key", "--window", id, "Pause");
          await until("the marker", () => xev.output.stdout.slice(read).split("Pause").length > 2);
          const taken = events().filter(({ key }) => key !== "Pause");
          read = xev.output.stdout.length;
          return taken;
        },
      };
    },
  };
}

function eventsIn(text) {
  const pattern =
    /^(Key|Button|Motion)(Press|Release|Notify) event.*\n.*time (\d+).*root:\((\d+),(\d+)\),\n +state 0x(\w+), (?:button (\d+)|keycode (\d+) \(keysym \w+, (\w+))?/gm;
  return [...text.matchAll(pattern)].map(
    ([, kind, change, time, x, y, state, button, code, key]) => ({
      type: kind + change,
      time: Number(time),
      x: Number(x),
      y: Number(y),
      state: parseInt(state, 16),
      button: Number(button),
      code,
      key,
    }),
  );
}

export const ofType = (events, type) => events.filter((event) => event.type === type);
