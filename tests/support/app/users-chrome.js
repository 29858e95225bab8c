import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { WebSocket } from "ws";
import { FLAGS } from "../chromium.js";
import { freePorts } from "../ports.js";
import { until } from "../until.js";
import { personAt } from "./person.js";
import { startProgram } from "./programs.js";

const WINDOW = ["--window-position=0,0", "--window-size=1000,700"];
/** On the tab strip, which the consent prompt dims. */
const BEHIND_PROMPT = [880, 8];

/** An everyday Chromium in its usual folder, started with no debugging flag. */
export async function usersChrome(desktop, atEnd, { debugging = true, folder } = {}) {
  folder ??= join(desktop.env.HOME, ".config", "chromium");
  const downloads = join(desktop.env.HOME, "Saved files");
  const [port] = await freePorts(1);
  const portFile = join(folder, "DevToolsActivePort");
  await Promise.all(
    [join(folder, "Default"), downloads].map((path) => mkdir(path, { recursive: true })),
  );
  // Chromium takes the port of a file left over, in place of its default one.
  await writeFile(portFile, `${port}\n/devtools/browser/left-over`);
  const write = (file, value) => writeFile(join(folder, file), JSON.stringify(value));
  await write("Local State", { devtools: { remote_debugging: { "user-enabled": debugging } } });
  await write("Default/Preferences", {
    download: { default_directory: downloads },
    // Otherwise the settings page looks for debuggers on their default ports.
    devtools: { discover_tcp_targets: false, discover_usb_devices: false },
  });

  let running;
  let windowId;
  const person = personAt(desktop, () => windowId);
  const isPrompting = async () =>
    (await desktop.pixel(...BEHIND_PROMPT)).every((part) => part < 130);

  async function untilPrompt() {
    await person.raise();
    await until("the consent prompt", isPrompting);
  }

  /** The prompt ignores keys for its first half second. */
  async function answerWith(key) {
    await until("the consent prompt to close", async () => {
      await person.press(key);
      return until("an answer", async () => !(await isPrompting()), 2000).catch(() => false);
    });
  }

  async function allow() {
    await untilPrompt();
    await person.press("Tab");
    await answerWith("space");
  }

  return {
    folder,
    downloads,
    port,
    person,
    isPrompting,
    untilPrompt,
    allow,

    async cancel() {
      await untilPrompt();
      await answerWith("Escape");
    },

    async open(...urls) {
      const flags = [
        ...FLAGS,
        ...WINDOW,
        ...(desktop.compositor ? ["--ozone-platform=wayland", "--disable-gpu"] : []),
        "--test-type",
        "--hide-crash-restore-bubble",
        `--user-data-dir=${folder}`,
      ];
      running = startProgram("chromium", [...flags, ...urls], { env: desktop.env });
      atEnd(running.stop);
      windowId = await (desktop.compositor?.windowTitled(/ - Chrom/) ??
        desktop.findWindow("--pid", running.pid, "--name", " - Chrom"));
    },

    quit: () => running.stop(),
    title: () => desktop.run("xdotool", "getwindowname", windowId),

    /** Ticks the box at `chrome://inspect/#remote-debugging`, in a new tab. */
    async turnDebuggingOn() {
      await person.press("ctrl+t");
      await until("the box to be ticked", async () => {
        await person.go("chrome://inspect/#remote-debugging");
        const isOpen = async () => /Inspect/.test(await this.title());
        if (!(await until("the settings", isOpen, 5000).catch(() => false))) return false;
        await person.press("Tab", "space");
        const announced = async () => !(await readFile(portFile, "utf8")).includes("left-over");
        return until("a port", announced, 5000).catch(() => false);
      });
    },

    /** A connection of the test's own, which attaches to nothing and hears of every attachment. */
    async observe() {
      const [, path] = (await readFile(portFile, "utf8")).split("\n");
      const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`);
      atEnd(async () => socket.terminate());
      await Promise.all([once(socket, "open"), allow()]);
      return observerOn(socket);
    },
  };
}

async function observerOn(socket) {
  const replies = new Map();
  const everAttached = new Set();
  socket
    .on("error", () => {})
    .on("message", (data) => {
      const { id, result, params } = JSON.parse(data);
      if (id) replies.get(id)(result);
      else if (params.targetInfo?.attached) everAttached.add(params.targetInfo.targetId);
    });
  const send = (method, params) =>
    new Promise((resolve) => {
      const id = replies.size + 1;
      replies.set(id, resolve);
      socket.send(JSON.stringify({ id, method, params }));
    });
  await send("Target.setDiscoverTargets", { discover: true });

  return {
    send,
    close: () => socket.close(),
    async tabs() {
      const { targetInfos } = await send("Target.getTargets");
      return targetInfos
        .filter(({ type }) => type === "page")
        .map(({ targetId, url, title }) => ({
          id: targetId,
          url,
          title,
          wasAttached: everAttached.has(targetId),
        }));
    },
  };
}
