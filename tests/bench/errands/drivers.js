import { readFile } from "node:fs/promises";
import { agentBrowserCli, prepare } from "../drivers/agent-browser.js";
import { fileOf } from "../drivers/packages.js";
import { playwright } from "../drivers/playwright.js";
import { reins } from "../drivers/reins.js";
import { shellTool } from "./shell.js";

const overMcp = (driver, flags) => ({
  title: driver.title,
  async attach(cdpUrl, box) {
    const {
      instructions = "",
      listTools,
      callTool,
      close,
    } = await driver.connect(cdpUrl, box, flags);
    const runnable = (tool) => ({ ...tool, run: (args) => callTool(tool.name, args) });
    return { instructions, tools: (await listTools()).map(runnable), close };
  },
});

const agentBrowser = {
  title: agentBrowserCli.title,
  async attach(cdpUrl, sandbox) {
    const { program, box, stop } = prepare(cdpUrl, sandbox);
    // Its shorter texts only tell a model to load this one, which would cost it a turn more.
    const guide = await readFile(fileOf("agent-browser", "skill-data/core/SKILL.md"), "utf8");
    // A client keeps a skill's front matter out of what it loads.
    const instructions = guide.replace(/^---\n[^]*?\n---\n+/, "");
    return { instructions, tools: [shellTool(program, box)], close: stop };
  },
};

/** Each `attach(cdpUrl, sandbox)` gives `{ instructions, tools, close }`, and a tool has `run`. */
export const DRIVERS = {
  // The peers may write in the workspace without asking.
  reins: overMcp(reins, ["--allow", "edit"]),
  // The code that it would echo with each result is of no use to an errand, and costs it bytes.
  playwright: overMcp(playwright, ["--codegen", "none"]),
  "agent-browser": agentBrowser,
};
