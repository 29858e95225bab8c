// Reads which of a crate's modules name each other's items, from its `use` lines and paths.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

const USE = /^\s*(?:pub(?:\(\w+\))? )?use ([^;]+);/gm;

/** `a::{b, c::{d}}` as [["a", "b"], ["a", "c", "d"]]. */
function pathsOf(tree) {
  const paths = [];
  const prefixes = [[]];
  let path = [];
  for (const token of `${tree.replace(/ as \w+/g, "")},`.match(/\w+|[{},*]/g)) {
    if (token === "{") {
      prefixes.push([...prefixes.at(-1), ...path]);
    } else if (token === "," || token === "}") {
      if (path.length > 0) paths.push([...prefixes.at(-1), ...path].filter((it) => it !== "self"));
      if (token === "}") prefixes.pop();
    }
    path = /[{},]/.test(token) ? [] : [...path, token];
  }
  return paths;
}

/** By the module's path, such as "act::mouse". The root is "". */
function modulesOf(sources) {
  const modules = new Map();
  for (const [file, text] of Object.entries(sources)) {
    if (/(^|\/)tests(\/|\.rs$)/.test(file)) continue;
    const code = text
      .replace(/\n#\[cfg\((all\()?test.*\n(pub\S* )?mod \w+ \{[^]*/, "")
      .replace(/^\s*\/\/.*$/gm, "");
    const name = file.replace(/^(lib|main)\.rs$|(\/mod)?\.rs$/, "").replaceAll("/", "::");
    const uses = [...code.matchAll(USE)].flatMap(([, tree]) => pathsOf(tree));
    modules.set(name, { uses, body: code.replace(USE, "").replace(/^.*\bmod \w+;$/gm, "") });
  }
  return modules;
}

const child = (module, name) => (module ? `${module}::${name}` : name);
const parent = (module) => module.split("::").slice(0, -1).join("::");

/** The module that defines what `path` names in `module`, through any re-exports. */
function definer(modules, module, [first, ...rest]) {
  if (first === undefined || first === "*") return module;
  if (first === "crate") return definer(modules, "", rest);
  if (first === "super") return definer(modules, parent(module), rest);
  if (modules.has(child(module, first))) return definer(modules, child(module, first), rest);
  const { uses } = modules.get(module);
  const starred = uses.filter((path) => path.at(-1) === "*").map(([name]) => child(module, name));
  const definition = new RegExp(`\\b(struct|enum|fn|type|trait|const|static) ${first}\\b`);
  const own = [module, ...starred].find((name) => definition.test(modules.get(name)?.body ?? ""));
  const imported = uses.find((path) => path.at(-1) === first && path[0] !== first);
  return own ?? (imported && definer(modules, module, [...imported, ...rest]));
}

/** Edges between neighbours. A folder stands for all that is in it. */
function edgesOf(modules) {
  const edges = new Map();
  for (const [module, { uses, body }] of modules) {
    const words = new Set(body.match(/\w+/g));
    const inline = (body.match(/\b\w+(::\w+)+/g) ?? []).map((path) => path.split("::"));
    for (const path of [...uses.filter((path) => words.has(path.at(-1))), ...inline]) {
      const target = definer(modules, module, path);
      if (target === undefined || target === module) continue;
      const from = module.split("::");
      const to = target.split("::");
      const fork = from.findIndex((name, index) => name !== to[index]);
      // Below the root, a module and its own submodules are one piece.
      if (fork === -1 || fork === to.length) continue;
      const [a, b] = [from, to].map((names) => names.slice(0, fork + 1).join("::") || "crate");
      edges.set(a, new Map(edges.get(a)).set(b, path.at(-1)));
    }
  }
  return edges;
}

/** Each step of each cycle, as "a → b (the item that a names)". `sources` has the text of each file. */
export function cyclesIn(sources) {
  const edges = edgesOf(modulesOf(sources));
  const reaches = (from, to, seen = new Set()) =>
    from === to ||
    (!seen.has(from) &&
      seen.add(from) &&
      [...(edges.get(from)?.keys() ?? [])].some((next) => reaches(next, to, seen)));
  return [...edges].flatMap(([from, targets]) =>
    [...targets]
      .filter(([to]) => reaches(to, from))
      .map(([to, item]) => `${from} → ${to} (${item})`),
  );
}

export function sourcesIn(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".rs"));
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), "utf8")]));
}
