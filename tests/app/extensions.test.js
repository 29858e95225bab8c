import assert from "node:assert/strict";
import { chmod, readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { configText } from "../mcp/harness.js";
import { setUp, stepsOf } from "../support/app/index.js";
import { assertExit, assertIncludes, outcomes } from "../support/cli.js";
import { allEnd, writeFiles } from "../support/extensions.js";
import { fixtureServer, withServers } from "../support/mcp-servers.js";
import { httpServer } from "../support/mcp-servers/http.js";
import { oauthServer } from "../support/mcp-servers/issuer.js";
import { call, say } from "../support/model/index.js";
import { filesHolding } from "../support/sandbox.js";
import { until } from "../support/until.js";

const SENDING = /send_email/;
const emailTo = (to) => ({ to, subject: "<b>Hello</b>" });

/** A folder for the path, in which the user's browser only notes the page that it is to open. */
async function notingBrowserIn(folder) {
  await writeFiles(folder, { "bin/xdg-open": '#!/bin/sh\necho "$1" > "$HOME/opened"\n' });
  await chmod(join(folder, "bin/xdg-open"), 0o755);
  return join(folder, "bin");
}

test("MCP servers, the inbox, trust and language servers in the window", async (t) => {
  const [post, helper] = [await fixtureServer(t, "post"), await fixtureServer(t, "helper")];
  const notes = await fixtureServer(t, "notes", { manner: "crashes" });
  const [crm, desk] = [await oauthServer(t), await httpServer(t)];
  const { start, model, cli, desktop, home, workspace } = await setUp(t, { concurrent: true });
  const step = stepsOf(t);
  const userHome = desktop.env.HOME;
  await desktop.startKeychain();
  const PATH = [await notingBrowserIn(userHome), process.env.PATH].join(delimiter);
  const app = await start({ ...model.env, PATH });
  const row = (name, words) => app.find("listitem", name, ({ text }) => words.test(text));
  const recipients = async () => (await post.calls()).map((sent) => sent.arguments.to);

  async function paste(name, text) {
    const insert = (box, text) => (box.focus(), document.execCommand("insertText", false, text));
    await app.evaluate(insert, (await app.find("textbox", name)).element, text);
  }

  await step("/mcp adds a server, and keeps a refused form open", async () => {
    await app.send("/mcp");
    await app.find("status", "No MCP servers yet");
    await app.click("button", "Add a server");
    await app.fill("Name", "browser");
    const words = [post.command, ...post.args].map((word) => `'${word}'`);
    await paste("Command or address", words.join(" "));
    await app.press("Return");
    await app.find("alert", /browser/);
    await app.fill("Name", "post");
    await app.click("button", "Add server");
    await row("post", /Connected 2 tools/);
  });

  await step("a pasted map is imported, and a server that fails says why", async () => {
    const mcpServers = {
      notes: { command: notes.command, args: notes.args },
      crm: { url: crm.url },
      desk: { url: desk.url },
    };
    await app.click("button", "Paste or import");
    await paste("Servers to import", JSON.stringify({ mcpServers }));
    await app.click("button", "Import");
    await row("notes", /Connection failed.*NOTES_TOKEN is not set/);
  });

  await step("a server is edited, and keeps a secret only while it names it", async () => {
    const secrets = () => desktop.countSecrets("Reins");
    async function edit(change) {
      await app.click("button", "Edit notes");
      await app.find("textbox", "Command or address", ({ value }) => value.includes(notes.args[0]));
      await app.fill("Variables", change((await app.find("textbox", "Variables")).value));
      await app.click("button", "Save");
      await app.gone("dialog", "Edit notes");
    }
    const before = await secrets();
    await edit(() => "API_KEY=first-secret");
    await edit((lines) => lines.replace("API_KEY", "OTHER_KEY"));
    assert.match(await configText(home), /"OTHER_KEY": "\$\{keychain:/);
    assert.deepEqual([await secrets(), await filesHolding(home, "first-secret")], [before + 1, []]);
    await edit(() => "COLOUR=red");
    assert.equal(await secrets(), before);
    await row("notes", /Connection failed/);
  });

  await step("signing in waits for the user's browser", async () => {
    await app.click("button", "Sign in to crm");
    await row("crm", /Finish signing in/);
    const opened = () => readFile(join(userHome, "opened"), "utf8").catch(() => "");
    await (await fetch(await until("the sign-in page", opened))).text();
    await row("crm", /Connected/);
    await row("desk", /Connected/);
    assert.deepEqual(await app.all("button", "Sign out of desk"), []);
    await app.click("button", "Sign out of crm");
    await row("crm", /Sign-in needed/);
  });

  await step("/tools keeps a failed server, and finds a tool with its tier", async () => {
    await app.closeDialog();
    await app.send("/tools");
    await row("notes", /MCP server · connection failed.*NOTES_TOKEN is not set/);
    await app.press("Tab", ..."inferred");
    await row("post", /1 tool post\.send_email Tier: send risk inferred from tool name/);
    await app.gone("listitem", "notes");
  });

  await step("a switch ends a server, and removing one asks first", async () => {
    await app.click("tab", "MCP servers");
    await app.click("switch", "Use post");
    await allEnd(await post.pids());
    await row("post", /Off/);
    await app.click("switch", "Use post");
    await row("post", /Connected/);

    await app.click("button", "Remove notes");
    assertIncludes(await configText(home), '"notes"');
    await app.click("button", "Remove server");
    await app.gone("dialog", "Remove notes?");
    await app.gone("listitem", "notes");
    assert.doesNotMatch(await configText(home), /"notes"/);
    await app.closeDialog();
  });

  await step("the inbox counts a script's actions, and drops only the dismissed one", async () => {
    const sends = ["bo", "cy"].map((to) => call("post_send_email", emailTo(to)));
    model.add(...sends, say("Left."));
    const result = await cli.run("Write to the others", [], desktop.env);
    assertExit(result, 0);
    assert.deepEqual(outcomes(result.actions), Array(2).fill("post.send_email pending"));

    await app.click("button", "Inbox 2");
    await row(SENDING, /Write to the others/);
    await app.click("button", "Dismiss");
    await app.eventually("one action", async () => (await app.all("listitem")).length === 1);
    await app.click("button", "Arguments");
    await row(SENDING, /"<b>Hello<\/b>"/);
    await app.click("button", "Review");
    await app.card(SENDING);
    assert.deepEqual(await recipients(), []);
    await app.answer(SENDING, "Allow once");
    await app.gone("button", "Stop");
    await app.send("/inbox");
    await app.find("status", "Nothing is pending");
    assert.deepEqual(await recipients(), ["bo"]);
    await app.closeDialog();
  });

  await step(
    "a workspace's server starts only once the config that is shown is trusted",
    async () => {
      const configure = (server) =>
        writeFiles(workspace, { ".reins/config.json": JSON.stringify(withServers(server)) });
      await configure(helper);
      await app.find("status", /has 1 server of its own/);
      await app.send("/mcp");
      await row("helper", /Waits for trust/);
      await app.click("button", "Review trust");
      assertIncludes((await app.find("dialog", "Trust this workspace?")).text, helper.args[1]);

      await configure({ ...helper.entry, timeoutSecs: 60 });
      await app.find("button", "Trust workspace", ({ disabled }) => disabled);
      await app.click("button", "Show the new config");
      assert.deepEqual(await helper.pids(), []);
      await app.click("button", "Trust workspace");
      await row("helper", /Connected/);

      await app.closeDialog();
      await app.send("/trust");
      await app.click("button", "Stop trusting");
      await allEnd(await helper.pids());
    },
  );

  await step("/lsp lists the catalog, and turns a server off and on", async () => {
    await app.send("/lsp python off");
    await row("python", /Off \.py \.pyi/);
    await row("typescript", /\.ts \.tsx/);
    await app.click("switch", "Use python");
    await row("python", /^(?!.*Off)/);
  });
});

test("with no keychain, the window refuses a server with a key, and writes the key nowhere", async (t) => {
  const { start, home } = await setUp(t);
  const desk = { url: (await httpServer(t)).url, headers: { Authorization: "Bearer canary-4711" } };
  const app = await start();
  await app.send("/mcp");
  await app.click("button", "Paste or import");
  await app.fill("Servers to import", JSON.stringify({ mcpServers: { desk } }));
  await app.click("button", "Import");
  await app.find("alert", /desk was not added: there is no keychain to keep Authorization in/);
  assert.deepEqual(await filesHolding(home, "canary-4711"), []);
});
