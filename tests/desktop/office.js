import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setUpDesktop } from "./harness.js";

const setting = (path, name, value) =>
  `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`;

const QUIET_START = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
${setting("Office.Common/Misc", "ShowTipOfTheDay", false)}
${setting("Setup/Product", "ooSetupLastVersion", "99.9")}</oor:items>`;

const IN_UTF8 = { csv: "csv:Text - txt - csv (StarCalc):44,34,76", txt: "txt:Text (encoded):UTF8" };

/** A desktop on which the apps that Reins starts can be read, as on a real one. */
export async function setUpOffice(t, options) {
  const scene = await setUpDesktop(t, {
    tiles: true,
    ...options,
    async before({ desktop: { env } }) {
      Object.assign(env, {
        NO_AT_BRIDGE: "0",
        SAL_USE_VCLPLUGIN: "gtk3",
        GSETTINGS_BACKEND: "memory",
      });
      const profile = join(env.HOME, ".config/libreoffice/4/user");
      await mkdir(profile, { recursive: true });
      await writeFile(join(profile, "registrymodifications.xcu"), QUIET_START);
      const defaults = "[Default Applications]\ntext/plain=org.xfce.mousepad.desktop\n";
      await writeFile(join(env.HOME, ".config/mimeapps.list"), defaults);
    },
  });
  const { desktop, workspace } = scene;

  /** Has another LibreOffice than the one on the screen convert a file of the workspace. */
  const convert = (name, kind, folder = workspace) =>
    desktop.run(
      ...["soffice", `-env:UserInstallation=file://${desktop.env.HOME}/converter`, "--headless"],
      ...["--convert-to", kind, "--outdir", folder, join(workspace, name)],
    );

  async function makeSheet(name, rows) {
    const lines = Array.from({ length: rows }, (_, row) => `Item ${row + 1},${row + 1},${row * 2}`);
    await writeFile(join(workspace, `${name}.csv`), ["Name,Qty,Price", ...lines].join("\n"));
    await convert(`${name}.csv`, "ods");
  }

  /** Saves the open document, and gives it as "csv" or "txt". */
  async function saved(name, kind) {
    await scene.computer.ok("key", { key: "Ctrl+S" });
    await convert(name, IN_UTF8[kind], join(workspace, "out"));
    return readFile(join(workspace, "out", name.replace(/\w+$/, kind)), "utf8");
  }

  return { ...scene, convert, makeSheet, saved };
}

export const cellRef = ({ text }, address) => new RegExp(` ${address} \\[(e\\d+)\\]`).exec(text)[1];
