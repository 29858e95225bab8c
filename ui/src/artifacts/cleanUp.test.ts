import { expect, test } from "vitest";
import type { Artifact } from "../protocol";
import { cleanUpChoices, dueForCleanUp } from "./cleanUp";

const DAY = 86_400_000;
const NOW = 100 * DAY;
const file = (sessionId: string | null, age: number): Artifact => ({
  path: "downloads/a",
  name: "a",
  kind: "download",
  bytes: 1,
  savedAt: NOW - age,
  sessionId,
  isImage: false,
});

test.each([
  [null, [null, 7, 30, 90]],
  [30, [null, 7, 30, 90]],
  [14, [null, 7, 14, 30, 90]],
  [365, [null, 7, 30, 90, 365]],
])("with %j configured, the choices are %j", (configured, choices) => {
  expect(cleanUpChoices(configured)).toEqual(choices);
});

test("only old files that a session saved are due", () => {
  const due = file("a", 7 * DAY);
  const files = [due, file("a", 7 * DAY - 1), file(null, 50 * DAY)];
  expect(dueForCleanUp(files, 7, NOW)).toEqual([due]);
});
