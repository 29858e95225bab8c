import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const root = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");

test("crates use exactly the crates that the architecture lists", () => {
  const rows = read("docs/architecture.md").matchAll(/^\| `reins-(\w+)` \|[^|]*\|([^|]*)\|$/gm);
  const documented = [...rows].map(([, name, uses]) => [name, (uses.match(/\w+/g) ?? []).sort()]);

  const metadata = ["metadata", "--no-deps", "--format-version", "1"];
  const { packages } = JSON.parse(execFileSync("cargo", metadata, { cwd: root }));
  const own = (crates) => crates.flatMap(({ name }) => /^reins-(\w+)$/.exec(name)?.[1] ?? []);
  const shipped = ({ dependencies }) => dependencies.filter(({ kind }) => kind !== "dev");
  const actual = packages.map((crate) => [own([crate])[0], own(shipped(crate)).sort()]);

  assert.deepEqual(Object.fromEntries(actual), Object.fromEntries(documented));
});

test("npm's lock files name no registry", () => {
  for (const path of ["package-lock.json", "tests/bench/package-lock.json"]) {
    assert.doesNotMatch(read(path), /"resolved": "\w+:/, path);
  }
});
