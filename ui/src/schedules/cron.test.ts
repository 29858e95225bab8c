import { expect, test } from "vitest";
import { cronOf, timingOf, USUAL_TIMING, type Timing } from "./cron";

test.each<[Partial<Timing>, string]>([
  [{ every: "minute" }, "* * * * *"],
  [{ every: "5 minutes" }, "*/5 * * * *"],
  [{ every: "30 minutes" }, "*/30 * * * *"],
  [{ every: "hour" }, "0 * * * *"],
  [{ every: "day", hour: 0, minute: 0 }, "0 0 * * *"],
  [{ every: "weekday", hour: 17, minute: 45 }, "45 17 * * 1-5"],
  [{ every: "week", weekday: 0 }, "0 9 * * 0"],
  [{ every: "month", day: 28 }, "0 9 28 * *"],
  [{ every: "month", day: "last", hour: 23, minute: 59 }, "59 23 L * *"],
])("%j is %s, and back", (choices, cron) => {
  expect(cronOf({ ...USUAL_TIMING, ...choices })).toBe(cron);
  expect(timingOf(cron)).toMatchObject(choices);
});

test.each([
  "*/7 * * * *",
  "15 * * * *",
  "0 9 31 * *",
  "0 9 1 1 *",
  "0 9 1 * 1",
  "0 9,17 * * *",
  "0 24 * * *",
  "0 9 * * MON",
  "0 0 9 * * *",
  "@daily",
  "",
])("“%s” has no words, so it stays as it is", (cron) => {
  expect(timingOf(cron).every).toBe("cron");
  expect(cronOf(timingOf(cron))).toBe(cron);
});

test("spacing makes no difference", () => {
  expect(timingOf(" 30  8 * * * ")).toMatchObject({ every: "day", hour: 8, minute: 30 });
});
