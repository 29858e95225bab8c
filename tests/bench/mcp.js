import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Rpc } from "./rpc.js";

/** A bare MCP client: the SDK's validation of each result would be timed along with the server. */
export async function connectMcp(command, args, { workspace, env }) {
  const child = spawn(command, args, { cwd: workspace, env });
  const send = (message) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const rpc = new Rpc(send);
  const exited = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
  let stderr = "";
  let calls = 0;
  child.stderr.on("data", (text) => (stderr += text));
  child.stdin.on("error", (error) => rpc.fail(error));
  exited.then((status) => rpc.fail(new Error(`${command} ended: ${status}\n${stderr}`)));
  createInterface({ input: child.stdout }).on("line", (line) => rpc.receive(JSON.parse(line)));

  const { instructions } = await rpc.request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "reins-bench", version: "1" },
  });
  send({ method: "notifications/initialized" });

  function callTool(name, args = {}) {
    calls += 1;
    return rpc.request("tools/call", { name, arguments: args });
  }

  return {
    instructions,
    callTool,
    calls: () => calls,
    pids: () => [child.pid],

    async call(name, args) {
      const { content, isError } = await callTool(name, args);
      const text = content.map((block) => block.text ?? "").join("\n");
      if (isError) throw new Error(`${name}: ${text}`);
      return text;
    },

    async listTools() {
      const all = [];
      let cursor;
      do {
        const { tools, nextCursor } = await rpc.request("tools/list", { cursor });
        all.push(...tools);
        cursor = nextCursor;
      } while (cursor);
      return all;
    },

    async close() {
      const impatience = setTimeout(() => child.kill("SIGKILL"), 5_000);
      child.stdin.end();
      await exited;
      clearTimeout(impatience);
    },
  };
}
