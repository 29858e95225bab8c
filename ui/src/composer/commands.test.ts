import { expect, test } from "vitest";
import { parseInput, type Intent } from "./commands";
import { complete } from "./completions";

test.each<[string, Intent]>([
  ["hello\n", { type: "message", text: "hello" }],
  ["/etc/hosts is wrong", { type: "message", text: "/etc/hosts is wrong" }],
  ["/index.html is blank", { type: "message", text: "/index.html is blank" }],
  [" /new", { type: "message", text: "/new" }],
  ["/browser", { type: "open", overlay: "browser" }],
  ["/browser  ON ", { type: "browser", enabled: true }],
  ["/browser off", { type: "browser", enabled: false }],
  ["/computer", { type: "open", overlay: "browser" }],
  ["/computer on", { type: "computer", enabled: true }],
  ["/computer Off", { type: "computer", enabled: false }],
  ["/live", { type: "panel", tab: "live" }],
  ["/artifacts ", { type: "panel", tab: "artifacts" }],
  ["/new ", { type: "session", sessionId: null }],
  ["/resume", { type: "open", overlay: "picker" }],
  ["/resume Ab12", { type: "session", sessionId: "Ab12" }],
  ["/mode", { type: "open", overlay: "modes" }],
  ["/mode plan-only", { type: "mode", mode: "plan-only" }],
  ["/model", { type: "open", overlay: "model" }],
  ["/Help", { type: "open", overlay: "help" }],
])("%j is understood", (text, intent) => {
  expect(parseInput(text)).toEqual(intent);
});

test.each([
  ["/nope", "no command /nope"],
  ["/browser maybe", "on or off"],
  ["/computer maybe", "/computer takes on or off"],
  ["/live now", "takes no argument"],
  ["/mode fast", "plan-only, cautious, edits, auto"],
  ["/new\nplan", "takes no argument"],
])("%j is a mistake", (text, message) => {
  expect(parseInput(text)).toEqual({ type: "mistake", message: expect.stringContaining(message) });
});

test.each<[string, string[], number]>([
  ["/mode", ["/mode", "/model"], 0],
  ["/l", ["/live"], 0],
  ["/a", ["/artifacts"], 0],
  ["/br", ["/browser"], 0],
  ["/browser ", ["/browser on", "/browser off"], -1],
  ["/browser o", ["/browser on", "/browser off"], -1],
  ["/computer ", ["/computer on", "/computer off"], -1],
  ["/mode c", ["/mode cautious"], 0],
  ["/resume ", ["/resume ab12"], -1],
  ["/etc/", [], -1],
  ["hello", [], -1],
])("%j completes to %j", (text, texts, preferred) => {
  const completions = complete(text, [
    { id: "ab12", parentId: null, title: "Earlier", status: "idle", updatedAt: 0 },
  ]);
  expect(completions.options.map((option) => option.text)).toEqual(texts);
  expect(completions.preferred).toBe(preferred);
});
