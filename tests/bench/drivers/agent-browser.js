import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { connectMcp } from "../mcp.js";
import { fileOf, versionOf } from "./packages.js";

const exec = promisify(execFile);
const title = `agent-browser ${versionOf("agent-browser")}`;
const refPattern = /\bref=(e\d+)/;

// Its default read over MCP lists controls and headings only; other text needs the whole tree.
const READ = ["snapshot", "-i"];
const SEE = ["snapshot"];

/** Runs the native program, as a global install does, without the Node wrapper's start-up. */
export function prepare(cdpUrl, { workspace, env }) {
  const program = fileOf("agent-browser", `bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(program, 0o755);
  const settings = {
    ...env,
    AGENT_BROWSER_CDP: cdpUrl,
    AGENT_BROWSER_SOCKET_DIR: workspace,
    AGENT_BROWSER_NO_VERSION_CHECK: "1",
  };
  const options = { cwd: workspace, env: settings, maxBuffer: Infinity, timeout: 180_000 };
  const run = async (args) => (await exec(program, args, options)).stdout;
  const daemon = () => Number(readFileSync(join(workspace, "default.pid"), "utf8"));
  // The daemon is detached, and does not hear "close" while it is busy.
  const stop = () =>
    exec(program, ["close"], { ...options, timeout: 5_000 }).catch(() =>
      process.kill(daemon(), "SIGKILL"),
    );
  return { program, box: { workspace, env: settings }, run, daemon, stop };
}

async function connectServer(cdpUrl, sandbox, args) {
  const { program, box, daemon, stop } = prepare(cdpUrl, sandbox);
  const mcp = await connectMcp(program, ["mcp", ...args], box);
  return {
    ...mcp,
    pids: () => [...mcp.pids(), daemon()],
    close: () => mcp.close().then(stop),
  };
}

function batched(batch) {
  return {
    navigate: (url) => batch([["open", url], READ]),
    click: (ref) => batch([["click", `@${ref}`], SEE]),
    type: (ref, text) => batch([["fill", `@${ref}`, text], SEE]),
    fill: (fields, submit) =>
      batch([
        ...fields.map(({ ref, value }) => ["fill", `@${ref}`, value]),
        ["click", `@${submit}`],
        SEE,
      ]),
  };
}

export const agentBrowserMcp = {
  title: `${title}, MCP`,
  refPattern,

  async connect(cdpUrl, sandbox) {
    const mcp = await connectServer(cdpUrl, sandbox, []);
    const call = (name, args) => mcp.call(`agent_browser_${name}`, args);
    const read = () => call("snapshot");
    const see = () => call("snapshot", { interactive: false });
    const click = (ref) => call("click", { selector: `@${ref}` }).then(see);
    const enter = (ref, text) => call("fill", { selector: `@${ref}`, text });
    return {
      ...mcp,
      read,
      click,
      navigate: (url) => call("open", { url }).then(read),
      type: (ref, text) => enter(ref, text).then(see),
      async fill(fields, submit) {
        for (const { ref, value } of fields) await enter(ref, value);
        return click(submit);
      },
    };
  },
};

/** Its batch tool is in a profile that is off by default, and costs more tool definitions. */
export const agentBrowserBatch = {
  title: `${title}, MCP with batch`,
  refPattern,

  async connect(cdpUrl, sandbox) {
    const mcp = await connectServer(cdpUrl, sandbox, ["--tools", "core,debug"]);
    const batch = async (commands) => {
      const rows = JSON.parse(await mcp.call("agent_browser_batch", { commands, bail: true }));
      return rows.at(-1).result.snapshot;
    };
    return {
      ...mcp,
      ...batched(batch),
      read: () => mcp.call("agent_browser_snapshot"),
    };
  },
};

export const agentBrowserCli = {
  title: `${title}, CLI`,
  refPattern,

  async connect(cdpUrl, sandbox) {
    const { run, daemon, stop } = prepare(cdpUrl, sandbox);
    let calls = 0;
    const call = (args) => {
      calls += 1;
      return run(args);
    };
    const quoted = (words) => words.map((word) => JSON.stringify(word)).join(" ");
    return {
      ...batched((commands) => call(["batch", "--bail", ...commands.map(quoted)])),
      read: () => call(READ),
      calls: () => calls,
      pids: () => [daemon()],
      close: stop,
    };
  },
};
