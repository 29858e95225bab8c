import { expect, test } from "vitest";
import type { McpState } from "../protocol";
import { outcomeOfAdding } from "./added";

test.each<[McpState, string, string]>([
  ["connecting", "info", "Saved notes."],
  ["ready", "success", "Added notes."],
  ["failed", "warning", "Saved notes, but it could not start."],
])("a new server that is %s is told of as %s", (state, level, text) => {
  expect(outcomeOfAdding(["notes"], [{ name: "notes", state }])).toEqual({ level, text });
});
