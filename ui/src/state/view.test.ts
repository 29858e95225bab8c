import { expect, test } from "vitest";
import type { ChartSummary, Item, SessionView, SubagentView } from "../protocol";
import { applyUpdate, chartsOf, emptyView, subagentsOf, type View, type ViewUpdate } from "./view";

const session: SessionView = {
  id: "a",
  title: "",
  status: "idle",
  mode: "edits",
  sessionAuto: false,
  sessionAutoConfirmed: false,
  browser: false,
  computer: false,
  canContinue: false,
  readOnly: false,
  hasEarlier: false,
  workspace: "/notes",
  attaching: null,
  question: null,
  takenBack: false,
  ownModel: null,
  usage: { inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: 0, knownCostUsd: 0 },
  delay: null,
  routine: null,
  recording: null,
  hasRecording: false,
};
const user = (text: string, queued = false): Item => ({
  type: "user",
  text,
  queued,
  attachments: [],
});

function after(...updates: ViewUpdate[]): View {
  const view = emptyView();
  for (const update of updates) applyUpdate(view, update);
  return view;
}

test("an item is appended at the end and replaced in place", () => {
  const view = after(
    { type: "item", index: 0, item: user("one", true) },
    { type: "item", index: 1, item: user("two") },
    { type: "item", index: 0, item: user("one") },
  );
  expect(view.items).toEqual([user("one"), user("two")]);
});

test("an item keeps its place when those before it are dropped", () => {
  const items = [user("one"), user("two"), user("three")];
  const view = after({ type: "opened", session, items }, { type: "dropped", count: 2 });
  expect([view.items, view.earlier]).toEqual([[user("three")], -2]);
});

test("text extends only an assistant item", () => {
  const view = after(
    {
      type: "opened",
      session,
      items: [user("hi"), { type: "assistant", text: "He", streaming: true }],
    },
    { type: "text", index: 1, text: "llo" },
    { type: "text", index: 0, text: "!" },
    { type: "text", index: 9, text: "!" },
  );
  expect(view.items).toEqual([user("hi"), { type: "assistant", text: "Hello", streaming: true }]);
});

test("a session's change keeps the chat, and opening another replaces it", () => {
  const view = after(
    { type: "opened", session, items: [user("hi")] },
    { type: "session", session: { ...session, status: "running" } },
  );
  expect(view).toMatchObject({ session: { status: "running" }, items: [user("hi")] });
  applyUpdate(view, { type: "opened", session: { ...session, id: "b" }, items: [] });
  expect(view).toMatchObject({ session: { id: "b" }, items: [] });
});

test("earlier items are counted until another session opens", () => {
  const view = after(
    { type: "opened", session, items: [user("c")] },
    { type: "item", index: 1, item: user("d") },
    { type: "opened", session, items: ["a", "b", "c", "d"].map((text) => user(text)) },
  );
  expect(view.earlier).toBe(2);
  applyUpdate(view, { type: "opened", session: { ...session, id: "b" }, items: [] });
  expect(view.earlier).toBe(0);
});

test("subagents that arrive early wait for their session", () => {
  const subagents = [{ id: "child" } as SubagentView];
  const view = after(
    { type: "opened", session, items: [] },
    { type: "subagents", sessionId: "b", subagents },
  );
  expect(subagentsOf(view)).toEqual([]);
  applyUpdate(view, { type: "opened", session: { ...session, id: "b" }, items: [] });
  expect(subagentsOf(view)).toEqual(subagents);
});

test("a session never shows another's charts", () => {
  const charts = [{ id: "c1" } as ChartSummary];
  const view = after(
    { type: "charts", sessionId: "a", charts },
    { type: "opened", session, items: [] },
  );
  expect(chartsOf(view)).toEqual(charts);
  applyUpdate(view, { type: "opened", session: { ...session, id: "b" }, items: [] });
  expect(chartsOf(view)).toEqual([]);
});
