import { expect, test } from "vitest";
import { draftKey, Drafts } from "./drafts";

test("text typed while a message is on its way is kept", () => {
  const drafts = new Drafts();
  drafts.set("a", "first and more");
  drafts.removeSent("a", "first", "a");
  expect(drafts.get("a")).toBe(" and more");
});

test("a first message leaves nothing behind for the next empty session", () => {
  const drafts = new Drafts();
  const key = draftKey({ id: "a", title: "" });
  drafts.set(key, "first!");
  drafts.removeSent(key, "first", "a");
  expect(drafts.get(draftKey({ id: "b", title: "" }))).toBe("");
  expect(drafts.get(draftKey({ id: "a", title: "first" }))).toBe("!");
});
