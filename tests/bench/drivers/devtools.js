import { connectMcp } from "../mcp.js";
import { programOf, versionOf } from "./packages.js";

const NO_PHONING_HOME = {
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1",
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
};

export const devtools = {
  title: `DevTools MCP ${versionOf("chrome-devtools-mcp")}`,
  refPattern: /uid=(\w+)/,

  async connect(cdpUrl, { workspace, env }) {
    const program = programOf("chrome-devtools-mcp", "chrome-devtools-mcp");
    const args = [program, "--browserUrl", cdpUrl, "--no-performance-crux"];
    const mcp = await connectMcp(process.execPath, args, {
      workspace,
      env: { ...env, ...NO_PHONING_HOME },
    });
    const call = (name, args) => mcp.call(name, { pageId: 1, ...args });
    const read = () => call("take_snapshot");
    const click = (uid) => call("click", { uid, includeSnapshot: true });
    return {
      ...mcp,
      read,
      click,
      navigate: (url) => call("navigate_page", { url, timeout: 60_000 }).then(read),
      type: (uid, value) => call("fill", { uid, value, includeSnapshot: true }),
      async fill(fields, submit) {
        await call("fill_form", {
          elements: fields.map(({ ref, value }) => ({ uid: ref, value })),
        });
        return click(submit);
      },
    };
  },
};
