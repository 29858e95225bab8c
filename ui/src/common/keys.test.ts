import { expect, test, vi } from "vitest";
import type { Shortcut } from "./keys";

async function isPressedOn(userAgent: string, shortcut: Shortcut, press: Partial<KeyboardEvent>) {
  vi.resetModules();
  vi.stubGlobal("navigator", { userAgent });
  const { isShortcut } = await import("./keys");
  return isShortcut({ ctrlKey: false, metaKey: false, ...press } as KeyboardEvent, shortcut);
}

test.each([
  ["g", "KeyU", true],
  ["п", "KeyG", true],
  ["i", "KeyG", false],
  ["г", "KeyU", false],
])("Ctrl with %s on %s: by its letter, or its place in another alphabet", async (key, code, is) => {
  expect(await isPressedOn("Linux", "subagents", { ctrlKey: true, key, code })).toBe(is);
});

test("on a Mac, Ctrl+G works too, and the other Ctrl keys stay the text box's", async () => {
  expect(await isPressedOn("Macintosh", "subagents", { ctrlKey: true, key: "g" })).toBe(true);
  expect(await isPressedOn("Macintosh", "subagents", { metaKey: true, key: "g" })).toBe(true);
  expect(await isPressedOn("Macintosh", "newSession", { ctrlKey: true, key: "n" })).toBe(false);
});
