import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { until } from "../until.js";

const USER = fileURLToPath(new URL("mutter_user.py", import.meta.url));
// The system's own, which has GLib's bindings.
const PYTHON = ["/usr/bin/python3", USER];
const SETTINGS = `[org/gnome/mutter]
experimental-features=['scale-monitor-framebuffer']
`;

/** A headless mutter with GNOME's portal and a German keyboard. It adds its variables to `env`. */
export async function startMutter({ env, start, run }, { size, scale = 1 }) {
  const settings = join(env.HOME, ".config/glib-2.0/settings");
  await mkdir(settings, { recursive: true });
  await writeFile(join(settings, "keyfile"), SETTINGS);
  Object.assign(env, {
    XDG_CURRENT_DESKTOP: "GNOME",
    XDG_SESSION_TYPE: "wayland",
    WAYLAND_DISPLAY: "wayland-0",
    DBUS_SYSTEM_BUS_ADDRESS: env.DBUS_SESSION_BUS_ADDRESS,
    GSK_RENDERER: "cairo",
  });
  const busNames = ["--session", "--print-reply", "--dest=org.freedesktop.DBus", "/"];
  async function serve(name, service, args = [], options = {}) {
    const started = start(name, args, options);
    await started.ready(async () =>
      (await run("dbus-send", ...busNames, "org.freedesktop.DBus.ListNames")).includes(service),
    );
  }

  /** Holds these keys down until it is stopped. */
  async function hold(...keys) {
    const holding = start("env", [...PYTHON, "hold", ...keys]);
    await holding.firstLine();
    return holding;
  }

  await start("pipewire", []).ready(() => existsSync(join(env.XDG_RUNTIME_DIR, "pipewire-0")));
  start("wireplumber", []);
  const flags = ["--headless", "--wayland", "--no-x11", "--virtual-monitor", size];
  await serve("mutter", "org.gnome.Mutter.RemoteDesktop", flags, {
    env: { GSETTINGS_BACKEND: "keyfile", XKB_DEFAULT_LAYOUT: "de" },
  });
  await until("the scale", () =>
    run("env", ...PYTHON, "scale", scale).then(
      () => true,
      () => false,
    ),
  );
  // A seat with no keyboard gives no window the focus.
  await hold();
  await serve("xdg-permission-store", "portal.PermissionStore");
  await serve("xdg-desktop-portal-gnome", "portal.desktop.gnome");
  await serve("xdg-desktop-portal", '"org.freedesktop.portal.Desktop"');

  return {
    /** Keys as a person presses them, such as `Tab` or `alt+s`. */
    press: (...keys) => run("env", ...PYTHON, "press", ...keys),
    hold,
    point: (x, y) => run("env", ...PYTHON, "point", x, y),
    /** Asking fails if a window goes meanwhile. */
    activeTitle: () => run("env", ...PYTHON, "active").catch(() => ""),
    /** Gives the display another scale, at which mutter ends the sharing of it. */
    stopSharing: () => run("env", ...PYTHON, "scale", scale === 1 ? 2 : 1),
  };
}
