import { expect, test } from "vitest";
import { countFiles, formatSize } from "./size";

test.each([
  [0, "0 B"],
  [999, "999 B"],
  [1000, "1 KB"],
  [1540, "1.5 KB"],
  [9990, "10 KB"],
  [48_400, "48 KB"],
  [999_600, "1 MB"],
  [2_500_000_000, "2.5 GB"],
  [3e15, "3000 TB"],
])("%d bytes is %s", (bytes, text) => {
  expect(formatSize(bytes)).toBe(text);
});

test("files are counted in words", () => {
  expect([0, 1, 2000].map(countFiles)).toEqual(["0 files", "1 file", "2,000 files"]);
});
