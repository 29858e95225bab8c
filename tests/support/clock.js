// libfaketime moves the clocks of Reins, so that a test need not wait out a long time limit.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

function compiled(name) {
  const folder = mkdtempSync(join(tmpdir(), "reins-preload-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const library = join(folder, `${name}.so`);
  execFileSync("cc", ["-shared", "-fPIC", "-o", library, join(import.meta.dirname, `${name}.c`)]);
  return library;
}

// The loader fills in $LIB. The programs that Reins starts do not inherit the variable.
const FAKED = {
  LD_PRELOAD: `${compiled("futex_deadlines")} /usr/$LIB/faketime/libfaketimeMT.so.1`,
};

/** The environment of a Reins whose time runs five times as fast. */
export const FAST_CLOCK = { ...FAKED, FAKETIME: "+0 x5" };

/** For the app, whose window needs the true pace. It notices a skip within a few seconds. */
export async function skippingClock(t) {
  const folder = await mkdtemp(join(tmpdir(), "reins-clock-"));
  t.after(() => rm(folder, { recursive: true }));
  const file = join(folder, "offset");
  let offset = 0;

  async function skip(seconds) {
    offset += seconds;
    await writeFile(`${file}.new`, `+${offset}`);
    await rename(`${file}.new`, file);
  }

  await skip(0);
  return { env: { ...FAKED, FAKETIME_TIMESTAMP_FILE: file, FAKETIME_CACHE_DURATION: "1" }, skip };
}

/** The environment of a Reins whose wall clock starts at that moment. Its timers are not touched. */
export function clockAt(time) {
  const seconds = Math.round((new Date(time) - Date.now()) / 1000);
  const FAKETIME = seconds < 0 ? String(seconds) : `+${seconds}`;
  return { ...FAKED, FAKETIME, FAKETIME_DONT_FAKE_MONOTONIC: "1" };
}
