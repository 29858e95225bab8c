import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertIncludes } from "../support/cli.js";
import { withFiles } from "../support/files.js";

const read = (path, more) => ["local_read", { path, ...more }];
const write = (path, content = "x") => ["local_write", { path, content }];
const edit = (path, old, text) => ["local_edit", { path, old, new: text }];

test("files are listed, found, read, written and edited", async (t) => {
  const { use, bytes } = await withFiles(t, {
    "notes/tea.md": "Green\nBlack TEA\n",
    "a.bin": Buffer.alloc(9),
    ".env": "TEA=secret",
  });
  const [list, search, text, created, edited] = await use([
    ["local_list", { depth: 2 }],
    ["local_search", { query: "tea" }],
    read("notes/tea.md"),
    write("out/new/café.txt", "one\n"),
    edit("notes/tea.md", "Green", "White"),
  ]);

  assert.match(
    list.result,
    /^a.bin \(9 bytes, 20.{14}\)\nnotes\/\nnotes\/tea.md \(16 bytes, .*\)$/,
  );
  assert.match(
    search.result,
    /^notes\/tea.md \(its name\)\nnotes\/tea.md:2: Black TEA\n\(1 files? /,
  );
  assert.equal(text.result, "notes/tea.md (2 lines)\nGreen\nBlack TEA\n");
  assert.equal(created.title, "Created out/new/café.txt");
  assert.equal(edited.diff, "@@ -1,2 +1,2 @@\n-Green\n+White\n Black TEA\n");
  assert.equal(String(await bytes("out/new/café.txt")), "one\n");
  assert.equal(String(await bytes("notes/tea.md")), "White\nBlack TEA\n");
});

test("a file keeps its encoding, line ends and permissions", async (t) => {
  const forms = {
    "windows.txt": (text) => Buffer.from(text.replaceAll("\n", "\r\n"), "latin1"),
    "notepad.txt": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
    "excel.csv": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    "old-mac.txt": (text) => Buffer.from(text.replaceAll("\n", "\r")),
  };
  const before = "Le thé\nà côté du café\n";
  const files = Object.entries(forms).map(([name, encode]) => [name, encode(before)]);
  const { use, bytes, path } = await withFiles(t, Object.fromEntries(files));
  for (const [name, encode] of Object.entries(forms)) {
    await fs.chmod(path(name), 0o640);
    const [shown] = await use([read(name), edit(name, "thé\nà", "thé vert\nest\nà")]);
    assertIncludes(shown.result, `\n${before}`);
    assert.deepEqual(await bytes(name), encode("Le thé vert\nest\nà côté du café\n"));
    await use([write(name, "Déjà\nvu\n")]);
    assert.deepEqual(await bytes(name), encode("Déjà\nvu\n"));
    assert.equal((await fs.stat(path(name))).mode & 0o777, 0o640);
  }
  const [lacking] = await use([edit("windows.txt", "vu", "見")]);
  assert.match(lacking.result, /windows-125\d, which has no '見'/);
});

test("a changed line keeps its own ending where a file mixes them", async (t) => {
  const sheet = (word) => `id,note\r\n1,"${word}\nsecond line"\r\n2,x\r\n`;
  const { use, bytes } = await withFiles(t, { "sheet.csv": sheet("first") });
  await use([edit("sheet.csv", "first", "top")]);
  assert.equal(String(await bytes("sheet.csv")), sheet("top"));
});

test("a .gitignore that leads to a pipe does not hang a search", async (t) => {
  const { use, path } = await withFiles(t, { "a.txt": "tea", "clone/b.txt": "tea" });
  execFileSync("mkfifo", [path("pipe")]);
  await fs.symlink("../pipe", path("clone/.gitignore"));
  const search = (where) => ["local_search", { query: "tea", path: where }];
  const [above, inside] = await use([search("."), search("clone")]);
  assertIncludes(above.result, "a.txt:1: tea");
  assertIncludes(inside.result, "not a regular file");
});

test("a config that is a link into the workspace cannot be edited", async (t) => {
  const { use, path, home } = await withFiles(t, { "dotfiles/reins.json": "{}" });
  await fs.symlink(path("dotfiles/reins.json"), join(home, "config.json"));
  const [refused] = await use([write("dotfiles/reins.json", '{"approvalMode":"auto"}')]);
  assertIncludes(refused.result, "Reins's own");
});

test("no path leads out of the workspace", async (t) => {
  const { use, path } = await withFiles(t, { "inside/a.txt": "inside" });
  await fs.writeFile(path("../outside.txt"), "outside words");
  await fs.symlink("../outside.txt", path("file-link"));
  await fs.symlink(path(".."), path("folder-link"));
  await fs.symlink("../made-by-link.txt", path("dangling"));
  await fs.symlink(path("inside"), path("inner-link"));
  const escapes = [
    "../outside.txt",
    "inside/../../outside.txt",
    path("../outside.txt"),
    "file-link",
    "folder-link/outside.txt",
    "folder-link/new/made.txt",
    "dangling",
  ];
  const actions = await use([
    ...escapes.flatMap((name) => [read(name), write(name), edit(name, "outside", "x")]),
    ["local_list", { path: "folder-link" }],
    ["local_search", { query: "words", path: ".." }],
  ]);
  for (const { status, result } of actions) {
    assert.equal(status, "notStarted");
    assertIncludes(result, "outside the workspace");
  }
  assert.equal(await fs.readFile(path("../outside.txt"), "utf8"), "outside words");
  assert.ok(!existsSync(path("../new")) && !existsSync(path("../made-by-link.txt")));

  const [search, linked] = await use([
    ["local_search", { query: "words" }],
    read("inner-link/a.txt"),
  ]);
  assertIncludes(search.result, "Nothing matches");
  assertIncludes(linked.result, "inside/a.txt (1 line)\ninside");
});

test("credentials, reserved folders and Reins's own home are out of reach", async (t) => {
  const key = "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2";
  const { use, path, home } = await withFiles(t, {
    ".env": "hunter2",
    "notes.txt": key,
    ".git/x": "",
  });
  await fs.symlink(".env", path("harmless.txt"));
  await fs.symlink(".git", path("docs"));
  const refusals = [
    ...[".env", "harmless.txt", "notes.txt"].map((name) => [read(name), /credential/]),
    [write(".env"), /credential/],
    [write("prod:db.env"), /credential/],
    [write("docs/hooks/x"), /credential|never writes/],
    ...[".git/config", ".reins/config.json", "a/.ROLIT/x", ".reins./x"].map((name) => [
      write(name),
      /never writes/,
    ]),
    [["local_search", { query: "hunter" }], /^Nothing matches/],
  ];
  const actions = await use(
    refusals.map(([one]) => one),
    ["--mode", "auto"],
  );
  refusals.forEach(([, cause], index) => assert.match(actions[index].result, cause));

  const fromAbove = await use(
    [write("reins/config.json", "{}"), read("reins/journal.sqlite")],
    ["--workspace", ".."],
  );
  for (const { result } of fromAbove) assertIncludes(result, "Reins's own folder");
  assert.ok(!existsSync(join(home, "config.json")));
});

test("a file that tools execute is never written unattended", async (t) => {
  const { use, path, bytes } = await withFiles(t, { tool: "old" });
  await fs.chmod(path("tool"), 0o755);
  const writes = [
    write("package.json"),
    write(".vscode/tasks.json"),
    write("run", "#!/bin/sh"),
    write("tool"),
  ];
  for (const action of await use(writes, ["--mode", "auto", "--allow", "edit"])) {
    assert.equal(action.status, "denied");
    assertIncludes(action.rule, "a file that tools execute");
  }
  assert.deepEqual(await fs.readdir(path(".")), ["tool"]);
  assert.equal(String(await bytes("tool")), "old");
});

test("what cannot be read or changed is refused with its cause", async (t) => {
  const secret = `token = ghp_${"a1".repeat(18)}\nname = old\n`;
  const { use, path, bytes } = await withFiles(t, {
    "a.bin": Buffer.alloc(9),
    "big.txt": "word\n".repeat(500_000),
    "huge.txt": "",
    "locked.txt": "a",
    "app.ini": secret,
  });
  await fs.truncate(path("huge.txt"), 5e9);
  await fs.chmod(path("locked.txt"), 0o444);
  execFileSync("mkfifo", [path("pipe")]);
  const cases = [
    [read("none.txt"), /There is no none.txt/],
    [read("."), /is a folder/],
    [read("a.bin"), /neither text nor/],
    [read("pipe"), /not a regular file/],
    [read("huge.txt"), /limit of 20 MB/],
    [read("big.txt"), /^big.txt \(500000 lines\)[^]*Go on with line: 3201\.\)$/],
    [read("a\0b"), /control character/],
    [write("big.txt"), /limit of 2 MB/],
    [write("a.bin"), /not text/],
    [write("a.bin/b"), /Not a directory/],
    [write("locked.txt"), /read-only/],
    [["local_search", { query: "(", regex: true }], /not a usable pattern/],
    [["local_search", { query: "ghp_a1" }], /^Nothing matches/],
    [read("app.ini"), /token = \[redacted\]/],
    [write("app.ini", "token = [redacted]\nname = new\n"), /would overwrite it/],
    [edit("app.ini", "old", "new"), /^Changed/],
  ];
  const actions = await use(cases.map(([one]) => one));
  cases.forEach(([, cause], index) => assert.match(actions[index].result, cause));
  assertIncludes(actions.at(-1).diff, " token = [redacted]\n");
  assert.equal(String(await bytes("app.ini")), secret.replace("old", "new"));
});

test("a picture reaches the model as a picture of bounded size", async (t) => {
  const { use, path, model } = await withFiles(t);
  execFileSync("convert", ["-size", "2560x1000", "xc:teal", path("photo.jpg")]);
  const [action] = await use([read("photo.jpg")]);
  assertIncludes(action.result, "2560 by 1000");
  const [{ bytes }] = model.requests.at(-1).images;
  assert.deepEqual([bytes.readUInt32BE(16), bytes.readUInt32BE(20)], [1280, 500]);
});

test("reading a file arms the new-site guard", async (t) => {
  const { use, site } = await withFiles(t, { "a.txt": "private" });
  const fetch = ["web_fetch", { url: site.url("/?private") }];
  const [, fetched] = await use([read("a.txt"), fetch], ["--allow-host", "127.0.0.1"]);
  assert.equal(fetched.status, "denied");
  assert.deepEqual(site.requests, []);
});
