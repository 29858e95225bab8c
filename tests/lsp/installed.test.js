import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setUp, stepsOf } from "../support/app/index.js";
import { signal } from "../support/app/programs.js";
import { assertIncludes } from "../support/cli.js";
import { FAST_CLOCK } from "../support/clock.js";
import { allEnd, coreOf, familyOf, processesOf, writeFiles } from "../support/extensions.js";
import { startRegistries } from "../support/registries.js";
import { runWith, wordsServer } from "./harness.js";
import { PROJECT } from "./project.js";

const INSTALL_DEADLINE_MS = 180_000;
const placesIn = (answer) => answer.split("\n").map((line) => line.split(" ")[0]);

async function realServers(t) {
  const missing = { name: "zig", command: "no-such-server", extensions: ["zig"] };
  const { start, model, workspace, atEnd } = await setUp(t, {
    config: { tools: { lspServers: [missing] } },
  });
  const registries = await startRegistries();
  atEnd(registries.close);
  await writeFiles(workspace, PROJECT);
  const app = await start({ ...model.env, ...registries.env });
  const { view, command, puppet } = await coreOf(app, model);
  const [lsp, step] = [familyOf(puppet, "lsp"), stepsOf(t)];
  const [inPython, inTypeScript] = ["shop.py", "shop.ts"].map((path) => ({
    path,
    symbol: "total",
  }));
  const pylsp = () => processesOf(app.pid, /pylsp/);
  const tsserver = () => processesOf(app.pid, /typescript/);

  async function listed(name, state) {
    const find = ({ lsp }) => lsp.find((server) => server.name === name && server.state === state);
    return find(await view("extensions", find));
  }

  async function install(name) {
    await command("installLanguageServer", { name });
    const hasEnded = ({ lspInstall }) => lspInstall.state !== "running";
    await view("extensions", ({ lspInstall }) => lspInstall.subject === name);
    return (await view("extensions", hasEnded, INSTALL_DEADLINE_MS)).lspInstall;
  }

  await step("pip and npm install them, and only trust lets them start", async () => {
    await puppet.start("Look at the code");
    await puppet.ok("tool_search", { query: "lsp" });
    await assert.rejects(install("cobol"), /Reins can install rust, typescript, python, go/);
    for (const name of ["python", "typescript"]) {
      assert.deepEqual(await install(name), { state: "idle" });
      assertIncludes((await listed(name, "untrusted")).program, `/programs/${name}/`);
    }
    await lsp.refused("definition", inPython, /only once the user trusts this workspace/);
    await command("trustWorkspace", { digest: (await view("extensions")).trust.digest });
    await listed("python", "ready");
    assert.deepEqual([await pylsp(), await tsserver()], [[], []]);
  });

  await t.test("a server whose command is missing is listed with that", async () => {
    const { state, error } = (await view("extensions")).lsp[0];
    assert.equal(state, "failed");
    assert.match(error, /no-such-server was not found/);
  });

  await t.test("python-lsp-server starts on first use, and answers", async () => {
    assert.equal(
      await lsp.ok("definition", { path: "shop.py", line: 3, column: 22 }),
      "cart.py:1:5  def total(prices: list) -> int:",
    );
    await listed("python", "running");
    assert.deepEqual(await tsserver(), []);
    const uses = placesIn(await lsp.ok("references", inPython));
    assert.deepEqual(uses.sort(), ["cart.py:1:5", "shop.py:1:18", "shop.py:3:22"]);
    assert.match(await lsp.ok("hover", inPython), /prices: list.*Adds up the prices/s);
    assert.equal(
      await lsp.ok("symbols", { path: "cart.py" }),
      "function total (line 1)\nclass Cart (line 6)\nmethod add (line 7)",
    );
    assert.equal(
      await lsp.ok("diagnostics", { path: "shop.py" }),
      "shop.py:4:7 error: undefined name 'unknown'",
    );
    await lsp.refused("calls", inPython, /cannot answer that. Try lsp_references/);
  });

  await t.test("typescript-language-server answers every tool", async () => {
    const atCall = { path: "shop.ts", line: 3, column: 39 };
    assert.deepEqual(placesIn(await lsp.ok("definition", atCall)), ["cart.ts:9:17"]);
    const uses = placesIn(await lsp.ok("references", { path: "cart.ts", symbol: "total" }));
    assert.deepEqual(uses.sort(), ["cart.ts:9:17", "shop.ts:1:15", "shop.ts:3:39"]);
    assert.match(await lsp.ok("hover", inTypeScript), /Priced\[\]\): number.*Adds up the prices/s);
    assertIncludes(
      await lsp.ok("symbols", { path: "cart.ts" }),
      "class Tea (line 4)\n  method price (line 5)",
    );
    assert.match(
      await lsp.ok("symbols", { path: "shop.ts", symbol: "round" }),
      /^function round at cart.ts:7:/,
    );
    assert.equal(
      await lsp.ok("implementations", { path: "cart.ts", symbol: "Priced" }),
      "cart.ts:4:14  export class Tea implements Priced {",
    );
    assert.match(
      await lsp.ok("calls", { path: "cart.ts", symbol: "total" }),
      /^Called by:\npay at shop.ts:3:39 .*\nCalls:\nround at cart.ts:7:10 /,
    );
    assert.match(await lsp.ok("diagnostics", { path: "shop.ts" }), /no problem/);
  });

  await t.test("files that are changed, made and deleted on disk are followed", async () => {
    await writeFiles(workspace, {
      "cart.py": `\n\n${PROJECT["cart.py"]}`,
      "cart.ts": PROJECT["cart.ts"].replace("items: Priced[]", "items: Priced[], tax: number"),
      "till.py": "from cart import total\n",
    });
    assert.match(
      await lsp.ok("diagnostics", { path: "shop.ts" }),
      /^shop.ts:3:39 error: Expected 2 arguments, but got 1/,
    );
    assert.deepEqual(placesIn(await lsp.ok("definition", inPython)), ["cart.py:3:5"]);
    assertIncludes(await lsp.ok("references", { ...inPython, path: "till.py" }), "till.py:1:18");
    await rm(join(workspace, "till.py"));
    assert.doesNotMatch(await lsp.ok("references", inPython), /till.py/);
  });

  await t.test("a server that was killed is started again", async () => {
    for (const pid of await pylsp()) signal(pid, "SIGKILL");
    assert.deepEqual(placesIn(await lsp.ok("definition", inPython)), ["cart.py:3:5"]);
  });

  await t.test("turning one off ends it, and leaves the other", async () => {
    const running = await pylsp();
    await command("setLanguageServer", { name: "python", enabled: false });
    await listed("python", "off");
    await allEnd(running);
    await lsp.refused("definition", inPython, /No language server is on for .py files/);
    await listed("typescript", "running");
    await command("setLanguageServer", { name: "python", enabled: true });
    await listed("python", "ready");
  });

  await t.test("a change to the workspace's config ends the trust, and the servers", async () => {
    const running = await tsserver();
    await writeFiles(workspace, { ".reins/config.json": "{}" });
    await lsp.refused("hover", inTypeScript, /only once the user trusts this workspace/);
    await allEnd(running);
    const { trust } = await view("extensions", ({ trust }) => trust.state === "changed");
    await command("trustWorkspace", { digest: trust.digest });
  });

  await t.test("none outlives the app", async () => {
    await lsp.ok("symbols", { path: "shop.py" });
    await puppet.finish("Done.");
    const running = await pylsp();
    await app.quit();
    await allEnd(running);
  });
}

describe("language servers", { concurrency: true }, () => {
  test("real ones, installed in the app", realServers);

  test("one that hangs is given up and ended", async (t) => {
    const servers = [wordsServer("w", "hangs", "lingers")];
    const files = { "a.w": "let tea" };
    const { lsp, pids, finish } = await runWith(t, servers, files, { env: FAST_CLOCK });
    await lsp.refused("hover", { path: "a.w", symbol: "tea" }, /did not answer in 30 s/);
    await allEnd(await pids());
    await finish();
  });
});
