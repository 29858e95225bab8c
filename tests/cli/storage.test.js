import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { written } from "../fixtures/routes.js";
import { assertExit, assertIncludes, setUp, WITH_CONTROL } from "../support/cli.js";
import { call, hold, PROTOCOLS, rejected, say } from "../support/model/index.js";
import { navigate } from "./steps.js";

const USER_VERSION_OFFSET = 60;
const HEADER_BYTES = 100;
const DAMAGED = [/damaged|corrupt|not a database/i, /move|restore|backup/i];

for (const [name, spoil, advice] of [
  [
    "from a newer Reins",
    (bytes) => bytes.writeUInt32BE(9999, USER_VERSION_OFFSET),
    [/newer/i, /update|upgrade/i],
  ],
  ["with a damaged header", (bytes) => bytes.fill("x", 0, HEADER_BYTES), DAMAGED],
  ["with damaged pages", (bytes) => bytes.fill("x", HEADER_BYTES), DAMAGED],
]) {
  test(`a journal ${name} is reported and left byte for byte`, async (t) => {
    const { model, run, reins, home } = await setUp(t);
    model.add(say("Hello."));
    assertExit(await run("Say hello"), 0);

    const path = join(home, "journal.sqlite");
    // A leftover log would hide the spoiled pages behind good copies.
    for (const suffix of ["-wal", "-shm"]) await rm(path + suffix, { force: true });
    const bytes = await readFile(path);
    spoil(bytes);
    await writeFile(path, bytes);

    for (const result of [await run("Say it again"), await reins(["sessions", "list"])]) {
      assertExit(result, 1);
      assertIncludes(result.stderr, path);
      for (const pattern of advice) assert.match(result.stderr, pattern);
      assert.ok(bytes.equals(await readFile(path)), "the journal was changed");
    }
  });
}

const ownDisk = (home) => ["bwrap", "--dev-bind", "/", "/", "--size", "4000000", "--tmpfs", home];

for (const [name, wrapper, spoil, cause] of [
  [
    "a full disk",
    (home) => [...ownDisk(home), "sh", "-c", 'echo $$ > ../pid && exec "$@"', "sh"],
    async ({ home, workspace }) => {
      const pid = Number(await readFile(join(workspace, "../pid"), "utf8"));
      await assert.rejects(
        writeFile(`/proc/${pid}/root${home}/filler`, Buffer.alloc(5e6)),
        /ENOSPC/,
      );
    },
    /disk is full/,
  ],
  [
    "a journal that can no longer be written",
    () => ["sh", "-c", 'trap "" XFSZ && exec "$@"', "sh"],
    (_, { pid }) => execFileSync("prlimit", [`--pid=${pid}`, "--fsize=4096"]),
    /I\/O error/,
  ],
]) {
  test(`${name} stops the run before its next action`, async (t) => {
    const context = await setUp(t);
    const { model, start, home, workspace } = context;
    const write = (path) => call("local_write", { path, content: "x" });
    model.add(write("before"), async () => (await spoil(context, running), write("after")));
    const running = start("Write two files", [], {}, wrapper(home));
    const result = await running.finish();

    assertExit(result, 1);
    assert.match(result.stderr, cause);
    assertIncludes(result.stderr, join(home, "journal.sqlite"));
    assertIncludes(result.stderr, "Check that the disk has room");
    assert.deepEqual(await readdir(workspace), ["before"]);
  });
}

test("a download that does not fit on the disk leaves no cut file", async (t) => {
  const { model, site, start, workspace } = await setUp(t);
  const page = written(`<a id=get download=big.bin>Get</a>
    <script>get.href = URL.createObjectURL(new Blob([new Uint8Array(5e6)]))</script>`);
  const capture = call("browser_downloads", { action: "capture", selector: "#get" });
  model.add(navigate(site.url(page)), capture, say("It did not fit."));
  // The small disk goes when its command ends, so the command lists it first.
  const listing = ["sh", "-c", '"$@" && ls -A downloads > ../left', "sh"];
  assertExit(
    await start("Get the file", WITH_CONTROL, {}, [...ownDisk(workspace), ...listing]).finish(),
    0,
  );

  assertIncludes(model.requests.at(-1).lastResult.text, "No space left");
  assert.equal(await readFile(join(workspace, "../left"), "utf8"), ".gitignore\n");
});

