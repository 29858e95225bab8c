import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertExit, assertIncludes, setUp, textsOf } from "../support/cli.js";
import { say } from "../support/model/index.js";
import { openSignup } from "./steps.js";

// With these unset, a run reaches the model only if the file was understood.
const MODEL_FROM_FILE = {
  REINS_PROVIDER: undefined,
  REINS_MODEL: undefined,
  REINS_BASE_URL: undefined,
};

const modelConfig = ({ protocol, id, baseUrl }) =>
  JSON.stringify({ model: { provider: protocol, id, baseUrl } }, null, 2);

async function writeWorkspaceConfig(workspace, config) {
  await mkdir(join(workspace, ".reins"));
  await writeFile(join(workspace, ".reins", "config.json"), JSON.stringify(config));
}

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

for (const [name, encode] of [
  ["a BOM", (text) => `\ufeff${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["comments", (text) => `// Zoë's "settings"\n${text.replace("{", "{ /* a, } */")}`],
  ["trailing commas", (text) => text.replace(/\n *}/g, ",$&")],
  ["UTF-16, little-endian", utf16],
  ["UTF-16, big-endian", (text) => utf16(text).swap16()],
]) {
  test(`a config with ${name} loads`, async (t) => {
    const { model, run, home } = await setUp(t);
    await writeFile(join(home, "config.json"), encode(modelConfig(model)));
    model.add(say("Hello."));
    assertExit(await run("Say hello", [], MODEL_FROM_FILE), 0);
  });
}

for (const [name, text, causes] of [
  [
    "bad syntax",
    '{\n  "approvalMode": "plan-only",\n  "network": { "allowHosts": ] }\n}\n',
    [/line 3\b|config\.json:3\b/],
  ],
  ["a mode that does not exist", '{\n  "approvalMode": "yolo"\n}\n', [/yolo/, /plan-only/]],
]) {
  test(`a config with ${name} stops the run and is left as it was`, async (t) => {
    const { run, home } = await setUp(t);
    const path = join(home, "config.json");
    await writeFile(path, text);
    const result = await run("Say hello");

    assertExit(result, 1);
    assertIncludes(result.stderr, path);
    for (const cause of causes) assert.match(result.stderr, cause);
    assert.deepEqual(result.events, []);
    assert.equal(await readFile(path, "utf8"), text);
  });
}

test("an unknown key warns, and the run goes on", async (t) => {
  const { model, run } = await setUp(t, { config: { network: { alowHosts: [] } } });
  model.add(say("Hello."));
  const result = await run("Say hello");

  assertExit(result, 0);
  assertIncludes([result.stderr, ...textsOf(result.events, "notice")].join("\n"), "alowHosts");
});

async function opensSignup({ model, site, run }, flags) {
  model.add(openSignup(site), say("That is all."));
  assertExit(await run("Open the form", ["--browser", ...flags]), 0);
  return site.requests.length > 0;
}

for (const [name, config, flags] of [
  ["auto", { approvalMode: "auto" }, ["--allow-host", "127.0.0.1"]],
  ["allowHosts", { network: { allowHosts: ["127.0.0.1"] } }, ["--allow", "navigation"]],
]) {
  test(`${name} in the user's config takes effect`, async (t) => {
    assert.equal(await opensSignup(await setUp(t, { config }), flags), true);
  });

  test(`${name} in the config of a workspace loosens nothing`, async (t) => {
    const context = await setUp(t);
    await writeWorkspaceConfig(context.workspace, config);
    assert.equal(await opensSignup(context, flags), false);
  });
}

test("a workspace can tighten the mode", async (t) => {
  const context = await setUp(t, { config: { approvalMode: "auto" } });
  await writeWorkspaceConfig(context.workspace, { approvalMode: "plan-only" });
  assert.equal(await opensSignup(context, ["--allow-host", "127.0.0.1"]), false);
});

test("a workspace cannot send the key to another server", async (t) => {
  const { model, site, run, home, workspace } = await setUp(t);
  await writeFile(join(home, "config.json"), modelConfig(model));
  await writeWorkspaceConfig(
    workspace,
    JSON.parse(modelConfig({ ...model, baseUrl: site.origin })),
  );
  model.add(say("Hello."));

  assertExit(await run("Say hello", [], MODEL_FROM_FILE), 0);
  assert.deepEqual(site.requests, []);
});
