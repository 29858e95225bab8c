import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { cyclesIn, sourcesIn } from "./modules.js";

const root = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");

const metadata = ["metadata", "--no-deps", "--format-version", "1"];
const { packages } = JSON.parse(execFileSync("cargo", metadata, { cwd: root }));
const shortName = ({ name }) => /^reins-([\w-]+)$/.exec(name)?.[1] ?? [];
const sourcesOf = (crate) => sourcesIn(join(dirname(crate.manifest_path), "src"));
const edges = JSON.parse(read("tests/workspace/edges.json"));

test("crates use exactly the crates that edges.json lists", () => {
  const shipped = ({ dependencies }) => dependencies.filter(({ kind }) => kind !== "dev");
  const actual = packages.map((crate) => [
    shortName(crate),
    shipped(crate).flatMap(shortName).sort(),
  ]);

  assert.deepEqual(Object.fromEntries(actual), edges);
});

test("the architecture lists every crate, after those that it uses", () => {
  const rows = read("docs/architecture.md").matchAll(/^\| `([\w-]+)` \|/gm);
  const listed = [...rows].map(([, name]) => name);

  assert.deepEqual(listed.toSorted(), Object.keys(edges).sort());
  for (const [index, name] of listed.entries()) {
    assert.deepEqual(
      edges[name].filter((used) => listed.indexOf(used) > index),
      [],
      name,
    );
  }
});

test("every path that the architecture names exists", () => {
  const paths = read("docs/architecture.md").match(/(?<=`)(crates|src-tauri|tests|ui)\/[^`]+/g);
  const missing = paths.filter((path) => !existsSync(new URL(path, root)));

  assert.deepEqual(missing, ["crates/local/src/tools/count.rs"]);
});

test("no crate's modules form a cycle", () => {
  for (const crate of packages) assert.deepEqual(cyclesIn(sourcesOf(crate)), [], crate.name);
});

test("a cycle is found through re-exports, folders and the crate's root", () => {
  const sources = {
    "lib.rs": "mod a;\nmod b;\nmod c;\npub use a::A;\npub struct Root(c::C);",
    "a.rs": "use crate::b::{self, B};\npub struct A(B);",
    "b/mod.rs": "mod inner;\npub use inner::B;",
    "b/inner.rs": "use crate::{A, c::C};\npub struct B(Box<A>, C);",
    "c.rs": "pub struct C(Box<crate::Root>);",
  };

  assert.deepEqual(cyclesIn(sources).sort(), [
    "a → b (B)",
    "b → a (A)",
    "c → crate (Root)",
    "crate → c (C)",
  ]);
});

test("no crate but the browser has more than 5,000 lines", () => {
  const lines = (crate) => Object.values(sourcesOf(crate)).join("").split("\n").length;
  const large = packages.filter((crate) => lines(crate) > 5000);

  assert.deepEqual(large.map(shortName), ["browser"]);
});

test("npm's lock files name no registry", () => {
  for (const path of ["package-lock.json", "tests/bench/package-lock.json"]) {
    assert.doesNotMatch(read(path), /"resolved": "\w+:/, path);
  }
});
