import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { startShop } from "../cli/shop.js";
import { navigate } from "../cli/steps.js";
import { BROWSER_READY, setUp } from "../support/app/index.js";
import { assertIncludes } from "../support/cli.js";
import { call, say } from "../support/model/index.js";
import { binary } from "../support/sandbox.js";

test("SIGKILL during a click leaves an orphan whose click is never repeated", async (t) => {
  const shop = await startShop(t);
  const { start, model } = await setUp(t, { config: BROWSER_READY });
  model.add(navigate(shop.url("/checkout")), (request) =>
    call("browser_click", { ref: request.ref("button", "Order"), timeoutMs: 30_000 }),
  );
  let app = await start();
  await app.send("Place the order");
  await app.answer(/Open/, "Allow once");
  await app.answer(/“Order”/, "Allow once");
  await app.eventually("the order", () => shop.orders() > 0);
  await app.kill();

  app = await start();
  await app.click("button", /^Place the order Orphaned/);
  await app.find("button", /“Order”.* Outcome unknown$/);
  assertIncludes((await app.find("log", "Conversation")).text, "may or may not have happened");
  assert.equal(model.requests.length, 2);

  model.add(say("I will check first."));
  await app.click("button", "Continue");
  await app.finished("I will check first.");
  const { name, text } = model.requests.at(-1).lastResult;
  assert.equal(name, "browser_click");
  assert.match(text, /unknown/i);
  assert.equal(shop.orders(), 1);
  await app.gone("button", /^Place the order Orphaned/);
});

test("after SIGKILL at a card, its row still names the target", async (t) => {
  const shop = await startShop(t);
  const { start, model } = await setUp(t, { config: BROWSER_READY });
  model.add(navigate(shop.url("/checkout")), (request) =>
    call("browser_click", { ref: request.ref("button", "Order") }),
  );
  let app = await start();
  await app.send("Place the order");
  await app.answer(/Open/, "Allow once");
  await app.card(/“Order”/);
  await app.kill();

  app = await start();
  await app.click("button", /^Place the order Orphaned/);
  await app.find("button", /^Click.*“Order”.* Not /);
  assert.equal(shop.orders(), 0);
});

test("with no display the app says so, and names the command that needs none", () => {
  const { status, stderr } = spawnSync(binary("reins-app"), { env: {}, encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stderr, /no display can be reached[^]*`reins` command/);
});
