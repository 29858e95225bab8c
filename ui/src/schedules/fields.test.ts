import { expect, test } from "vitest";
import type { ScheduleSetup } from "../protocol";
import { fieldsOf, newFields, setupOf, usualName, valuesOf } from "./fields";

const PARAMETERS = [
  { name: "guest", default: null, secret: false },
  { name: "room", default: "Blue", secret: false },
  { name: "note", default: "None", secret: false },
  { name: "pin", default: null, secret: true },
];

test("a new schedule takes the routine's name, and leaves the rest to the core", () => {
  expect(setupOf(newFields("Pay"), [])).toEqual({
    name: "Pay",
    task: { type: "routine", name: "Pay", values: [] },
    trigger: { type: "times", cron: "0 9 * * *", zone: null, catchesUp: true },
    profile: null,
    workspace: null,
    allowedHosts: [],
  });
});

test.each<Pick<ScheduleSetup, "task" | "trigger">>([
  {
    task: {
      type: "request",
      text: "Read the news",
      allow: ["control@a.example", "control@b.example", "navigation@c.example", "edit"],
      allowsConsequences: true,
      maxSpend: 0.25,
    },
    trigger: { type: "times", cron: "7 3 * 2 *", zone: "Asia/Tokyo", catchesUp: false },
  },
  {
    task: { type: "routine", name: "Pay", values: [] },
    trigger: { type: "folder", path: "/in", maxRows: 7 },
  },
])("editing a $task.type keeps all of it", (parts) => {
  const setup = { name: "N", profile: "work", workspace: "/w", allowedHosts: ["nas"], ...parts };
  expect(setupOf(fieldsOf(setup), [])).toEqual(setup);
});

test.each([
  ["", ""],
  [" Read the news\nThen sum it up", "Read the news"],
  ["Read the headlines of the day and summarise them", "Read the headlines of the day and"],
  ["読".repeat(50), "読".repeat(40)],
])("the request %j is called %j", (text, name) => {
  expect(usualName({ ...newFields(null), text })).toBe(name);
});

test("sites are split at commas and spaces, and a request never watches a folder", () => {
  const typed = { actSites: " a.example,b.example  a.example,", trigger: "folder" } as const;
  expect(setupOf({ ...newFields(null), ...typed }, [])).toMatchObject({
    task: { allow: ["control@a.example", "control@b.example"], allowsConsequences: false },
    trigger: { type: "times" },
  });
});

test("set times use the defaults, and a file's rows only what is filled in", () => {
  const typed = new Map(Object.entries({ guest: "Ann", note: "", pin: "1", gone: "x" }));
  const guest = { name: "guest", value: "Ann" };
  expect(valuesOf(PARAMETERS, typed, false)).toEqual([
    guest,
    { name: "room", value: "Blue" },
    { name: "note", value: "" },
  ]);
  expect(valuesOf(PARAMETERS, typed, true)).toEqual([guest]);
});

test("a number that cannot be sent is refused in words", () => {
  expect(() => setupOf({ ...newFields(null), maxSpend: null }, [])).toThrow("spending limit");
  for (const maxRows of [null, 0, 1.5, 1e10])
    expect(() => setupOf({ ...newFields("Pay"), trigger: "folder", maxRows }, [])).toThrow("rows");
});
