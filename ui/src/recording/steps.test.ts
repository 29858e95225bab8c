import { expect, test } from "vitest";
import type { ActionView } from "../protocol";
import { recordedStateOf, type RecordedState } from "./steps";

const step = { isRecorded: true, status: "done", isUndone: false } as ActionView;

test.each<[Partial<ActionView>, RecordedState | null]>([
  [{}, "recorded"],
  [{ status: "failed" }, "unrepeatable"],
  [{ status: "failed", isUndone: true }, "removed"],
  [{ isRecorded: false, isUndone: true }, null],
])("a row with %j is %s", (facts, state) => {
  expect(recordedStateOf({ ...step, ...facts })).toBe(state);
});
