import { expect, test } from "vitest";
import type {
  ActionStatus,
  Item,
  Lesson,
  RoutineRunView,
  RoutineState,
  SessionView,
} from "../protocol";
import { coachingOf, recordingStageOf, stageOf, type Stage } from "./stages";

const ended = (state: RoutineState) => ({ result: { state } }) as RoutineRunView;

test.each<[Lesson, Partial<SessionView>, Stage]>([
  ["approval", { status: "waiting" }, "asking"],
  ["approval", {}, "declined"],
  ["approval", { routine: ended("done") }, "passed"],
  ["approval", { routine: ended("partial"), takenBack: true }, "failed"],
  ["takeBack", { routine: ended("partial"), takenBack: true }, "passed"],
  ["takeBack", { routine: ended("done") }, "missed"],
  ["takeBack", { status: "failed" }, "failed"],
])("the %s lesson with %j is %s", (lesson, facts, stage) => {
  const session = { status: "idle", routine: null, takenBack: false, ...facts } as SessionView;
  expect(stageOf(lesson, session, false)).toBe(stage);
  expect(stageOf(lesson, session, true)).toBe("held");
});

test.each<[Partial<SessionView>, ActionStatus[], Stage]>([
  [{ status: "running" }, [], "recording"],
  [{ hasRecording: false }, [], "failed"],
  [{}, [], "recorded"],
  [{}, ["denied"], "recorded"],
  [{}, ["denied", "done"], "passed"],
  [{}, ["failed"], "failed"],
])("the recording lesson with %j and the runs %j is %s", (facts, runs, stage) => {
  const session = { status: "idle", hasRecording: true, ...facts } as SessionView;
  const items = runs.map((status) => ({ type: "action", tool: "routine.run", status }) as Item);
  expect(recordingStageOf(session, items, false, false)).toBe(stage);
});

test("where the take-back key does not work, the tour teaches the button", () => {
  expect(coachingOf("takeBack", "running", null)[1]).toBe(
    "Press “Take back” at the top of this window.",
  );
});
