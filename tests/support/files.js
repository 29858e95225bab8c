import { execFileSync } from "node:child_process";
import * as fs from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { assertExit, setUp } from "./cli.js";
import { call, newConversation, say } from "./model/index.js";

const FIXTURES = join(import.meta.dirname, "../fixtures/documents");
const PYTHON = join(import.meta.dirname, "../../.tools/python/bin/python");

/** A workspace with these files, and a way to call tools on it through `reins run`. */
export async function withFiles(t, files = {}) {
  const context = await setUp(t);
  const path = (name) => join(context.workspace, name);
  for (const [name, content] of Object.entries(files)) {
    await fs.mkdir(dirname(path(name)), { recursive: true });
    await fs.writeFile(path(name), content);
  }

  /** Makes each call in a reply of its own, and gives their actions. */
  async function use(list, flags) {
    context.model.add(newConversation, ...list.map((one) => call(...one)), say("Done."));
    const result = await context.run("Work on the files", flags);
    assertExit(result, 0);
    return Object.assign(result.actions, { sessionId: result.sessionId });
  }
  return { ...context, path, use, bytes: (name) => fs.readFile(path(name)) };
}

export const fixture = (name) => fs.readFile(join(FIXTURES, name));

export async function fixtures(...names) {
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await fixture(name)])),
  );
}

/** What a script prints as JSON. It has openpyxl and zipfile, and its file as `path`. */
export function python(script, path) {
  const start = "import datetime, json, sys, zipfile, openpyxl\npath = sys.argv[1]\n";
  const show = "def show(value): print(json.dumps(value, default=lambda own: f'date {own}'))\n";
  const output = execFileSync(PYTHON, ["-c", start + show + script, path], { encoding: "utf8" });
  return output === "" ? undefined : JSON.parse(output);
}

/** A sheet's rows as openpyxl finds them. */
export function valuesOf(path, sheet = 0, options = "") {
  return python(
    `show(list(openpyxl.load_workbook(path, ${options}).worksheets[${sheet}].values))`,
    path,
  );
}

/** Every entry under a folder, with a file's content and time. */
export async function treeOf(folder) {
  const tree = {};
  for (const entry of await fs.readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    tree[relative(folder, path)] = entry.isFile()
      ? [await fs.readFile(path, "latin1"), Math.round((await fs.stat(path)).mtimeMs)]
      : null;
  }
  return tree;
}
