import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { program, startProgram } from "./programs.js";

// With no service folders the bus starts nothing by itself, so a keychain is there only on request.
const busConfig = (folder) => `<busconfig>
  <type>session</type>
  <listen>unix:dir=${folder}</listen>
  <policy context="default">
    <allow send_destination="*"/> <allow receive_sender="*"/> <allow own="*"/>
  </policy>
</busconfig>`;

/** A display, a window manager and a session bus that share nothing with the developer's. */
export async function startDesktop(baseEnv, atEnd) {
  const folder = join(baseEnv.HOME, "run");
  await mkdir(folder, { mode: 0o700 });
  const env = { ...baseEnv, XDG_RUNTIME_DIR: folder, LANG: "C.UTF-8", NO_AT_BRIDGE: "1" };

  function start(name, args, input) {
    const started = startProgram(name, args, { env, input });
    atEnd(started.stop);
    return started;
  }

  async function run(name, ...args) {
    const options = { env, timeout: 30_000 };
    return (await promisify(execFile)(program(name), args.map(String), options)).stdout.trim();
  }

  const screen = ["-screen", "0", "1440x1080x24"];
  const display = start("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset", ...screen]);
  env.DISPLAY = `:${await display.firstLine()}`;

  const config = join(folder, "bus.conf");
  await writeFile(config, busConfig(folder));
  const bus = start("dbus-daemon", ["--nofork", "--print-address", "--config-file", config]);
  env.DBUS_SESSION_BUS_ADDRESS = await bus.firstLine();

  const managed = join(folder, "managed");
  await start("openbox", ["--startup", `touch "${managed}"`]).ready(() => existsSync(managed));
  // The first fake key changes the keymap, and openbox misses shortcuts while it takes that in.
  await run("xdotool", "key", "shift");

  const ask = (service, path, ...message) =>
    run("dbus-send", "--session", "--print-reply", `--dest=${service}`, path, ...message);
  const askKeychain = (method, argument) =>
    ask(
      "org.freedesktop.secrets",
      "/org/freedesktop/secrets",
      `org.freedesktop.Secret.Service.${method}`,
      argument,
    );

  return {
    env,
    run,

    /** Starts an unlocked GNOME Keyring on the bus. */
    async startKeychain() {
      const flags = ["--foreground", "--unlock", "--components=secrets"];
      await start("gnome-keyring-daemon", flags, "keyring password").ready(() =>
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
