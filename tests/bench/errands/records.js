import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const folder = process.env.REINS_BENCH_CALLS ?? fileURLToPath(new URL("calls", import.meta.url));
const fileOf = (driver, errand) => resolve(folder, driver, `${errand}.json`);

export const hasRecord = (driver, errand) => existsSync(fileOf(driver, errand));

export const readRecord = async (driver, errand) =>
  JSON.parse(await readFile(fileOf(driver, errand), "utf8"));

/** Stores `{ turns, answer, played }`, with a placeholder for each of this attempt's `places`. */
export async function writeRecord(driver, errand, record, places) {
  let text = JSON.stringify(record);
  for (const [name, place] of Object.entries(places)) text = text.replaceAll(place, `{{${name}}}`);
  // The records are checked by Prettier like any other file of the repository.
  const { format, resolveConfig } = await import("prettier");
  const { printWidth } = await resolveConfig(fileURLToPath(import.meta.url));
  const file = fileOf(driver, errand);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, await format(text, { parser: "json", printWidth }));
}

export const withPlaces = (record, places) =>
  JSON.parse(JSON.stringify(record).replace(/{{(\w+)}}/g, (whole, name) => places[name] ?? whole));
