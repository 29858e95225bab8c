// Scores and times local_read on the documents of documents/make.py:
// node tests/bench/documents.js [--corpus DIR]... [--only SUBSTRING] [--verbose] [--peer] [--timing]
// --peer scores markitdown in place of Reins, and --timing prints times in place of scores.
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { peerReads, readWithReins, startPeer, timeColdPeer } from "./documents/readers.js";
import { score } from "./documents/score.js";
import { median } from "./timing.js";

const { values: options } = parseArgs({
  options: {
    corpus: { type: "string", multiple: true, default: [".tools/corpus/tuning"] },
    only: { type: "string", default: "" },
    verbose: { type: "boolean" },
    peer: { type: "boolean" },
    timing: { type: "boolean" },
  },
});

const MEASURES = {
  words: "Words",
  cells: "Cells",
  order: "In order",
  asides: "Notes and margins",
  fields: "Fields",
};
const WORDS_TARGET = 0.98;
const ROUNDS = 3;
const FIRST_PAGE_ROUNDS = 9;
// A document that takes this long is timed only once.
const SLOW_MS = 5000;

const nameOf = (file) => join(basename(dirname(file)), basename(file));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function printHeader(...cells) {
  console.log();
  printRow(...cells);
  printRow(...cells.map(() => "---"));
}

async function documentsIn(folders) {
  const files = [];
  for (const folder of folders) {
    const names = (await readdir(folder)).filter((name) => /\.(pdf|\w{3}x|od\w)$/.test(name));
    files.push(...names.sort().map((name) => resolve(folder, name)));
  }
  return files.filter((file) => nameOf(file).includes(options.only));
}

function share(results, measure) {
  const total = sum(results.map(({ scores }) => scores[measure].total));
  const found = total - sum(results.map(({ scores }) => scores[measure].missed.length));
  return total
    ? `${(Math.floor((found / total) * 1000) / 10).toFixed(1)}% (${found}/${total})`
    : "";
}

function printShortfall(result) {
  const measures = Object.entries(result.scores).filter(([, { missed }]) => missed.length > 0);
  const short = measures.filter(
    ([name, { total, missed }]) => name !== "words" || 1 - missed.length / total < WORDS_TARGET,
  );
  const shown = options.verbose ? measures : short;
  if (shown.length > 0 || result.error) {
    const parts = shown.map(([name]) => `${name} ${share([result], name)}`);
    console.log(`- ${nameOf(result.file)}: ${[result.error, ...parts].filter(Boolean).join(", ")}`);
  }
  for (const [name, { missed }] of options.verbose ? measures : []) {
    const lines = name === "words" ? [missed.slice(0, 200).join(" ")] : missed.slice(0, 20);
    for (const line of lines) console.log(`  - ${name}: ${line}`);
  }
  return short.length > 0 || Boolean(result.error);
}

async function printScores(files, read) {
  const results = [];
  for (const file of files) {
    const truth = JSON.parse(await readFile(`${file}.json`, "utf8"));
    if (truth.password) continue;
    const { text, error } = await read(file);
    results.push({
      file,
      error,
      kind: `${extname(file).slice(1)}: ${truth.maker}`,
      scores: score(truth, text),
    });
  }
  const printGroup = (name, group) =>
    printRow(name, group.length, ...Object.keys(MEASURES).map((measure) => share(group, measure)));
  printHeader("Format and maker", "Documents", ...Object.values(MEASURES));
  for (const kind of new Set(results.map(({ kind }) => kind).sort())) {
    printGroup(
      kind,
      results.filter((result) => result.kind === kind),
    );
  }
  printGroup("**All**", results);
  console.log();
  console.log(
    `\n${results.filter(printShortfall).length} of ${results.length} documents fall short.`,
  );
}

async function timeBoth(file, peer) {
  const rounds = [];
  while (rounds.length < ROUNDS && !(rounds[0]?.theirs > SLOW_MS)) {
    const [ours, theirs] = [await readWithReins(file), await peer.read(file)];
    const error = ours.error ?? theirs.error;
    if (error) return { error };
    rounds.push({ ...ours, theirs: theirs.ms });
  }
  const keys = ["calls", "ms", "turnsMs", "theirs"];
  return Object.fromEntries(keys.map((key) => [key, median(rounds.map((round) => round[key]))]));
}

async function printTimes(files, peer) {
  const ratios = [];
  printHeader(
    "Document",
    "Calls",
    "Reins, ms",
    "With its turns, ms",
    "markitdown, warm, ms",
    "Ratio",
  );
  for (const file of files) {
    const { error, calls, ms, turnsMs, theirs } = await timeBoth(file, peer);
    if (error) {
      printRow(nameOf(file), error, "", "", "", "");
      continue;
    }
    ratios.push(ms / theirs);
    printRow(
      nameOf(file),
      calls,
      ...[ms, turnsMs, theirs].map((time) => time.toFixed(1)),
      (ms / theirs).toFixed(2),
    );
  }
  if (ratios.length === 0) return;
  console.log(
    `\nAt most half of markitdown's time: ${ratios.filter((ratio) => ratio <= 0.5).length} of ${files.length}. ` +
      `Median ratio ${median(ratios).toFixed(2)}, worst ${Math.max(...ratios).toFixed(2)}. ` +
      `Its command line, cold, takes ${(await timeColdPeer(files[0])).toFixed(0)} ms for ${nameOf(files[0])}.`,
  );
}

async function printFirstPages(folder) {
  const times = { 10: [], 1000: [] };
  for (let round = 0; round < FIRST_PAGE_ROUNDS; round++) {
    for (const [pages, list] of Object.entries(times)) {
      const { ms, error } = await readWithReins(join(folder, `long-${pages}.pdf`), {
        once: true,
        page: 1,
      });
      if (error) throw new Error(error);
      list.push(ms);
    }
  }
  const [short, long] = [median(times[10]), median(times[1000])];
  console.log(
    `\nThe first page: ${short.toFixed(1)} ms of 10 pages, ${long.toFixed(1)} ms of 1,000, a ratio of ${(long / short).toFixed(2)}.`,
  );
}

const peer = options.peer || options.timing ? startPeer() : undefined;
try {
  if (options.timing) {
    const sizes = options.corpus.map((folder) => join(folder, "sizes")).filter(existsSync);
    await printTimes((await documentsIn([...options.corpus, ...sizes])).filter(peerReads), peer);
    for (const folder of sizes) await printFirstPages(folder);
  } else {
    const files = await documentsIn(options.corpus);
    await printScores(peer ? files.filter(peerReads) : files, peer?.read ?? readWithReins);
  }
} finally {
  peer?.close();
}