test("a read-only home is reported before the model is asked", async (t) => {
  const { model, start, home } = await setUp(t);
  const readOnly = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", home, home];
  const result = await start("Say hello", [], {}, readOnly).finish();
  assertExit(result, 1);
  assert.match(result.stderr, /Read-only file system.*can be written to/);
  assert.deepEqual(model.requests, []);
});

test("on a read-only home, sessions can be read, and nothing is run", async (t) => {
  const { model, start, launch, home } = await setUp(t);
  model.add(say("Hello there."));
  assertExit(await start("Say hello").finish(), 0);
  const readOnly = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", home, home];
  const reins = async (...args) => {
    const result = await launch(args, {}, readOnly).finished;
    assertExit(result, 0);
    return result.stdout;
  };
  const [id] = /\b[0-9a-f]{12}\b/.exec(await reins("sessions", "list"));
  assertIncludes(await reins("sessions", "show", id), "Hello there.");
  assertIncludes(await reins("sessions", "export", id), "Hello there.");
  assert.match((await launch(["doctor"], {}, readOnly).finished).stdout, /^ok +Config/);

  const refused = await start("Say it again", [], {}, readOnly).finish();
  assertExit(refused, 1);
  assert.match(refused.stderr, /can be written to/);
  assert.equal(model.requests.length, 1);
});

for (const lost of [[], ["journal.sqlite-shm"]]) {
  test(`a read-only home is read whole after a crash, with ${lost[0] ?? "no file"} lost`, async (t) => {
    const { model, start, launch, home } = await setUp(t);
    const thinking = hold("end");
    model.add(say("Thinking", { hold: thinking }));
    const running = start("Wait for the answer");
    await running.reach(thinking.reached);
    running.kill("SIGKILL");
    await running.finished;
    assert.ok((await stat(join(home, "journal.sqlite-wal"))).size > 0);
    for (const name of lost) await rm(join(home, name));

    const readOnly = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", home, home];
    const listed = await launch(["sessions", "list"], {}, readOnly).finished;
    assertExit(listed, 0);
    assertIncludes(listed.stdout, "Wait for the answer");
  });
}

test("the locks of sessions that have ended do not pile up", async (t) => {
  const { model, start, home } = await setUp(t);
  for (let run = 0; run < 3; run++) {
    model.add(say("Hello."));
    assertExit(await start("Say hello").finish(), 0);
  }
  const locks = await readdir(join(home, "locks"));
  assert.equal(locks.filter((name) => /^[0-9a-f]{12}$/.test(name)).length, 1);
});

async function filesHolding(folder, text) {
  const found = [];
  for (const name of await readdir(folder, { recursive: true })) {
    const path = join(folder, name);
    if ((await stat(path)).isFile() && (await readFile(path)).includes(text)) found.push(name);
  }
  return found;
}

test("a deleted session is gone from the backup that a migration made", async (t) => {
  const { model, run, reins, home } = await setUp(t);
  model.add(say("Hello."));
  const { sessionId } = await run("Order the marmalade");
  const backup = "journal.v5.1760000000000.backup.sqlite";
  execFileSync("sqlite3", ["journal.sqlite", `VACUUM INTO '${backup}'`], { cwd: home });
  assert.ok((await filesHolding(home, "marmalade")).includes(backup));

  assertExit(await reins(["sessions", "delete", sessionId]), 0);
  assert.deepEqual(await filesHolding(home, "marmalade"), []);
});

for (const protocol of PROTOCOLS) {
  test(`no API key is written or printed, even a refused one (${protocol})`, async (t) => {
    const { model, run, home } = await setUp(t, { protocol });
    const wrongKey = "sk-wrong-7d1e5a90c3b2f648";
    const verbose = { RUST_LOG: "trace" };
    model.add(call("tool_search", { query: "anything" }), say("Hello."), rejected("key"));
    const accepted = await run("Say hello", [], verbose);
    const refused = await run("Say it again", [], { ...verbose, REINS_API_KEY: wrongKey });
    assertExit(accepted, 0);
    assertExit(refused, 1);

    assert.notDeepEqual(await filesHolding(home, "Say hello"), [], "the search is blind");
    assert.notDeepEqual(await readdir(join(home, "logs")), []);
    const printed = [accepted, refused].map(({ stdout, stderr }) => stdout + stderr).join("");
    for (const key of [model.key, wrongKey]) {
      assert.deepEqual(await filesHolding(home, key), []);
      assert.ok(!printed.includes(key), printed);
    }
  });
}
