import { connectMcp } from "../mcp.js";
import { programOf, versionOf } from "./packages.js";

export const playwright = {
  title: `Playwright MCP ${versionOf("@playwright/mcp")}`,
  refPattern: /\[ref=(\w+)\]/,

  async connect(cdpUrl, box, flags = []) {
    const program = programOf("@playwright/mcp", "playwright-mcp");
    // An action's own snapshot goes to a file, not the result, so taking it would be wasted time.
    const args = [program, "--cdp-endpoint", cdpUrl, "--snapshot-mode", "none", ...flags];
    const mcp = await connectMcp(process.execPath, args, box);
    const read = () => mcp.call("browser_snapshot");
    const click = (target) => mcp.call("browser_click", { target }).then(read);
    return {
      ...mcp,
      read,
      click,
      navigate: (url) => mcp.call("browser_navigate", { url }).then(read),
      type: (target, text) => mcp.call("browser_type", { target, text }).then(read),
      async fill(fields, submit) {
        await mcp.call("browser_fill_form", {
          fields: fields.map(({ name, ref, value }) => ({
            name,
            target: ref,
            type: "textbox",
            value,
          })),
        });
        return click(submit);
      },
    };
  },
};
