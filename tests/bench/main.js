import { parseArgs } from "node:util";
import { Contestant } from "./contestant.js";
import { DRIVERS } from "./drivers/index.js";
import { startPages } from "./pages.js";
import { report } from "./report.js";
import { STAGES } from "./stages.js";

function readOptions() {
  const { values } = parseArgs({
    options: {
      only: { type: "string", default: Object.keys(DRIVERS).join(",") },
      rounds: { type: "string", default: "15" },
      list: { type: "boolean" },
    },
  });
  const names = [...new Set(values.only.split(","))];
  if (!names.every((name) => Object.hasOwn(DRIVERS, name))) {
    throw new Error(`--only takes some of: ${Object.keys(DRIVERS).join(",")}`);
  }
  if (!/^[1-9]\d*$/.test(values.rounds)) throw new Error("--rounds takes a positive number");
  return { names, rounds: Number(values.rounds), list: values.list };
}

async function runStage(stage, contestants, pages, rounds) {
  const entrants = contestants.filter(({ driver }) => !stage.suits || stage.suits(driver));
  const last = Math.min(rounds, stage.maxRounds ?? rounds);
  for (let round = 1 - stage.warmUps; round <= last && entrants.length > 0; round++) {
    console.error(`${stage.name}: ${round < 1 ? "warm-up" : `round ${round} of ${last}`}`);
    for (const contestant of entrants) {
      contestant.recording = round >= 1;
      await stage.turn(contestant, pages).catch((cause) => {
        throw new Error(`${contestant.driver.title} failed at "${stage.name}"`, { cause });
      });
    }
    // A turn can pay for the leftover work of the one before it, so the order varies.
    entrants.push(entrants.shift());
    if (round % 2 === 0) entrants.reverse();
  }
}

async function bench({ names, rounds }) {
  const pages = await startPages();
  const contestants = names.map((name) => new Contestant(name, DRIVERS[name]));
  const cleanUp = () =>
    Promise.allSettled([pages, ...contestants, ...STAGES].map((part) => part.close?.()));
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => cleanUp().then(() => process.exit(1)));
  }
  try {
    for (const contestant of contestants) await contestant.openBrowser();
    for (const stage of STAGES) await runStage(stage, contestants, pages, rounds);
    console.log(report(contestants));
  } finally {
    await cleanUp();
  }
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\nUsage: scripts/bench [--only a,b] [--rounds N]`);
  process.exit(2);
}
if (options.list) console.log(options.names.join("\n"));
else await bench(options);
