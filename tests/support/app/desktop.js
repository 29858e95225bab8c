import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { until } from "../until.js";
import { startMutter } from "./mutter.js";
import { program, startProgram } from "./programs.js";
import { startSway } from "./sway.js";

// With no service folders the bus starts nothing by itself, so a keychain is there only on request.
const busConfig = (folder) => `<busconfig>
  <type>session</type>
  <listen>unix:dir=${folder}</listen>
  <policy context="default">
    <allow send_destination="*"/> <allow receive_sender="*"/> <allow own="*"/>
  </policy>
</busconfig>`;

/** The colour at a point, as `[red, green, blue]`, in a screen file of the XWD format. */
async function pixelIn(path, x, y) {
  const file = await open(path);
  const read = async (position, length) =>
    (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
  try {
    const header = await read(0, 100);
    const [size, bytesPerLine, colours] = [0, 48, 76].map((at) => header.readUInt32BE(at));
    const [blue, green, red] = await read(size + colours * 12 + y * bytesPerLine + x * 4, 3);
    return [red, green, blue];
  } finally {
    await file.close();
  }
}

/** A display, a window manager and a session bus that share nothing with the developer's. */
export async function startDesktop(baseEnv, atEnd, { size = "1440x1080", session, scale } = {}) {
  const folder = join(baseEnv.HOME, "run");
  await mkdir(folder, { mode: 0o700 });
  const env = { ...baseEnv, XDG_RUNTIME_DIR: folder, LANG: "C.UTF-8", NO_AT_BRIDGE: "1" };

  function start(name, args, { input, env: own } = {}) {
    const started = startProgram(name, args, { env: { ...env, ...own }, input });
    atEnd(started.stop);
    return started;
  }

  async function run(name, ...args) {
    const options = { env, timeout: 30_000 };
    return (await promisify(execFile)(program(name), args.map(String), options)).stdout.trim();
  }

  const config = join(folder, "bus.conf");
  await writeFile(config, busConfig(folder));
  const bus = start("dbus-daemon", ["--nofork", "--print-address", "--config-file", config]);
  env.DBUS_SESSION_BUS_ADDRESS = await bus.firstLine();

  async function startX11() {
    const screen = ["-screen", "0", `${size}x24`, "-fbdir", folder];
    const display = start("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset", ...screen]);
    env.DISPLAY = `:${await display.firstLine()}`;

    const managed = join(folder, "managed");
    await start("openbox", ["--startup", `touch "${managed}"`]).ready(() => existsSync(managed));
    // The first fake key changes the keymap, and openbox misses shortcuts while it takes that in.
    await run("xdotool", "key", "shift");
  }

  const startSession = { sway: startSway, mutter: startMutter }[session] ?? startX11;
  const compositor = await startSession({ env, start, run }, { size, scale });

  const ask = (service, path, ...message) =>
    run("dbus-send", "--session", "--print-reply", `--dest=${service}`, path, ...message);
  const askKeychain = (method, argument) =>
    ask(
      "org.freedesktop.secrets",
      "/org/freedesktop/secrets",
      `org.freedesktop.Secret.Service.${method}`,
      argument,
    );

  // A search fails if a window goes while it runs.
  const search = (...terms) =>
    run("xdotool", "search", "--all", "--onlyvisible", "--limit", 1, ...terms).catch((error) =>
      error.cmd ? false : Promise.reject(error),
    );
  const findWindow = (...terms) => until("a window", () => search(...terms));

  return {
    env,
    run,
    start,
    /** Present on Wayland. */
    compositor,

    /** The id of the first visible window that fits. */
    findWindow,

    /** Types a path into the GTK file dialog with this title, and accepts it. */
    async chooseInDialog(title, path) {
      const id = await findWindow("--name", `^${title}$`);
      // GTK accepts no typed folder while it shows the recent ones.
      await run("xdotool", "windowactivate", "--sync", id, "sleep", 0.5, "key", "alt+Home");
      await run("xdotool", "sleep", 0.3, "key", "ctrl+l", "ctrl+a");
      await run("xdotool", "type", path);
      // GTK ignores Enter until it has looked the path up.
      await until("the dialog to close", async () => {
        if (!(await search("--name", `^${title}$`))) return true;
        await run("xdotool", "key", "Return", "sleep", 0.3);
      });
    },

    pixel: (x, y) => pixelIn(join(folder, "Xvfb_screen0"), x, y),

    /** Starts the accessibility bus, which programs started after it can be read through. */
    async startAccessibility() {
      const launcher = start("at-spi-bus-launcher", ["--launch-immediately"]);
      await launcher.ready(() =>
        ask("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress").catch(() => false),
      );
      return launcher;
    },

    /** Starts an unlocked GNOME Keyring on the bus. */
    async startKeychain() {
      const flags = ["--foreground", "--unlock", "--components=secrets"];
      await start("gnome-keyring-daemon", flags, { input: "keyring password" }).ready(() =>
        askKeychain("ReadAlias", "string:default").then(
          (reply) => reply.includes("/collection/"),
          (error) => (error.cmd ? false : Promise.reject(error)),
        ),
      );
    },

    /** How many secrets the keychain holds for `service`. */
    async countSecrets(service) {
      const reply = await askKeychain("SearchItems", `dict:string:string:service,${service}`);
      return reply.split("object path").length - 1;
    },
  };
}
