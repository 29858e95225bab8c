import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const pinned = JSON.parse(readFileSync(new URL("../package.json", import.meta.url))).dependencies;

export const versionOf = (name) => pinned[name];

export const fileOf = (name, path) =>
  fileURLToPath(new URL(`../node_modules/${name}/${path}`, import.meta.url));

export function programOf(name, program) {
  const { bin } = JSON.parse(readFileSync(fileOf(name, "package.json")));
  return fileOf(name, bin[program]);
}
