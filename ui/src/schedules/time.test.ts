import { expect, test } from "vitest";
import { stretchInWords } from "./time";

const at = (year: number, day: number, hour: number): number =>
  new Date(year, 0, day, hour, 5).getTime();

test.each([
  [at(2027, 4, 0), at(2027, 4, 0), "Mon, Jan 4, 00:05"],
  [at(2027, 4, 9), at(2027, 4, 17), "Mon, Jan 4, 09:05 to 17:05"],
  [at(2026, 4, 9), at(2027, 4, 9), "Sun, Jan 4, 2026, 09:05 to Mon, Jan 4, 09:05"],
])("%d to %d is %s", (start, end, words) => {
  expect(stretchInWords(start, end, at(2027, 20, 0))).toBe(words);
});
