// Divides the time of one call among the browser's answers and Reins's own work between them:
// node tests/bench/profile.js [ROUNDS]
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { WebSocket, WebSocketServer } from "ws";
import { startChromium } from "../support/chromium.js";
import { ref, serve } from "../support/mcp.js";
import { startPages } from "./pages.js";
import { median } from "./timing.js";

const ROUNDS = Number(process.argv[2] ?? 31);
const OWN = "Reins, with the browser idle";

/** Passes the protocol on, and notes when each command is sent and answered. */
async function startRelay(address) {
  const commands = [];
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  server.on("connection", (client) => {
    const browser = new WebSocket(address);
    const opened = once(browser, "open");
    const open = new Map();
    client.on("message", async (data) => {
      const { id, method, params } = JSON.parse(data);
      const name = /reins\.(\w+)/.exec(params?.functionDeclaration)?.[1] ?? method;
      open.set(id, commands[commands.push({ name, sent: performance.now() }) - 1]);
      await opened;
      browser.send(String(data));
    });
    browser.on("message", (data) => {
      Object.assign(open.get(JSON.parse(data).id) ?? {}, { answered: performance.now() });
      client.send(String(data));
    });
    client.on("close", () => browser.close());
  });
  await once(server, "listening");
  return { commands, url: `ws://127.0.0.1:${server.address().port}`, close: () => server.close() };
}

/** Each moment goes to the oldest command that is still open, or else to Reins. */
function divide(commands, start, end) {
  const parts = new Map();
  const add = (name, ms) => ms > 0 && parts.set(name, (parts.get(name) ?? 0) + ms);
  let now = start;
  for (const { name, sent, answered = end } of commands) {
    add(`${OWN}, before ${name}`, sent - now);
    now = Math.max(now, sent);
    add(name, Math.min(answered, end) - now);
    now = Math.max(now, Math.min(answered, end));
  }
  add(`${OWN}, after the last answer`, end - now);
  return parts.set("All", end - start);
}

const pages = await startPages();
const chromium = await startChromium();
const relay = await startRelay(chromium.wsUrl);
const reins = await serve({ args: ["--cdp", relay.url] });
const steps = new Map();

async function profile(tool, input) {
  // The browser goes on painting after the call before.
  await pause(80);
  relay.commands.length = 0;
  const start = performance.now();
  const result = await reins.ok(tool, input);
  steps.set(tool, [...(steps.get(tool) ?? []), divide(relay.commands, start, performance.now())]);
  return result;
}

for (let round = 0; round < ROUNDS; round++) {
  const page = await profile("navigate", { url: pages.small().url });
  await profile("click", { ref: ref(page, "button", "Add") });
  await profile("type", { ref: ref(page, "textbox", "Note"), text: `note ${round}` });
}
for (const [tool, rounds] of steps) {
  console.log(`\n| ${tool} | Median, ms |\n| --- | --- |`);
  for (const name of rounds.at(-1).keys()) {
    const ms = median(rounds.map((parts) => parts.get(name) ?? 0));
    if (ms >= 0.05) console.log(`| ${name} | ${ms.toFixed(2)} |`);
  }
}
await reins.close();
relay.close();
await chromium.close();
pages.close();
