// A fresh home with no model, a display, and a person at it.
import { execFileSync } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startDesktop } from "../../support/app/desktop.js";
import { commandLineOf } from "../../support/cli.js";
import { endingsOf } from "../../support/endings.js";
import { freePorts } from "../../support/ports.js";
import { sandbox } from "../../support/sandbox.js";
import { eyesOn } from "./eyes.js";
import { personWith } from "./person.js";

const DEADLINE_MS = 600_000;
const NO_MODEL = { env: {} };

/** Reins keeps its own window, profile and bubblewrap. The port is only for the eyes. */
async function browserWithPort({ env }, port) {
  const program =
    env.REINS_BROWSER_EXECUTABLE ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const path = join(env.HOME, "..", "browser", "chromium");
  await mkdir(join(path, ".."));
  const script = `#!/bin/sh\nexec "${program}" --remote-debugging-port=${port} "$@"\n`;
  await writeFile(path, script, { mode: 0o755 });
  return path;
}

export async function setUpDesk(t) {
  const atEnd = endingsOf(t);
  const box = await sandbox();
  atEnd(box.remove);
  const desktop = await startDesktop(box.env, atEnd);
  const { launch, killAll } = commandLineOf(box, NO_MODEL, DEADLINE_MS);
  atEnd(killAll);
  const [port] = await freePorts(1);
  const shown = { ...desktop.env, REINS_BROWSER_EXECUTABLE: await browserWithPort(box, port) };
  const eyes = eyesOn(port);
  const person = personWith(desktop, eyes);
  const transcript = [];

  async function noted(args, { finished }) {
    const result = await finished;
    const { stdout, stderr, code } = result;
    transcript.push(`$ reins ${args.join(" ")}\n${stderr}${stdout}Exit ${code}\n`);
    return result;
  }

  return {
    ...box,
    desktop,
    eyes,
    person,
    transcript,
    reins: (...args) => noted(args, launch(args)),

    /** Runs a command that opens a window, does `work` there, and then presses Ctrl+C. */
    async inWindow(args, work) {
      const started = launch(args, shown);
      try {
        await started.reach(work());
      } catch (error) {
        error.screen = await readFile(join(desktop.env.XDG_RUNTIME_DIR, "Xvfb_screen0"));
        throw error;
      } finally {
        started.kill("SIGINT");
        await noted(args, started);
      }
      return started.finished;
    },
  };
}
