import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { setUp } from "../support/app/index.js";
import { puppetOf } from "../support/app/puppet.js";
import { unlessMoved } from "../support/app/screen.js";
import { callsOf } from "../support/mcp.js";
import { binary } from "../support/sandbox.js";
import { until } from "../support/until.js";
import { allowPortal } from "./portal.js";
import { stageOf } from "./stage.js";

/** The desktop of the tests that name none: x11, sway or mutter. */
export const SESSION = process.env.REINS_DESKTOP ?? "x11";
const SCALES = { x11: 1, sway: 1.5, mutter: 2 };

/**
 * The app with desktop control on. `computer` makes the model's calls to that family.
 * `size` is in the desktop's units, and on Wayland the display has more pixels than that.
 */
export async function setUpDesktop(t, options = {}) {
  const { size = "1440x1080", session = SESSION, scale = SCALES[session], config } = options;
  const { before, allow = allowPortal, tiles = false } = options;
  const [screenWidth, screenHeight] = size.split("x").map(Number);
  const tools = { computer: { enabled: true }, ...config?.tools };
  const scene = await setUp(t, {
    ...options,
    session,
    scale,
    size: `${screenWidth * scale}x${screenHeight * scale}`,
    config: { approvalMode: "auto", ...config, tools },
  });
  const { desktop, model } = scene;
  const stage = stageOf(session, scene);
  await desktop.startAccessibility();
  if (session === "sway" && !tiles) {
    await desktop.compositor.command('for_window [app_id=".*"] floating enable');
  }
  await before?.(scene);
  const app = await scene.start();
  if (session === "mutter") {
    await app.send("/computer");
    await app.find("button", "Test the key");
    await allow({ ...scene, app });
    await app.closeDialog();
  }
  await app.find("button", "Desktop on");
  const agent = puppetOf(app, model);
  const callsThrough = (wait) =>
    callsOf((name, input) => wait(agent.call(name.replace("browser_", "computer_"), input)));
  const reins = (...args) =>
    promisify(execFile)(binary("reins"), args, {
      env: { ...desktop.env, ...model.env },
      cwd: scene.workspace,
    });

  /** Where the app under a point is not known, the pointer asks even in Auto. This allows it. */
  async function whileAllowing(work) {
    let isOver = session !== "mutter";
    work.finally(() => (isOver = true)).catch(() => {});
    await until("the call to end", async () => {
      const cards = isOver ? [] : await app.all("region", /^Approval needed /);
      if (cards.length > 0) await app.answer(/./, "Allow once");
      return isOver;
    });
    return work;
  }

  return {
    ...scene,
    ...stage,
    app,
    agent,
    scale,
    computer: callsThrough((result) => result),
    pointing: callsThrough(whileAllowing),
    whileAllowing,
    xdotool: (...command) => desktop.run("xdotool", ...command),

    /** Runs the `reins` command beside the app. */
    reins,

    /** A bare mutter binds no commands, so there it runs the one that the user's key would. */
    takeBack: () => (session === "mutter" ? reins("take-back") : stage.press("ctrl+alt+k")),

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
      const id = await stage.find(title);
      await stage.activate?.(id);
      return { ...started, id };
    },

    /** The pixel of a whole-screen picture that shows this point of the screen. */
    pixelFor(shot, x, y) {
      const [width, height] = sizeOf(shot);
      return {
        x: Math.floor(((x + 0.5) * width) / screenWidth),
        y: Math.floor(((y + 0.5) * height) / screenHeight),
      };
    },
  };
}

/** The width and height of a result's last picture. */
export const sizeOf = ({ images }) => [16, 20].map((at) => images.at(-1).readUInt32BE(at));

export const ofType = (events, type) => events.filter((event) => event.type === type);
