import assert from "node:assert/strict";
import { once } from "node:events";
import { readdir, readFile, stat } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setUp, stepsOf } from "../support/app/index.js";
import { usersChrome } from "../support/app/users-chrome.js";
import { newConversation, rejected, say, startModel } from "../support/model/index.js";

const WRONG_KEY = "sk-wrong-7d1e5a90c3b2f648";
const GATEWAY_TOKEN = "gate-41c7e09b5d";

async function filesHolding(folder, text) {
  const found = [];
  for (const name of await readdir(folder, { recursive: true })) {
    const path = join(folder, name);
    if ((await stat(path)).isFile() && (await readFile(path)).includes(text)) found.push(name);
  }
  return found;
}

/** Holds its port, so that nothing else can answer there, and hangs up on every caller. */
async function startDeadServer(t) {
  const server = createServer((socket) => socket.resetAndDestroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

/** Takes requests, and answers none. */
async function startSilentServer(t) {
  const open = new Set();
  const server = createServer((socket) => {
    open.add(socket.resume().on("error", () => {}));
    socket.on("close", () => open.delete(socket));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  return { open, baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
}

test("a model is set up in the window, with nothing in the environment", async (t) => {
  const { start, model, desktop, home, atEnd } = await setUp(t, { protocol: "openai-compatible" });
  const step = stepsOf(t);
  let app = await start({});

  async function enter(baseUrl, key) {
    await app.click("radio", "Provider or server");
    await app.click("radio", "Other OpenAI-compatible");
    await app.fill("Base URL", baseUrl);
    await app.fill("API key", key);
  }

  await step("sending with no model names the cause and keeps the message", async () => {
    await app.click("button", "Skip for now");
    await app.find("heading", "Choose a browser");
    await app.click("button", "Skip");
    await app.gone("heading", "Choose a browser");
    await app.click("button", "Skip");
    await app.type("Say hello");
    await app.find("alert", /No model is set up.*\/model/);
    assert.equal(await app.draft(), "Say hello");
  });

  await step(
    "a preset knows its address, and another server is not asked without one",
    async () => {
      await app.click("button", "Model: No model");
      await app.click("radio", "Provider or server");
      await app.click("radio", "LM Studio");
      const { element } = await app.find("textbox", "Base URL");
      assert.equal(
        await app.evaluate((box) => box.placeholder, element),
        "http://127.0.0.1:1234/v1",
      );
      await app.fill("API key", WRONG_KEY);
      await app.click("radio", "Other OpenAI-compatible");
      assert.equal((await app.find("textbox", "API key")).value, "");
      assert.ok((await app.find("button", "List models")).disabled);
    },
  );

  await step("List models offers what the server has", async () => {
    await enter(model.baseUrl, model.key);
    await app.click("button", "List models");
    await app.click("option", model.id);
    assert.equal((await app.find("textbox", "Model")).value, model.id);
  });

  await step("Test connection tells a wrong key from an unreachable server", async () => {
    model.add(rejected("key"));
    await enter(model.baseUrl, WRONG_KEY);
    await app.click("button", "Test connection");
    await app.find("alert", /401.*did not accept the API key/);

    const deadUrl = await startDeadServer(t);
    await enter(deadUrl, WRONG_KEY);
    await app.click("button", "Test connection");
    await app.find("alert", /Cannot reach the model/, ({ text }) => text.includes(deadUrl));
  });

  await step("Test connection succeeds with the right key", async () => {
    model.add(say("OK"));
    await enter(model.baseUrl, model.key);
    await app.click("button", "Test connection");
    await app.find("status", /^Connected/);
    assert.equal(model.requests.length, 1);
    assert.match(JSON.stringify(model.requests[0].body), /You are Reins.*image\/png/);
    assert.ok(model.requests[0].body.tools.some((tool) => tool.function.name === "tool_search"));
  });

  await step("a test that gets no answer can be cancelled, and shows no result", async () => {
    const silent = await startSilentServer(t);
    await enter(silent.baseUrl, WRONG_KEY);
    await app.click("button", "Test connection");
    await app.eventually("a request", () => silent.open.size > 0);
    await app.click("button", "Cancel test");
    await app.find("button", "Test connection");
    await app.eventually("Reins to hang up", () => silent.open.size === 0);
    assert.deepEqual(
      [...(await app.all("alert", /model/)), ...(await app.all("status", /^Connected/))],
      [],
    );
    await enter(model.baseUrl, model.key);
  });

  await step("with no keychain, Save says what to do and saves nothing", async () => {
    await app.click("button", "Save");
    await app.find("alert", /keychain cannot be used.*REINS_API_KEY/);
    await app.quit();
    assert.deepEqual(await filesHolding(home, model.key), []);

    await desktop.startKeychain();
    app = await start({});
    // The skip is remembered, so the welcome must be brought back for the steps below.
    await app.find("button", /^Set up a model/);
    await app.evaluate(() => {
      localStorage.clear();
      setTimeout(() => location.reload());
    });
    await app.eventually("the welcome", () =>
      app.find("heading", "Welcome to Reins").catch(() => false),
    );
  });

  await step("Save puts the key and a secret header in the keychain", async () => {
    assert.equal(await desktop.countSecrets("Reins"), 0);
    await enter(model.baseUrl, model.key);
    await app.fill("Model", model.id);
    await app.click("button", "Extra headers");
    await app.fill("Extra headers", `X-Gateway-Token: ${GATEWAY_TOKEN}`);
    await app.click("button", "Save");
    await app.find("heading", "Choose a browser");
    assert.equal(await desktop.countSecrets("Reins"), 2);
  });

  await step(
    "the browser step follows the user's Chrome, and proves itself through its prompt",
    async () => {
      assert.ok((await app.find("radio", "Window")).checked);
      await app.click("radio", "Your Chrome");
      await app.find("status", /Your own browser has not been opened yet/);
      const chrome = await usersChrome(desktop, atEnd);
      await app.find("status", /Chromium is not open/);
      await chrome.open("about:blank");
      await app.find("status", /Chromium is ready/);

      await app.click("button", "Test");
      await chrome.allow();
      await app.find("status", /It works. Reins reached Chrome\/\d+/);
      await chrome.quit();
      await app.click("button", "Turn the browser on");
      await app.find("heading", "Let Reins see the screen");
      await app.click("button", "Skip");
      await app.find("button", "Browser on");
      await app.find("button", `Model: ${model.id}`);
    },
  );

  await step("the key is used after a restart, and is in no file", async () => {
    await app.quit();
    app = await start({});
    await app.click("button", /^“Look up/);
    assert.match(await app.draft(), /^Say hello\nLook up/);
    model.add(newConversation, say("Hello."));
    await app.send("Say hello");
    await app.finished("Hello.");
    assert.equal(model.requests.at(-1).headers.authorization, `Bearer ${model.key}`);
    assert.equal(model.requests.at(-1).headers["x-gateway-token"], GATEWAY_TOKEN);

    await app.quit();
    assert.notDeepEqual(await filesHolding(home, "Say hello"), [], "the search is blind");
    for (const key of [model.key, WRONG_KEY, GATEWAY_TOKEN])
      assert.deepEqual(await filesHolding(home, key), []);
  });

  await step(
    "the form shows a stored key, asks for it at a new address, and removes it",
    async () => {
      app = await start({});
      const says = (words) => app.find("dialog", /^/, ({ text }) => text.includes(words));
      await app.openSettings("Model");
      await says(`A key for ${new URL(model.baseUrl).origin} is stored`);
      await app.fill("Base URL", await startDeadServer(t));
      await says("Enter it again for this address");
      await app.fill("Base URL", model.baseUrl);
      await app.click("button", "Remove key");
      await says("No key is stored");
      assert.equal(await desktop.countSecrets("Reins"), 1);

      await app.click("tab", "Advanced");
      await app.click("button", "Edit the config file");
      const { value } = await app.find("textbox", "Config file", ({ value }) => value !== "");
      await app.fill("Config file", JSON.stringify(JSON.parse(value)).replace(model.id, "edited"));
      await app.click("button", "Save the file");
      await app.click("tab", "Model");
      await app.find("textbox", "Model", ({ value }) => value === "edited");
    },
  );
});

test("an offered key leads onboarding, and each API can be listed and tested", async (t) => {
  const { start, atEnd } = await setUp(t);
  const app = await start({ OPENROUTER_API_KEY: "sk-or-offered-5b1e" });
  await app.find("radio", "OpenRouter", ({ checked }) => checked);
  await app.find("main", /use OPENROUTER_API_KEY from your environment/);

  for (const label of ["OpenAI", "Gemini", "Ollama"]) {
    const model = await startModel({ protocol: label.toLowerCase(), script: [say("OK")] });
    atEnd(model.close);
    await app.click("radio", label);
    await app.fill("Base URL", model.baseUrl);
    await app.fill("API key", model.key);
    // Without its own address, the request would go to the real provider.
    assert.equal((await app.find("textbox", "Base URL")).value, model.baseUrl);
    await app.click("button", "List models");
    await app.click("option", model.id);
    await app.click("button", "Test connection");
    await app.find("status", /^Connected/);
    assert.equal(model.requests.length, 1);
  }
});
