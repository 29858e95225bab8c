import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertExit, assertIncludes, setUp, textsOf, WITH_CONTROL } from "../support/cli.js";
import {
  forever,
  httpError,
  PROTOCOLS,
  rejected,
  say,
  startModel,
} from "../support/model/index.js";
import { assertResumable, openSignup } from "./steps.js";

const TASK = "Book the workshop";
const retrySoon = (status, message) =>
  httpError(status, { message, headers: { "retry-after-ms": "1" } });

async function assertFailed(context, result) {
  assertExit(result, 1);
  assert.equal(result.end.status, "failed");
  assert.equal((await context.sessions("list"))[0].status, "failed");
  await assertResumable(context, result.sessionId, TASK);
}

for (const protocol of PROTOCOLS) {
  describe(protocol, () => {
    test("a wrong key is named and not tried again", async (t) => {
      const context = await setUp(t, { protocol });
      context.model.add(rejected("key"));
      const result = await context.run(TASK, [], { REINS_API_KEY: "sk-wrong-0123456789" });

      assert.match(result.stderr, /\bkey\b/i);
      assertIncludes(result.stderr, "REINS_API_KEY");
      await assertFailed(context, result);
    });

    test("an unreachable model is named by its address", async (t) => {
      const context = await setUp(t, { protocol });
      const gone = await startModel({ protocol });
      await gone.close();
      const result = await context.run(TASK, [], gone.env);

      assertIncludes(result.stderr, new URL(gone.baseUrl).host);
      assert.match(result.stderr, /REINS_BASE_URL|baseUrl|running/);
      await assertFailed(context, result);
    });

    test("a 429 is tried again with the same request", async (t) => {
      const { model, run } = await setUp(t, { protocol });
      model.add(retrySoon(429), say("Booked."));
      const result = await run(TASK);

      assertExit(result, 0);
      assert.deepEqual(model.requests[1].body, model.requests[0].body);
      assert.deepEqual(textsOf(result.events, "assistant"), ["Booked."]);
    });

    for (const [status, attempts] of [
      [503, 4],
      [400, 1],
    ]) {
      test(`a lasting ${status} ends the run after ${attempts} attempt(s)`, async (t) => {
        const context = await setUp(t, { protocol });
        context.model.add(...Array(attempts).fill(retrySoon(status, "The hamsters are asleep")));
        const result = await context.run(TASK);

        assertIncludes(result.stderr, "The hamsters are asleep");
        await assertFailed(context, result);
      });
    }

    for (const [name, mishap] of [
      ["an error inside the stream", { streamError: "Overloaded" }],
      ["a broken connection", { drop: true }],
    ]) {
      test(`a call followed by ${name} does not run`, async (t) => {
        const { model, site, run } = await setUp(t, { protocol });
        // Reins may ask again or give up; either way the half reply must not count.
        model.add({ ...openSignup(site), ...mishap }, forever(say("Recovered.")));
        const result = await run(TASK, WITH_CONTROL);

        assertExit(result, model.requests.length > 1 ? 0 : 1);
        assertExit(await run("Go on", [...WITH_CONTROL, "--resume", result.sessionId]), 0);
        assertIncludes(model.requests.at(-1).userText, TASK);
        assert.deepEqual(site.requests, []);
      });
    }
  });
}

test("with no model set, the variables that choose one are named", async (t) => {
  const { model, run } = await setUp(t);
  const unset = Object.fromEntries(Object.keys(model.env).map((name) => [name, undefined]));
  const result = await run(TASK, [], unset);

  assertExit(result, 1);
  assertIncludes(result.stderr, "REINS_PROVIDER");
  assert.deepEqual(result.events, []);
});
