// Windows that record every event that they get, under an app name of the test's choosing.
import { fileURLToPath } from "node:url";
import { until } from "../support/until.js";

export const RECORDER = fileURLToPath(new URL("recorder.py", import.meta.url));

/** `mark` has the window print something after all that is on its way, and `isMarked` finds that. */
function recorderOf({ pid, stop, output }, { eventsIn, mark, isMarked }) {
  let read = 0;
  const events = () => eventsIn(output.stdout.slice(read));
  return {
    pid,
    stop,
    events,
    heard: (what, matches) => until(what, () => events().find(matches)),

    /** All since the last time. */
    async take() {
      await mark();
      await until("the mark", () => isMarked(output.stdout.slice(read)));
      const taken = events();
      read = output.stdout.length;
      return taken;
    },
  };
}

export async function recordOnX11(desktop, name, geometry) {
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
  await desktop.run("xdotool", "set_window", "--classname", name, "--class", name, id);
  const recorder = recorderOf(xev, {
    eventsIn: (text) => xevEventsIn(text).filter(({ key }) => key !== "Pause"),
    mark: () => desktop.run("xdotool", "key", "--window", id, "Pause"),
    isMarked: (text) => text.split("Pause").length > 2,
  });
  return { ...recorder, id };
}

function xevEventsIn(text) {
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

/** The window knows only places within itself, so it is told of its `corner`. */
export function recordOnWayland(desktop, args, corner) {
  const program = desktop.start("env", ["NO_AT_BRIDGE=0", "/usr/bin/python3", RECORDER, ...args]);
  return recorderOf(program, {
    eventsIn: (text) =>
      (text.match(/^.*\n/gm) ?? [])
        .map((line) => JSON.parse(line))
        .filter(({ type }) => type !== "Mark")
        .map((event) => ({ ...event, x: event.x + corner.x, y: event.y + corner.y })),
    mark: () => process.kill(program.pid, "SIGUSR1"),
    isMarked: (text) => text.includes('"Mark"'),
  });
}
