import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { chmod, mkdir, readdir, symlink, utimes, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { assertExit, assertIncludes } from "../support/cli.js";
import { treeOf, withFiles } from "../support/files.js";
import { call } from "../support/model/index.js";

const move = (from, to, more) => ["local_move", { from, to, more }];
const copy = (from, to) => ["local_copy", { from, to }];
const trash = (path) => ["local_trash", { path }];
const FILES = {
  "a.pdf": "a",
  "b é.txt": "b",
  "c.jpg": "c",
  "old/d.txt": "d",
  "old/deep/e.txt": "e",
};

async function withFolder(t, files = FILES) {
  const context = await withFiles(t, files);
  const tree = () => treeOf(context.workspace);
  const undo = ({ sessionId }, ...flags) =>
    context.reins(["sessions", "undo", sessionId, ...flags]);
  const names = async () =>
    Object.entries(await tree())
      .flatMap(([name, file]) => (file ? [name] : []))
      .sort();
  return { ...context, tree, undo, names };
}

test("a folder is tidied by month in one call, which one undo takes back", async (t) => {
  const { use, path, tree, undo, names } = await withFolder(t);
  await utimes(path("a.pdf"), 0, new Date(2025, 0, 31, 23, 30));
  const before = await tree();
  const actions = await use([
    ["local_list", {}],
    move(["a.pdf", "b é.txt"], "2025/01", [
      { from: "c.jpg", to: "2025/02/" },
      { from: ["old"], to: "2024" },
    ]),
  ]);
  assertIncludes(actions[0].result, "a.pdf (1 bytes, 2025-01-31 23:30)");
  assert.equal(actions[1].title, "Moved 3 files and 1 folder");
  assert.deepEqual(await names(), [
    "2024/d.txt",
    "2024/deep/e.txt",
    "2025/01/a.pdf",
    "2025/01/b é.txt",
    "2025/02/c.jpg",
  ]);
  assertExit(await undo(actions, "--last"), 0);
  assert.deepEqual(await tree(), before);
});

test("copies, the trash and a write over a moved file are undone together", async (t) => {
  const { use, tree, undo, names, path } = await withFolder(t);
  await mkdir(path("old/empty"));
  const before = await tree();
  const actions = await use([
    copy(["old", "a.pdf"], "backup"),
    trash(["old", "c.jpg"]),
    ["local_search", { query: "d.txt" }],
    move("b é.txt", "b.txt"),
    ["local_write", { path: "b é.txt", content: "new" }],
  ]);
  assert.equal(actions[1].title, "Moved 1 file and 1 folder to the trash");
  assert.equal(actions[2].result.split("\n")[0], "backup/old/d.txt (its name)");
  const now = await tree();
  assert.deepEqual([now["backup/a.pdf"], now["backup/old/empty"]], [before["a.pdf"], null]);
  assert.equal(
    (await names()).filter((name) => /^\.reins\/trash\/.+\/(old\/d.txt|c.jpg)$/.test(name)).length,
    2,
  );
  assertExit(await undo(actions), 0);
  assert.deepEqual(await tree(), before);
});

test("undoing overwrites nothing that came since, and finishes once that is out of the way", async (t) => {
  const { use, path, undo, bytes, names } = await withFolder(t);
  const actions = await use([copy("c.jpg", "copy.jpg"), move(["a.pdf", "b é.txt"], "new")]);
  await writeFile(path("a.pdf"), "the user's");
  await writeFile(path("copy.jpg"), "retouched");
  const first = await undo(actions, "--json");
  assertExit(first, 1);
  const { restored, changedSince, failures } = JSON.parse(first.stdout);
  assert.deepEqual([restored, changedSince], [["b é.txt"], ["copy.jpg"]]);
  assert.match(failures[0], /another file has that name now, so it is still new\/a.pdf/);

  await use([move("a.pdf", "mine.pdf")]);
  assertExit(await undo(actions, "--overwrite"), 0);
  assert.deepEqual(
    [String(await bytes("a.pdf")), String(await bytes("mine.pdf"))],
    ["a", "the user's"],
  );
  assert.equal(
    String(await bytes((await names()).find((name) => name.endsWith("/copy.jpg")))),
    "retouched",
  );
});

test("a call with one bad path does nothing, and says which", async (t) => {
  const { use, path, tree } = await withFolder(t, {
    ...FILES,
    "x/a.pdf": "another",
    "project/.env": "KEY=1",
    "notes.txt": "-----BEGIN RSA PRIVATE KEY-----",
  });
  await symlink("a.pdf", path("link"));
  await symlink("..", path("out"));
  const before = await tree();
  const cases = [
    [move(["c.jpg", "a.pdf"], "x"), /x\/a.pdf exists already/],
    [copy("c.jpg", "a.pdf"), /a.pdf exists already/],
    [move(["a.pdf", "x/a.pdf"], "new"), /Two files would become new\/a.pdf/],
    [move(["c.jpg", "none"], "new"), /There is no none/],
    [trash(["c.jpg", "./c.jpg"]), /named twice|Two files/],
    [trash(["old", "old/d.txt"]), /is inside/],
    [copy("old", "old/deep/again"), /is inside old/],
    [move("c.jpg", "a.pdf/c.jpg"), /a.pdf is a file/],
    [move("c.jpg", "../c.jpg"), /outside the workspace/],
    [move("c.jpg", "out/c.jpg"), /outside the workspace/],
    [copy("../config.json", "here"), /outside the workspace/],
    [move("link", "other"), /is a link/],
    [trash("."), /the workspace itself/],
    [trash([]), /from 1 to 1000 paths/],
    [copy("project/.env", "env.txt"), /credential/],
    [move("c.jpg", "id_rsa"), /credential/],
    [copy("project", "again"), /credential/],
    [trash("project"), /credential/],
    [move("old", ".ssh"), /credential/],
    [copy("notes.txt", "key.txt"), /credential/],
    [move("c.jpg", ".reins/c.jpg"), /never writes in .reins/],
  ];
  for (let first = 0; first < cases.length; first += 7) {
    const some = cases.slice(first, first + 7);
    const actions = await use(some.map(([one]) => one));
    some.forEach(([, cause], index) => assert.match(actions[index].result, cause));
  }
  assert.deepEqual(await tree(), before);
});

test("a file that tools execute asks, at either end and inside a folder", async (t) => {
  const { use, path, tree } = await withFolder(t, {
    ...FILES,
    "app/Makefile": "all:",
    tool: "x",
    script: "#!/bin/sh",
  });
  await chmod(path("tool"), 0o755);
  const before = await tree();
  const calls = [
    move("c.jpg", "run.sh"),
    move("old", "bin"),
    copy("old", ".vscode"),
    move("app", "moved"),
    trash("app/Makefile"),
    move("tool", "t"),
    copy("script", "s"),
  ];
  for (const action of await use(calls, ["--allow", "edit"])) {
    assert.equal(action.status, "denied", action.title);
    assertIncludes(action.rule, "a file that tools execute");
  }
  assert.deepEqual(await tree(), before);
});

test("after a kill among the steps, undo puts every file back", async (t) => {
  const names = Array.from({ length: 600 }, (_, number) => `${number}.txt`);
  const { model, start, path, tree, undo, sessions } = await withFolder(
    t,
    Object.fromEntries(names.map((name) => [`in/${name}`, name])),
  );
  await mkdir(path("out"));
  const before = await tree();
  model.add(
    call(
      ...copy(
        names.map((name) => `in/${name}`),
        "out",
      ),
    ),
  );
  const running = start("Copy them");
  let hasEnded = false;
  void running.finished.then(() => (hasEnded = true));
  while (!hasEnded && readdirSync(path("out")).length < 3) await nextTurn();
  running.kill("SIGKILL");
  await running.finished;
  assert.ok((await readdir(path("out"))).length >= 2);
  const [{ id }] = await sessions("list");
  assertExit(await undo({ sessionId: id }), 0);
  assert.deepEqual(await tree(), before);
});
