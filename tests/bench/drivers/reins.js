import { binary } from "../../support/sandbox.js";
import { connectMcp } from "../mcp.js";

export const reins = {
  title: "Reins",
  refPattern: /\[(e\d+)\]/,
  readsTables: true,
  attaches: true,

  async connect(cdpUrl, box, flags = []) {
    const grants = ["--allow", "control", "--allow-host", "127.0.0.1", ...flags];
    const mcp = await connectMcp(binary("reins"), ["serve", "--cdp", cdpUrl, ...grants], box);
    return {
      ...mcp,
      navigate: (url) => mcp.call("browser_navigate", { url, timeoutMs: 30_000 }),
      read: () => mcp.call("browser_get_content"),
      click: (ref) => mcp.call("browser_click", { ref }),
      type: (ref, text) => mcp.call("browser_type", { ref, text }),
      fill: (fields, submit) =>
        mcp.call("browser_form", {
          action: "fill",
          fields: fields.map(({ ref, value }) => ({ ref, value })),
          submit,
        }),
    };
  },
};
