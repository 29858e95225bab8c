import { ERRANDS } from "../routines/errands.js";

/** The values and the judge of a tuning errand, with a fourth set of new values. */
export function errand(app, name, fourth) {
  const isIt = (own) => own.set === "tuning" && own.app === app && own.name === name;
  const { recorded, replayed, changes, halfWay, files } = ERRANDS.find(isIt);
  const last = Object.fromEntries(Object.keys(recorded).map((key, at) => [key, fourth[at]]));
  return { name, recorded, replayed: [...replayed, last], changes, halfWay, files };
}

/** The first row is recorded, and the others are replayed. */
export function valuesOf(columns, ...rows) {
  const named = (row) => Object.fromEntries(columns.map((column, at) => [column, row[at]]));
  const [recorded, ...replayed] = rows.map(named);
  return { recorded, replayed };
}
