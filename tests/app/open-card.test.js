import assert from "node:assert/strict";
import { test } from "node:test";
import { navigate } from "../cli/steps.js";
import { BROWSER_READY, setUp, stepsOf } from "../support/app/index.js";
import { call, say } from "../support/model/index.js";
import { until } from "../support/until.js";

const click = (name) => (request) => call("browser_click", { ref: request.ref("button", name) });

test("what changes while a card is open still counts", async (t) => {
  const { start, model, site } = await setUp(t, { config: BROWSER_READY });
  const step = stepsOf(t);
  const app = await start();

  async function askToArchive(reply) {
    model.add(click("Archive"), say(reply));
    await app.send("Archive it");
    await app.card(/“Archive”/);
  }

  async function assertRefused(reply, reason) {
    await app.finished(reply);
    assert.match(model.requests.at(-1).lastResult.text, reason);
    assert.deepEqual(await site.seen("click"), []);
  }

  await step("a target that went stale is refused after approval", async () => {
    model.add(navigate(site.url("/reused.html")), click("Follow"), say("It changed."));
    await app.send("Follow them");
    await app.answer(/Open/, "Allow once");
    await app.card(/“Follow”/);
    await site.tell("rename");
    await app.answer(/“Follow”/, "Allow once");
    await assertRefused("It changed.", /stale[^]*Unfollow/i);
    await app.find("button", /“Follow”.* Not started$/);
  });

  await step("a reload is refused once the tab shows another page", async () => {
    model.add(navigate(site.url("/repeat.html")), call("browser_navigate", { action: "reload" }));
    model.add(navigate(site.url("/reused.html")), say("It moved."));
    await app.send("Reload it");
    await app.answer(/Open/, "Allow once");
    await app.card(/Reload/);
    await site.tell("leave-soon", site.url("/ledger.html"));
    // Only a page that has taken the tab asks for its scripts.
    const scripts = () => site.requests.filter(({ path }) => path === "/report.js").length;
    await until("the next page to load", () => scripts() === 3);
    await app.answer(/Reload/, "Allow once");
    await app.answer(/Open/, "Allow once");
    await app.finished("It moved.");
    assert.match(model.requests.at(-2).lastResult.text, /stale/);
    assert.equal(site.requests.filter(({ path }) => path === "/ledger.html").length, 1);
  });

  await step("a message withdraws the card, and reaches the model at once", async () => {
    await askToArchive("I will leave it.");
    await app.send("Do not archive it");
    await assertRefused("I will leave it.", /sent a message/);
    assert.match(model.requests.at(-1).userText, /Do not archive it/);
    await app.gone("button", "Allow once");
  });

  await step("blocking the site denies the call", async () => {
    const { host } = new URL(site.origin);
    await askToArchive("It is blocked.");
    await app.openSettings("Permissions");
    await app.fill("Site to block", host);
    await app.click("button", "Block site");
    await app.find("region", "Blocked sites", ({ text }) => text.includes(host));
    await app.closeDialog();
    await app.answer(/“Archive”/, "Allow once");
    await assertRefused("It is blocked.", /denied[^]*block list/);

    await app.openSettings("Permissions");
    await app.click("button", `Remove ${host}`);
    await app.gone("button", `Remove ${host}`);
    await app.fill("Site to block", "bücher.example");
    await app.click("button", "Block site");
    await app.find("region", "Blocked sites", ({ text }) => /xn--bcher-kva[^]*bücher/.test(text));
    await app.closeDialog();
  });

  await step("changing to plan-only denies the call, and the next with no card", async () => {
    await askToArchive("Only planning.");
    await app.send("/mode plan-only");
    await app.answer(/“Archive”/, "Allow once");
    await assertRefused("Only planning.", /denied[^]*plan-only/);

    model.add(click("Archive"), say("Still planning."));
    await app.send("Try anyway");
    await assertRefused("Still planning.", /denied[^]*plan-only/);
    await app.send("/mode edits");
  });

  await step("turning the browser off denies the call", async () => {
    await askToArchive("The browser is off.");
    await app.send("/browser off");
    await app.answer(/“Archive”/, "Allow once");
    await assertRefused("The browser is off.", /denied[^]*browser is off/);
    assert.equal((await app.all("button", / Denied$/)).length, 5);
  });
});
