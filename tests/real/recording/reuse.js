import { ERRANDS } from "../routines/errands.js";

/** The values and the judge of an errand, with a fourth set of new values. */
export function errand(app, name, fourth, set = "tuning") {
  const isIt = (own) => own.set === set && own.app === app && own.name === name;
  const { recorded, replayed, changes, halfWay, files, seed } = ERRANDS.find(isIt);
  const last = Object.fromEntries(Object.keys(recorded).map((key, at) => [key, fourth[at]]));
  return { name, recorded, replayed: [...replayed, last], changes, halfWay, files, seed };
}

/** The first row is recorded, and the others are replayed. */
export function valuesOf(columns, ...rows) {
  const named = (row) => Object.fromEntries(columns.map((column, at) => [column, row[at]]));
  const [recorded, ...replayed] = rows.map(named);
  return { recorded, replayed };
}
