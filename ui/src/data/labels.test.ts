import { expect, test } from "vitest";
import { shortLabels } from "./labels";

const PREFIX = "Organic cold-pressed olive oil";

test("long labels keep the part in which they differ", () => {
  expect(
    shortLabels([`${PREFIX} 250 ml`, `${PREFIX} 1 litre`, "Stone-ground rye flour", "Salt"]),
  ).toEqual(["Organi…250 ml", "Organi…1 litre", "Stone-ground rye …", "Salt"]);
});

test("different labels never read alike", () => {
  const labels = [
    PREFIX,
    `${PREFIX} from the south of Crete A`,
    `${PREFIX} from the south of Crete B`,
  ];
  expect(new Set(shortLabels(labels)).size).toBe(3);
});
