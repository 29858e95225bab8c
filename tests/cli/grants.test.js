import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit, ON_LOOPBACK, outcomes, setUp, WITH_CONTROL } from "../support/cli.js";
import { call, say } from "../support/model/index.js";
import { ADA, fillSignup, openSignup } from "./steps.js";

// By selector, because a model that may not navigate has no refs.
const fillUnseen = [
  call("browser_type", { selector: "#name", text: ADA.name }),
  call("browser_click", { selector: "#save" }),
];

for (const [name, flags] of [
  ["no grant", ON_LOOPBACK],
  ["a grant in plan-only", [...WITH_CONTROL, "--mode", "plan-only"]],
]) {
  test(`with ${name} the site is never contacted`, async (t) => {
    const { model, site, run } = await setUp(t);
    model.add(openSignup(site), ...fillUnseen, say("I was not allowed."));
    const result = await run("Sign me up", flags);

    assertExit(result, 0);
    assert.deepEqual(site.requests, []);
    assert.deepEqual(outcomes(result.actions), [
      "browser.navigate denied",
      "browser.type denied",
      "browser.click denied",
    ]);
    for (const { text } of model.requests.at(-1).results) assert.match(text, /denied/i);
  });
}

for (const [name, flags] of [
  ["only --allow navigation", ["--allow", "navigation"]],
  ["--mode auto", ["--mode", "auto"]],
  ["control of another site", ["--allow", "navigation", "--allow", "control@https://shop.test"]],
]) {
  test(`with ${name} the page opens and stays untouched`, async (t) => {
    const { model, site, run } = await setUp(t);
    model.add(openSignup(site), ...fillSignup.slice(1), say("I was not allowed."));
    const result = await run("Sign me up", [...ON_LOOPBACK, ...flags]);

    assertExit(result, 0);
    assert.deepEqual(outcomes(result.actions), [
      "browser.navigate done",
      "browser.type denied",
      "browser.click denied",
    ]);
    assert.match(result.actions.at(-1).result, /--allow/);
    await site.flush();
    assert.deepEqual(site.events, []);
  });
}

test("a grant for one site works on that site", async (t) => {
  const { model, site, run } = await setUp(t);
  model.add(openSignup(site), ...fillSignup, say("Done."));
  assertExit(await run("Sign me up", [...ON_LOOPBACK, "--allow", `control@${site.origin}`]), 0);
  assert.deepEqual(await site.seen("saved"), [ADA]);
});

test("a private address needs --allow-host", async (t) => {
  const { model, site, run } = await setUp(t);
  model.add(openSignup(site), say("I was not allowed."));
  const result = await run("Sign me up", ["--browser", "--allow", "control"]);

  assert.match(result.actions[0].result, /127\.0\.0\.1/);
  assert.match(result.actions[0].result, /--allow-host/);
  assert.deepEqual(site.requests, []);
});
