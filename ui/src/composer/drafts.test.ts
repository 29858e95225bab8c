import { expect, test, vi } from "vitest";
import { draftKey, Drafts } from "./drafts";

test("text typed while a message is on its way is kept", () => {
  const drafts = new Drafts(async () => {});
  drafts.set("a", "first and more");
  drafts.removeSent("a", "first", "a");
  expect(drafts.get("a")).toBe(" and more");
});

test("a first message leaves nothing behind for the next empty session", () => {
  const drafts = new Drafts(async () => {});
  const key = draftKey({ id: "a", title: "" });
  drafts.set(key, "first!");
  drafts.removeSent(key, "first", "a");
  expect(drafts.get(draftKey({ id: "b", title: "" }))).toBe("");
  expect(drafts.get(draftKey({ id: "a", title: "first" }))).toBe("!");
});

test("typing is saved together, and a sent message is removed at once", async () => {
  vi.useFakeTimers();
  const save = vi.fn(async () => {});
  const drafts = new Drafts(save);
  drafts.set("", "h");
  drafts.set("", "hi");
  await vi.runAllTimersAsync();
  drafts.removeSent("", "hi", "a");
  await vi.advanceTimersByTimeAsync(0);
  expect(save.mock.calls).toEqual([
    [{ sessionId: null, text: "hi", attachments: [] }],
    [{ sessionId: null, text: "", attachments: [] }],
  ]);
  vi.useRealTimers();
});

test("a stored draft does not replace what was typed while it loaded", () => {
  const drafts = new Drafts(async () => {});
  drafts.set("a", "new");
  drafts.restore([
    { sessionId: "a", text: "old", attachments: [] },
    { sessionId: null, text: "unstarted", attachments: [] },
  ]);
  expect([drafts.get("a"), drafts.get("")]).toEqual(["new", "unstarted"]);
});

test("a file is attached once, and one added while a message is on its way is kept", () => {
  const file = (name: string) => ({ path: `/${name}`, name, bytes: 1 });
  const drafts = new Drafts(async () => {});
  drafts.attach("", [file("a")]);
  drafts.attach("", [file("a"), file("b")]);
  expect(drafts.files("")).toEqual([file("a"), file("b")]);
  drafts.removeSent("", "", "started", ["/a"]);
  expect([drafts.files(""), drafts.files("started")]).toEqual([[], [file("b")]]);
});
