import { attach } from "./attach.js";
import { FIELDS } from "./pages.js";

function refIn(driver, texts, role, name) {
  const line = texts
    .flatMap((text) => text.split("\n"))
    .find((line) => line.includes(`${role} "${name}`) && driver.refPattern.test(line));
  if (!line) throw new Error(`No ref for ${role} "${name}" in:\n${texts[0]}`);
  return driver.refPattern.exec(line)[1];
}

async function start(contestant, pages) {
  const { url, heading } = pages.small();
  await contestant.disconnect();
  await contestant.measure("start", heading, async () => {
    await contestant.connect();
    return contestant.session.navigate(url);
  });
  const tools = await contestant.session.listTools?.();
  contestant.record("tools.kb", tools && Buffer.byteLength(JSON.stringify(tools)) / 1024);
}

async function smallPage(contestant, pages) {
  const { driver, session } = contestant;
  const { url, heading } = pages.small();
  const seen = [await contestant.measure("navigate", heading, () => session.navigate(url))];

  // Several of each, because the first input after a load also waits for the first paint.
  for (const n of [1, 2, 3]) {
    const add = refIn(driver, seen, "button", "Add");
    seen.unshift(await contestant.measure("click", `Added ${n}`, () => session.click(add)));
  }
  for (const text of ["buy more glue", "order thread", "sharpen the awl"]) {
    const note = refIn(driver, seen, "textbox", "Note");
    const expected = `Noted ${text.toUpperCase()}`;
    seen.unshift(await contestant.measure("type", expected, () => session.type(note, text)));
  }
}

async function form(contestant, pages) {
  const { driver, session } = contestant;
  const values = FIELDS.map((_, index) => `value${index}`);
  await session.navigate(pages.form);
  await contestant.measure("form", `Saved ${values.join(" ").toUpperCase()}`, async () => {
    const read = [await session.read()];
    const fields = FIELDS.map((name, index) => ({
      name,
      ref: refIn(driver, read, "textbox", name),
      value: values[index],
    }));
    return session.fill(fields, refIn(driver, read, "button", "Send"));
  });
}

/** Every driver has seen the page once, on opening it, so the timed read is warm for all. */
async function readLargePage(contestant, pages, { metric, url, expected }) {
  const { session } = contestant;
  await Promise.all([pages.nextLoad(), session.navigate(url)]);
  await contestant.measure(metric, expected, () => session.read());
  contestant.measureMemory(`${metric}.pss`);
  await session.navigate(pages.small().url);
}

const table = (rows) => ({
  name: `${rows}-row table`,
  warmUps: 1,
  maxRounds: 5,
  suits: (driver) => driver.readsTables,
  turn: (contestant, pages) =>
    readLargePage(contestant, pages, {
      metric: `table${rows}`,
      url: pages.table(rows),
      expected: "Customer 1",
    }),
});

/** In order: memory on small pages must be taken before any large page is opened. */
export const STAGES = [
  { name: "start", warmUps: 1, maxRounds: 5, turn: start },
  {
    name: "small pages",
    warmUps: 2,
    async turn(contestant, pages) {
      await smallPage(contestant, pages);
      await form(contestant, pages);
      contestant.measureMemory("small.pss");
    },
  },
  {
    name: "Vec",
    warmUps: 1,
    maxRounds: 5,
    suits: (driver) => !driver.isFloor,
    turn: (contestant, pages) =>
      readLargePage(contestant, pages, { metric: "vec", url: pages.vec, expected: "Struct" }),
  },
  table(5_000),
  table(50_000),
  attach,
];
