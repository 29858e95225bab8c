import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { until } from "../support/until.js";
import { assertHolds, ownReins, sharedReins } from "./harness.js";

const setUp = sharedReins();
const TOOLS = `navigate get_content click type hover scroll press_key drag form upload dialog
  downloads execute_js tabs screenshot wait_for diagnostics network frames metrics artifacts reset`;

function livingProcesses() {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,comm="], { encoding: "utf8" });
  return table
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent, , ...name]) => ({
      pid: Number(pid),
      parent: Number(parent),
      name: name.join(" "),
    }));
}

function descendants(pid, all = livingProcesses()) {
  const children = all.filter(({ parent }) => parent === pid);
  return children.flatMap((child) => [child, ...descendants(child.pid, all)]);
}

test("the official client lists every tool, with legal names, in under 12 KB", async (t) => {
  const { reins } = await setUp(t);
  const { tools } = await reins.client.listTools();

  const names = tools.map(({ name }) => name);
  const missing = TOOLS.split(/\s+/).filter((tool) => !names.includes(`browser_${tool}`));
  assert.deepEqual(missing, []);
  assert.equal(new Set(names).size, names.length);
  for (const { name, description } of tools) {
    assert.match(name, /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/);
    if (name.startsWith("browser_")) assert.match(description, /fetch/i, name);
  }
  const bytes = Buffer.byteLength(JSON.stringify(tools));
  assert.ok(bytes < 12 * 1024, `The definitions take ${bytes} bytes`);
});

test("wrong arguments are an error that names the fault, and the server goes on", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/signup.html");

  await reins.refused("type", { selector: "#name" }, /text/);
  await reins.refused("click", { selector: "#save", button: "fourth" }, /left/);
  await reins.refused("navigate", {}, /url/);
  assertHolds(await reins.ok("get_content"), 'button "Save"');
  await site.flush();
  assert.deepEqual(site.events, []);
});

test("calls sent together do not mix their keystrokes", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/signup.html");

  await Promise.all([
    reins.ok("type", { selector: "#name", text: "Ada Lovelace" }),
    reins.ok("type", { selector: "#email", text: "ada@example.test" }),
  ]);
  await reins.ok("click", { selector: "#save" });
  assert.deepEqual(await site.seen("saved"), [{ name: "Ada Lovelace", email: "ada@example.test" }]);
});

for (const [ending, end] of [
  ["the client leaves", (reins) => reins.client.close()],
  ["SIGTERM", (reins) => process.kill(reins.pid, "SIGTERM")],
  ["SIGKILL", (reins) => process.kill(reins.pid, "SIGKILL")],
  ["reset", (reins) => reins.ok("reset")],
]) {
  test(`no browser process is left after ${ending}`, async (t) => {
    const { reins, open } = await ownReins(t);
    await open("/signup.html");
    const started = descendants(reins.pid);
    assert.ok(
      started.some(({ name }) => /chrom|edge|brave/i.test(name)),
      "Found no browser",
    );

    const left = () =>
      livingProcesses().filter(({ pid, name }) =>
        started.some((old) => old.pid === pid && old.name === name),
      );
    t.after(() => left().forEach(({ pid }) => process.kill(pid, "SIGKILL")));
    await end(reins);
    await until("the browser's processes to end", () => left().length === 0);
  });
}
