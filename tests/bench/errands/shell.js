import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { devNull } from "node:os";
import { parseCommandLine } from "./command-line.js";
import { plainTool, within } from "./files.js";
import { textResult } from "./results.js";

// The guide spends a turn on naming a session, and leaves batch to a reference. This saves both.
const DESCRIPTION = `Runs agent-browser commands, joined by && or ;, with > FILE and heredocs. \
No other programs, pipes or variables. The session is set up: skip --session. \
agent-browser batch --bail "CMD" "CMD" runs several.`;

/** These would change the machine, or leave something running after the errand. */
const REFUSED = ["install", "upgrade", "doctor", "dashboard", "mcp", "chat", "plugin", "connect"];

/** Another session would drive the same browser from a daemon that nothing stops. */
const withoutSession = (args) =>
  args.filter((arg, index) => arg !== "--session" && args[index - 1] !== "--session");

/** A shell tool that runs `program` as agent-browser, and nothing else. */
export function shellTool(program, { workspace, env }) {
  function planOf({ words: [name, ...words], output, ...command }) {
    const args = withoutSession(words);
    if (name !== "agent-browser") throw new Error(`${name}: only agent-browser can be run`);
    if (REFUSED.includes(args[0])) throw new Error(`agent-browser ${args[0]} is not available`);
    const file = output && (output.path === devNull ? devNull : within([workspace], output.path));
    return { ...command, args, file, flag: output?.appends ? "a" : "w" };
  }

  const execute = ({ args, input }) =>
    new Promise((resolve) => {
      const options = { cwd: workspace, env, maxBuffer: Infinity, timeout: 180_000 };
      const child = execFile(program, args, options, (error, stdout, stderr) =>
        resolve({ hasFailed: Boolean(error), stdout, stderr }),
      );
      child.stdin.on("error", () => {}).end(input);
    });

  return plainTool("shell", DESCRIPTION, ["command"], async ({ command }) => {
    let text = "";
    let hasFailed = false;
    for (const step of parseCommandLine(command).map(planOf)) {
      if (hasFailed && step.needsSuccess) continue;
      const outcome = await execute(step);
      if (step.file) await writeFile(step.file, outcome.stdout, { flag: step.flag });
      text += (step.file ? "" : outcome.stdout) + outcome.stderr;
      hasFailed = outcome.hasFailed;
    }
    return textResult(text, hasFailed);
  });
}
