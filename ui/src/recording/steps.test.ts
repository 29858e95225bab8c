import { expect, test } from "vitest";
import type { ActionView } from "../protocol";
import { recordedStateOf, type RecordedState } from "./steps";

const step = { tool: "browser.click", status: "done", result: null, isUndone: false } as ActionView;

test.each<[Partial<ActionView>, RecordedState | null]>([
  [{}, "recorded"],
  [{ status: "failed" }, "unrepeatable"],
  [{ status: "failed", isUndone: true }, "removed"],
  [{ status: "running" }, null],
  [{ status: "failed", result: "No such button." }, null],
  [{ tool: "files.write", isUndone: true }, null],
])("a row with %j is %s", (facts, state) => {
  expect(recordedStateOf({ ...step, ...facts }, true)).toBe(state);
  expect(recordedStateOf({ ...step, ...facts }, false)).toBeNull();
});
