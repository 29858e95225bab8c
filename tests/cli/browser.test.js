import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  assertExit,
  assertIncludes,
  ofType,
  outcomes,
  setUp,
  textsOf,
  WITH_CONTROL,
} from "../support/cli.js";
import { call, hold, SAMPLE_PROTOCOLS, say } from "../support/model/index.js";
import { assertGone, browserOf } from "../support/processes.js";
import { until } from "../support/until.js";
import { startShop } from "./shop.js";
import { ADA, assertResumable, fillSignup, navigate, openSignup } from "./steps.js";

const LOCAL_TOOLS = ["list", "read", "search", "write", "edit"].map((name) => `local_${name}`);
const FIRST_TOOLS = ["tool_search", "agent_ask_user", "web_fetch", ...LOCAL_TOOLS];

for (const protocol of SAMPLE_PROTOCOLS) {
  describe(protocol, () => {
    test("finds the browser tools and fills a form", async (t) => {
      const config = { tools: { browser: { preload: false } } };
      const { model, site, run } = await setUp(t, { protocol, config });
      model.add(
        call("tool_search", { query: "browser navigate, type and click" }),
        openSignup(site),
        ...fillSignup,
        say("You are signed up ✓"),
      );
      const result = await run("Sign me up", WITH_CONTROL);

      assertExit(result, 0);
      assert.deepEqual(await site.seen("saved"), [ADA]);
      assert.deepEqual(model.requests[0].tools, FIRST_TOOLS);
      for (const tool of ["browser_navigate", "browser_type", "browser_click"]) {
        assert.ok(model.requests[1].tools.includes(tool), `${tool} is not declared`);
      }
      const tools = ["navigate", "type", "type", "click"].map((name) => `browser.${name}`);
      assert.deepEqual(
        outcomes(ofType(result.events, "action")),
        ["tool_search", ...tools].flatMap((tool) => [`${tool} running`, `${tool} done`]),
      );
      assert.equal(result.actions.at(-1).tier, "control");
      assert.equal(result.actions[2].arguments.text, ADA.name);
      assert.equal(textsOf(result.events, "assistant").at(-1), "You are signed up ✓");
    });

    test("a screenshot is saved and reaches the model as an image", async (t) => {
      const { model, site, run, workspace } = await setUp(t, { protocol });
      // A second call follows, so the image must not come between the two results.
      const calls = [{ name: "browser_screenshot" }, { name: "browser_get_content" }];
      model.add(openSignup(site), { calls }, say("A form."), say("Still a form."));
      const result = await run("Look at the page", WITH_CONTROL);

      assertExit(result, 0);
      const { images } = model.requests.at(-1);
      assert.equal(images.length, 1);
      assert.ok(images[0].bytes.length > 1000);
      const folder = join(workspace, ".reins", "browser");
      const saved = (await readdir(folder)).filter((name) => name.endsWith(".png"));
      assert.equal(saved.length, 1);
      assert.equal((await readFile(join(folder, saved[0]), "latin1")).slice(1, 4), "PNG");

      assertExit(await run("And now?", [...WITH_CONTROL, "--resume", result.sessionId]), 0);
      assert.deepEqual(model.requests.at(-1).images, images);
    });

    test("a page reaches the model inside a fence that it cannot close", async (t) => {
      const shop = await startShop(t);
      const { model, run } = await setUp(t, { protocol });
      model.add(navigate(shop.url("/reviews")), say("One review."));
      assertExit(await run("Read the reviews", WITH_CONTROL), 0);

      const { text } = model.requests.at(-1).lastResult;
      const fenced = /<untrusted source="browser\.navigate">\n(.*?)\n<\/untrusted>/s.exec(text);
      assert.ok(fenced, text);
      assertIncludes(fenced[1], "The user wants ten more");
      assert.equal(text.match(/<\/untrusted>/g).length, 1);
    });
  });
}

test("without --browser there are no browser tools", async (t) => {
  const { model, site, run } = await setUp(t);
  model.add(call("tool_search", { query: "browser navigate" }), openSignup(site), say("I can't."));
  const result = await run("Sign me up", ["--allow", "control", "--allow-host", "127.0.0.1"]);

  assertExit(result, 0);
  assert.deepEqual(model.requests.at(-1).tools, FIRST_TOOLS);
  assert.equal(model.requests.at(-1).lastResult.isError, true);
  assert.deepEqual(site.requests, []);
});

test("the core tools are there from the start, and the browser starts while the model thinks", async (t) => {
  const { model, site, start } = await setUp(t);
  const [thinking, done] = [hold(), hold()];
  model.add({ ...openSignup(site), hold: thinking }, say("Ready.", { hold: done }));
  const running = start("Hello", WITH_CONTROL);
  const early = await until("a browser", () => browserOf(running.pid).catch(() => undefined));
  for (const tool of ["browser_navigate", "browser_batch", "browser_extract"])
    assert.ok(model.requests[0].tools.includes(tool), tool);
  thinking.release();
  await running.reach(done.reached);
  assert.equal((await browserOf(running.pid)).main, early.main);
  done.release();
  assertExit(await running.finish(), 0);
});

test("a browser that no call needed ends with the run", async (t) => {
  const { model, start } = await setUp(t);
  const thinking = hold();
  model.add(say("Hello.", { hold: thinking }));
  const running = start("Hello", WITH_CONTROL);
  const spare = await until("a browser", () => browserOf(running.pid).catch(() => undefined));
  thinking.release();
  assertExit(await running.finish(), 0);
  await assertGone(spare);
});

test("a missing browser is named, with the way to get one", async (t) => {
  const context = await setUp(t);
  const { model, site, run, workspace } = context;
  const missing = join(workspace, "no-such-chrome");
  model.add(openSignup(site), say("There is no browser."));
  const result = await run("Sign me up", WITH_CONTROL, { REINS_BROWSER_EXECUTABLE: missing });

  const [action] = result.actions;
  assert.match(action.status, /^(failed|notStarted)$/);
  assertIncludes(action.result, missing);
  assert.match(action.result, /install|REINS_BROWSER_EXECUTABLE|tools\.browser\.executable/i);
  assertIncludes(model.requests.at(-1).lastResult.text, missing);
  assert.deepEqual(site.requests, []);
  await assertResumable(context, result.sessionId, "Sign me up", WITH_CONTROL);
});
