import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertExit, outcomes, setUp, WITH_CONTROL } from "../support/cli.js";
import { call, PROTOCOLS, say } from "../support/model/index.js";
import { assertResumable, navigate, openSignup, toldToModel } from "./steps.js";

const search = (fields) => ({ calls: [{ name: "tool_search", ...fields }] });

const MISTAKES = [
  ["an unknown tool", call("teleport"), [/teleport/, /tool_search/]],
  ["a tool name that no provider would take back", call("fly away!"), [/fly.away/, /tool_search/]],
  ["arguments that are not JSON", search({ raw: '{"query": "a" "b"}' }), [/JSON/]],
  ["arguments that are not an object", search({ raw: '["browser"]' }), [/object/i]],
  ["a missing argument", search({ args: {} }), [/query/]],
  ["an argument of the wrong type", search({ args: { query: { words: 5 } } }), [/query|string/]],
];

for (const protocol of PROTOCOLS) {
  describe(protocol, () => {
    for (const [name, reply, advice] of MISTAKES) {
      test(`the model is told about ${name}, and the run goes on`, async (t) => {
        const { model, run } = await setUp(t, { protocol });
        model.add(reply, say("Sorry."));
        const result = await run("Try something");

        assertExit(result, 0);
        assert.ok(!result.actions.some((action) => action.status === "done"));
        const { text, isError } = model.requests[1].lastResult;
        for (const pattern of advice) assert.match(text, pattern);
        if (protocol === "anthropic") assert.equal(isError, true);
      });
    }

    test("a call cut off by the token limit does not run, and the run goes on", async (t) => {
      const { model, site, run } = await setUp(t, { protocol });
      // Closing the quote and the brace would make this a valid call.
      const raw = `{"url":"${site.url("/cut-short")}`;
      model.add({ calls: [{ name: "browser_navigate", raw }], cutOff: true });
      model.add(openSignup(site), say("Open."));
      assertExit(await run("Open the form", WITH_CONTROL), 0);

      assert.match(toldToModel(model.requests[1]), /cut off|limit/i);
      const paths = site.requests.map((request) => request.path);
      assert.equal(paths[0], "/signup.html");
      assert.ok(!paths.includes("/cut-short"));
    });

    test("an empty reply leaves a history that the provider accepts", async (t) => {
      const context = await setUp(t, { protocol });
      context.model.add({});
      const { sessionId } = await context.run("Say nothing");
      await assertResumable(context, sessionId, "Say nothing");
    });

    test("the step limit stops the run and names its setting", async (t) => {
      const context = await setUp(t, { protocol, config: { agent: { maxSteps: 3 } } });
      context.model.add(...["a", "b", "c"].map((query) => call("tool_search", { query })));
      const result = await context.run("Keep looking");

      assertExit(result, 1);
      assert.match(result.stderr, /\b3 steps|step limit/i);
      assert.match(result.stderr, /maxSteps/);
      await assertResumable(context, result.sessionId, "Keep looking");
    });

    test("the same call failing three times stops the run", async (t) => {
      const context = await setUp(t, { protocol });
      const click = call("browser_click", { selector: "#missing", timeoutMs: 100 });
      context.model.add(openSignup(context.site), click, click, click);
      const result = await context.run("Press it", WITH_CONTROL);

      assertExit(result, 1);
      assert.equal(result.end.status, "failed");
      assert.match(result.stderr, /browser[._]click/);
      assert.match(result.stderr, /3 times|three times/i);
      await assertResumable(context, result.sessionId, "Press it", WITH_CONTROL);
    });
  });
}

test("different calls that fail do not stop the run", async (t) => {
  const { model, site, run } = await setUp(t);
  const paths = ["/a", "/b", "/c", "/d"];
  model.add(...paths.map((path) => navigate(site.url(path))), say("None is allowed."));
  const result = await run("Look around", ["--browser", "--allow-host", "127.0.0.1"]);

  assertExit(result, 0);
  assert.deepEqual(outcomes(result.actions), Array(4).fill("browser.navigate denied"));
});
