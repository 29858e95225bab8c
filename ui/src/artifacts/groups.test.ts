import { expect, test } from "vitest";
import type { Artifact, SessionSummary } from "../protocol";
import { groupBySession } from "./groups";

const session = (id: string): SessionSummary => ({
  id,
  parentId: null,
  title: `Title of ${id}`,
  status: "idle",
  updatedAt: 0,
});
const file = (sessionId: string | null, savedAt: number): Artifact => ({
  path: `downloads/${savedAt}`,
  name: `${savedAt}`,
  kind: "download",
  bytes: savedAt * 10,
  savedAt,
  sessionId,
  isImage: false,
});

test("the open session leads, and files without a listed session come last", () => {
  const files = [file(null, 9), file("gone", 8), file("old", 2), file("open", 1), file("new", 3)];
  const groups = groupBySession(files, ["old", "new", "open", "bare"].map(session), "open");
  expect(groups.map(({ title }) => title)).toEqual([
    "Title of open",
    "Title of new",
    "Title of old",
    "Deleted session",
    "Not from a session",
  ]);
});

test("a group has its files newest first, and their size", () => {
  const files = [file("a", 1), file("b", 2), file("a", 3)];
  expect(groupBySession(files, [], "open")).toMatchObject([
    { sessionId: "a", bytes: 40, artifacts: [{ savedAt: 3 }, { savedAt: 1 }] },
    { sessionId: "b", bytes: 20 },
  ]);
});
