import { expect, test } from "vitest";
import { relativeTime } from "./relativeTime";

const now = new Date(2025, 5, 20, 12).getTime();

test.each([
  [now + 5000, "Just now"],
  [now - 5 * 60_000, "5 min ago"],
  [now - 3 * 3_600_000, "3 h ago"],
  [now - 2 * 86_400_000, "2 d ago"],
  [new Date(2025, 0, 5).getTime(), "Jan 5"],
  [new Date(2024, 0, 5).getTime(), "Jan 5, 2024"],
])("%d reads as %s", (then, text) => {
  expect(relativeTime(then, now)).toBe(text);
});
