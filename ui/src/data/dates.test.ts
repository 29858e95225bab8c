import { expect, test } from "vitest";
import { dateTicks, timeOf } from "./dates";

test.each([
  [["2025-01-30", "2025-02-01"], "2025-01-30, 2025-01-31, 2025-02-01"],
  [["2025-01", "2025-03"], "2025-01, 2025-02, 2025-03"],
  [["2025-01-02", "2025-12-31"], "2025-03, 2025-05, 2025-07, 2025-09, 2025-11"],
  [["1965-06-01", "1971-01-01"], "1966, 1967, 1968, 1969, 1970, 1971"],
  [["2025-01-01 09:00:00+01", "2025-01-01 09:01:00+01"], "2025-01-01 09:00, 2025-01-01 09:01"],
])("the ticks from %j are round", (labels, ticks) => {
  expect([...dateTicks(labels.map(timeOf)).values()].join(", ")).toBe(ticks);
});

test.each(["May", "2025", "2025-26", "(none)"])("%s is no date", (label) => {
  expect(timeOf(label)).toBeNaN();
});
