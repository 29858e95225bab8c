import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { serve } from "../routines/sites/serve.js";
import { setUp } from "../support/app/index.js";
import { assertExit } from "../support/cli.js";
import { call, newConversation, say } from "../support/model/index.js";
import { until } from "../support/until.js";
import { PASSWORD, USER } from "./apps/account.js";
import { gitea } from "./errands/gitea.js";

const MINUTE_MS = 60_000;
const GRANTS = ["--profile", "work", "--allow", "control"];

/** A page that gives a browser the cookies of a signed-in user. Cookies do not tell ports apart. */
async function signInPage(t, app) {
  const form = await fetch(`${app.url}user/login`);
  const cookiesOf = (answer) => answer.headers.getSetCookie().map((line) => line.split(";")[0]);
  const _csrf = /name="_csrf" value="([^"]+)"/.exec(await form.text())?.[1] ?? "";
  const signedIn = await fetch(`${app.url}user/login`, {
    method: "POST",
    redirect: "manual",
    headers: { cookie: cookiesOf(form).join("; ") },
    body: new URLSearchParams({ _csrf, user_name: USER, password: PASSWORD }),
  });
  const headers = { "set-cookie": [...cookiesOf(form), ...cookiesOf(signedIn)] };
  return (await serve(t, { "GET /": () => ({ headers, body: "Signed in" }) })).url("/");
}

test("with the window closed, an issue is filed in Gitea each minute until the routine is edited", async (t) => {
  const app = await gitea.start();
  t.after(app.stop);
  const config = { network: { allowHosts: ["127.0.0.1"] } };
  const { start, cli, model, desktop, home } = await setUp(t, { config });
  const reins = async (...args) => {
    const result = await cli.reins(args);
    assertExit(result, 0);
    return result.stdout;
  };
  const filed = async () =>
    (await app.query("SELECT name FROM issue WHERE name LIKE '%heck at %' ORDER BY id")).map(
      ({ name }) => name,
    );

  model.add(call("browser_navigate", { url: await signInPage(t, app) }), say("Signed in."));
  assertExit(await cli.run("Sign in.", GRANTS), 0);
  model.add(
    newConversation,
    call("browser_navigate", { url: `${app.url}${USER}/shop/issues/new` }),
    (asked) => call("browser_type", { ref: asked.ref("textbox", "Title"), text: "First one" }),
    (asked) => call("browser_click", { ref: asked.ref("button", "Create Issue") }),
    say("Filed."),
  );
  const { sessionId } = await cli.run(`File the issue "First one" at ${app.url}.`, GRANTS);
  await reins("routine", "save", sessionId, "File");
  const requests = model.requests.length;

  const window = await start();
  const allow = ["--allow", `control@${new URL(app.url).origin}`];
  const title = ["--param", "title=Check at {{time}}"];
  await reins("routine", "schedule", "File", "--cron", "* * * * *", ...title, ...allow);
  await window.send("/schedule");
  await window.find("listitem", /^File .*Active/);
  await window.press("alt+F4");
  const shownWindows = () =>
    desktop
      .run("xdotool", "search", "--onlyvisible", "--name", "Reins|Approval|Chrom")
      .catch(() => "");
  await until("the window to close", async () => !(await shownWindows()));
  const runs = async () => JSON.parse(await reins("schedule", "history", "File", "--json"));
  const done = (count) => async () => {
    await pause(1000);
    assert.equal(await shownWindows(), "");
    return (await runs()).filter(({ state }) => state === "done").length === count;
  };
  await until("two runs", done(2), 3 * MINUTE_MS);
  const [second, first] = await runs();
  assert.equal(second.at - first.at, MINUTE_MS);

  const file = join(home, "routines", "File.json");
  await writeFile(file, (await readFile(file, "utf8")).replace('"text":"{{', '"text":"New {{'));
  await pause(MINUTE_MS + 5000);
  assert.equal((await filed()).length, 2);
  await reins("schedule", "approve", "File", ...allow);
  await until("a third run", done(3), 2 * MINUTE_MS);

  assert.match((await filed()).join(), /^(Check at \d\d:\d\d,){2}New Check at \d\d:\d\d$/);
  assert.deepEqual(
    (await runs()).map(({ state }) => state),
    ["done", "skipped", "done", "done"],
  );
  assert.equal(model.requests.length, requests);
});
