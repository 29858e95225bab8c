import { expect, test, vi } from "vitest";

async function keysOn(userAgent) {
  vi.resetModules();
  vi.stubGlobal("navigator", { userAgent });
  return import("./keys");
}

test("a shortcut goes by its letter, or by its place where the layout has no such letter", async () => {
  const { isShortcut } = await keysOn("Linux");
  const pressed = (key, code) => isShortcut({ ctrlKey: true, key, code }, "subagents");
  expect([pressed("g", "KeyU"), pressed("п", "KeyG")]).toEqual([true, true]);
  expect([pressed("i", "KeyG"), pressed("г", "KeyU")]).toEqual([false, false]);
});

test("on a Mac, Ctrl+G works too, and the other Ctrl keys stay the text box's", async () => {
  const { isShortcut } = await keysOn("Macintosh");
  expect(isShortcut({ ctrlKey: true, key: "g" }, "subagents")).toBe(true);
  expect(isShortcut({ metaKey: true, key: "g" }, "subagents")).toBe(true);
  expect(isShortcut({ ctrlKey: true, key: "n" }, "newSession")).toBeFalsy();
});
