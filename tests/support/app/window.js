import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { binary } from "../sandbox.js";
import { until } from "../until.js";
import { hasEnded, program, signal } from "./programs.js";
import { screenOf } from "./screen.js";
import { startDriver } from "./webdriver.js";

/** Starts the built app on `desktop`. */
export async function openWindow(desktop, env, atEnd, name = "reins-app") {
  // WebDriver does not tell the id of the process that it starts.
  const pidFile = join(desktop.env.XDG_RUNTIME_DIR, "app.pid");
  const args = ["-c", 'echo $$ > "$0" && exec "$1"', pidFile, binary(name)];
  const driver = await startDriver(program("sh"), args, { ...desktop.env, ...env });
  let stopped;
  const stop = () => (stopped ??= driver.stop());
  atEnd(stop);

  const pid = Number(await readFile(pidFile, "utf8"));
  const xdotool = (...command) => desktop.run("xdotool", ...command);
  const id = await (desktop.compositor
    ? desktop.compositor.windowTitled?.(/^Reins$/)
    : desktop.findWindow("--pid", pid, "--name", "^Reins$"));

  /** Real key presses, which pass through the window manager and GTK as a person's do. */
  const press = (...keys) => xdotool("windowactivate", "--sync", id, "key", ...keys);

  async function ended() {
    await until("the app to end", () => hasEnded(pid));
    await stop();
  }

  return {
    ...screenOf(driver),
    id,
    pid,
    launchedAt: driver.launchedAt,
    press,
    ended,
    async quit() {
      await press("alt+F4");
      await ended();
    },
    async kill() {
      signal(pid, "SIGKILL");
      await ended();
    },
  };
}
