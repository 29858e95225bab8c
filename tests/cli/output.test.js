import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit, assertIncludes, setUp, textsOf } from "../support/cli.js";
import { call, PROTOCOLS, say } from "../support/model/index.js";

for (const [args, named] of [
  [[], "run"],
  [["frobnicate"], "frobnicate"],
  [["run"], "Usage"],
  [["run", "--loudly", "Hello"], "--loudly"],
  [["run", "--mode", "yolo", "Hello"], "plan-only"],
  [["run", "--allow", "everything", "Hello"], "control"],
  [["run", "--allow", "desktop", "Hello"], "control"],
  [["sessions", "show"], "Usage"],
]) {
  test(`wrong use exits 2: ${["reins", ...args].join(" ")}`, async (t) => {
    const { reins } = await setUp(t);
    const result = await reins(args);

    assertExit(result, 2);
    assertIncludes(result.stderr, named);
    assert.equal(result.stdout, "");
  });
}

for (const protocol of PROTOCOLS) {
  test(`--json prints the session, the words and the tokens used (${protocol})`, async (t) => {
    const { model, run } = await setUp(t, { protocol });
    const reply = "Grüße 🦀\nand a second line";
    model.add(call("tool_search", { query: "anything" }), say(reply));
    const result = await run("Greet me");

    assertExit(result, 0);
    assert.equal(result.events[0].type, "session");
    assert.ok(result.sessionId);
    assert.deepEqual(textsOf(result.events, "user"), ["Greet me"]);
    assert.equal(textsOf(result.events, "text").join(""), reply);
    assert.deepEqual(textsOf(result.events, "assistant"), [reply]);
    const { type, status, inputTokens, outputTokens } = result.events.at(-1);
    assert.deepEqual([type, status, inputTokens, outputTokens], ["end", "done", 200, 40]);
  });
}

test("plain output holds none of the model's terminal escapes", async (t) => {
  const { model, reins, sessions } = await setUp(t);
  const text = "before \x1b[2J\x1b]0;title\x07\x9b31m\r\b after";
  model.add(call("tool_search", { query: text }), call(text), say(text));
  const run = await reins(["run", "Show me colours"]);
  const [{ id }] = await sessions("list");

  for (const result of [
    run,
    await reins(["sessions", "show", id]),
    await reins(["sessions", "export", id]),
  ]) {
    assertExit(result, 0);
    assert.match(result.stdout, /before.*after/s);
    assert.doesNotMatch(result.stdout + result.stderr, /(?![\n\t])\p{Cc}/u);
  }
});
