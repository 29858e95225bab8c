import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { ofType } from "../support/cli.js";
import { call, say } from "../support/model/index.js";
import { scriptTeam, spawns } from "../support/team.js";
import { forEachClient, list, open, TASK, write } from "./harness.js";

const price = { input: 2, cachedInput: 0.2, cacheWrite: 2.5, output: 10 };
const usage = { input: 10_000, cacheRead: 6000, output: 400 };
// 4,000 × 2 + 6,000 × 0.2 + 400 × 10, in millionths.
const COST = 0.0132;

function usageOf({ end: { inputTokens, cachedTokens, outputTokens, costUsd, knownCostUsd } }) {
  return [inputTokens, cachedTokens, outputTokens, costUsd, knownCostUsd];
}

/** The run pauses with a warning that names `cause`, and goes on when it is resumed. */
async function assertPauses({ model, fail, succeed, files }, cause, made) {
  const result = await fail(TASK);
  const { level, text } = ofType(result.events, "notice").at(-1);
  assert.equal(level, "warning");
  assert.match(text, cause);
  assert.deepEqual((await files()).sort(), made);

  model.add(say("Filed."));
  await succeed(undefined, result);
  assert.match(model.requests.at(-1).userText, /asks you to go on/);
}

forEachClient((protocol) => {
  test("`end` has the tokens, cache hits and cost of this process alone", async (t) => {
    const { model, succeed } = await open(t, protocol, { facts: { price } });
    model.add(list({ usage }), say("Filed.", { usage }));
    const result = await succeed(TASK);
    assert.deepEqual(usageOf(result), [20_000, 12_000, 800, 2 * COST, 2 * COST]);

    // Gemini and Ollama count no writes to the cache.
    const cost = ["gemini", "ollama"].includes(protocol) ? COST : 0.0137;
    model.add(say("Yes.", { usage: { ...usage, cacheWrite: 1000 } }));
    assert.deepEqual(usageOf(await succeed("All?", result)), [10_000, 6000, 400, cost, cost]);
  });

  test("a subagent is counted, and an unknown price leaves the cost unknown", async (t) => {
    const { model, succeed } = await open(t, protocol, { facts: { price }, concurrent: true });
    const order = { goal: "Count them", model: model.otherId };
    const requestsOf = scriptTeam(model, {
      parent: [
        { ...spawns(order), usage },
        call("agent_wait", {}, { usage }),
        say("7.", { usage }),
      ],
      "Count them": [say("Seven.", { usage })],
    });
    const { end } = await succeed(TASK);

    const own = requestsOf("parent").length;
    assert.equal(requestsOf("Count them")[0].model, model.otherId);
    assert.deepEqual([end.inputTokens, end.cachedTokens], [(own + 1) * 10_000, (own + 1) * 6000]);
    assert.equal(end.knownCostUsd.toFixed(6), (own * COST).toFixed(6));
    const isLocal = ["ollama", "openai-compatible"].includes(protocol);
    assert.equal(end.costUsd, isLocal ? end.knownCostUsd : null);
  });

  test("the limit on steps pauses", async (t) => {
    const context = await open(t, protocol, { agent: { maxSteps: 2 } });
    context.model.add(write("a"), write("b"));
    await assertPauses(context, /2 steps.*agent\.maxSteps/, ["a", "b"]);
  });

  test("the limit on minutes pauses", async (t) => {
    const context = await open(t, protocol, { agent: { maxMinutes: 0.005 } });
    // A timer can fire early, so the reply takes well over the limit of 300 ms.
    context.model.add(() => pause(400, write("a")));
    await assertPauses(context, /0\.005 minutes.*agent\.maxMinutes/, ["a"]);
  });

  test("the limit on spending pauses", async (t) => {
    const context = await open(t, protocol, { facts: { price }, agent: { maxSpend: 0.02 } });
    context.model.add(write("a", { usage }), write("b", { usage }));
    await assertPauses(context, /\$0\.02, having spent \$0\.03.*agent\.maxSpend/, ["a", "b"]);
  });

  test("a model that goes round in circles is warned, and then paused", async (t) => {
    const context = await open(t, protocol);
    context.model.add(...Array(10).fill(list()));
    await assertPauses(context, /round in circles/, []);

    const isWarned = ({ userText }) => userText.includes("keep making the same calls");
    assert.equal(context.model.requests.findIndex(isWarned), 5);
  });
});

test("a model with no price is held to the limit on spending by its tokens", async (t) => {
  const context = await open(t, "anthropic", { agent: { maxSpend: 0.02 } });
  context.model.add(write("a", { usage }), write("b", { usage }));
  await assertPauses(context, /8800 tokens of a model with no known price.*maxSpend/, ["a", "b"]);
});

test("what a subagent spends counts against its parent's limit", async (t) => {
  const options = { facts: { price }, agent: { maxSpend: 0.01 }, concurrent: true };
  const { model, fail } = await open(t, "anthropic", options);
  const { calls } = spawns("Count them");
  const requestsOf = scriptTeam(model, {
    parent: [{ calls: [...calls, { name: "agent_wait" }] }],
    "Count them": [say("Seven.", { usage })],
  });
  const result = await fail(TASK);

  assert.match(result.stderr, /agent\.maxSpend/);
  assert.deepEqual([result.end.status, result.end.paused], ["failed", true]);
  assert.deepEqual([requestsOf("parent").length, result.end.costUsd], [1, 0.0136]);
});
