import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, extname, resolve, sep } from "node:path";
import { pictureResult, textResult } from "./results.js";

const PICTURES = { ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg" };

/** A tool whose arguments are all strings, and all required. */
export const plainTool = (name, description, names, run) => ({
  name,
  description,
  inputSchema: {
    type: "object",
    properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
    required: names,
  },
  run,
});

/** Resolves `path` against the first of `folders`, and refuses one that is in none of them. */
export function within(folders, path) {
  const file = resolve(folders[0], path);
  if (folders.some((folder) => file.startsWith(folder + sep))) return file;
  throw new Error(`${path} is outside the workspace`);
}

/** What a client brings: no driver can write plain text to a file, and each saves some results. */
export const fileTools = ({ workspace, env }) => [
  plainTool("read_file", "Reads a text file or a picture.", ["path"], async ({ path }) => {
    // A driver may keep a picture that was given no name under its user's home.
    const bytes = await readFile(within([workspace, env.HOME], path));
    const type = PICTURES[extname(path)];
    return type ? pictureResult(type, bytes.toString("base64")) : textResult(bytes.toString());
  }),
  plainTool("write_file", "Writes a workspace file.", ["path", "text"], async ({ path, text }) => {
    const file = within([workspace], path);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text);
    return textResult("Written.");
  }),
];
