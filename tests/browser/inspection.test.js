import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { test } from "node:test";
import { ACCOUNT } from "../fixtures/routes.js";
import { assertHolds, assertLacks, promptly, sharedReins } from "./harness.js";

const setUp = sharedReins();
const IN_TRANSIT = [
  "fixture-token-in-query",
  "fixture-key-in-query",
  "fixture-token-in-header",
  "fixture-cookie-in-header",
];

test("diagnostics gives errors and failed requests, without headers, bodies or queries", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/requests.html");
  await reins.ok("click", { selector: "#account" });
  await reins.ok("click", { selector: "#broken" });

  const result = await reins.ok("diagnostics");
  assertHolds(result, "Orders are unavailable", "404", "/missing");
  assert.match(result.text, /\d ?ms/);
  assertLacks(result, ...IN_TRANSIT, ACCOUNT.plan, "?token");
});

test("a performance trace is saved as an artifact", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/requests.html");
  await reins.refused("diagnostics", { action: "stop_trace" }, /trace/i);

  await reins.ok("diagnostics", { action: "start_trace" });
  await reins.ok("click", { selector: "#account" });
  const stopped = await reins.ok("diagnostics", { action: "stop_trace" });

  const [path] = /\.reins\/browser\/\S+\.json/.exec(stopped.text) ?? assert.fail(stopped.text);
  const trace = { text: await readFile(join(reins.workspace, path), "utf8") };
  assert.ok(JSON.parse(trace.text).traceEvents.length > 0);
  assertHolds(trace, "/account");
  assertLacks(trace, ...IN_TRANSIT, "no-store");
  assertHolds(await reins.ok("artifacts", { action: "list" }), basename(path));
});

test("network lists requests, and gives a response with its secrets redacted", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/requests.html");
  await reins.ok("click", { selector: "#account" });
  assertHolds(await reins.ok("network"), `200 GET ${site.url("/requests.html")}`);

  const list = await reins.ok("network", { query: site.url("/account") });
  assertLacks(list, ...IN_TRANSIT, "/watch.js");
  const [, request] = /\[(r\d+)\] 200 GET \S+\/account/.exec(list.text) ?? assert.fail(list.text);

  const response = await reins.ok("network", { request });
  assertHolds(response, ACCOUNT.plan);
  assertLacks(response, ...IN_TRANSIT, ACCOUNT.password, ACCOUNT.access_token);
});

test("network and diagnostics stay bounded on a noisy page", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/reference");
  const document = await reins.ok("network", { query: site.url("/reference") });
  const body = await reins.ok("network", { request: /\[(r\d+)\]/.exec(document.text)[1] });

  await open("/requests.html");
  const expression = `Promise.all(Array.from({ length: 150 }, (_, n) => {
    console.error("noise ".repeat(200), n);
    return fetch("/missing-" + "x".repeat(200) + n);
  })).then(() => "done")`;
  const noise = await reins.ok("execute_js", { expression, timeoutMs: 30_000 });

  for (const { text } of [body, noise, await reins.ok("network"), await reins.ok("diagnostics")]) {
    assert.ok(text.length < 16_000, `${text.length} characters:\n${text.slice(0, 500)}`);
  }
});

test("metrics gives counters that follow the work done", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/signup.html");
  const counters = async () => (await reins.ok("metrics")).text.match(/\b\d+\b/g);
  const before = await counters();

  await open("/table?rows=500");
  assert.notDeepEqual(await counters(), before);
});

test("execute_js runs once in the page's own world and gives the value", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/signup.html");

  const expression = `(report("ran"), Promise.resolve({ title: document.title, sum: 1200 + 34 }))`;
  assertHolds(await reins.ok("execute_js", { expression }), "Join the workshop", "1234");
  assert.equal((await site.seen("ran")).length, 1);
});

test("execute_js returns at most 5,000 characters", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/signup.html");

  const { text } = await reins.ok("execute_js", { expression: `"§".repeat(100000)` });
  const kept = text.split("§").length - 1;
  assert.ok(kept > 4000 && kept <= 5000, `${kept} characters`);
  assert.match(text, /more|cut|left out|truncated/i);
});

test("execute_js reports an exception, and gives up on a promise that never settles", async (t) => {
  const { reins, open } = await setUp(t);
  await open("/signup.html");

  await reins.refused("execute_js", { expression: "absent.field" }, /absent is not defined/);
  const never = { expression: "new Promise(() => {})", timeoutMs: 500 };
  await promptly(() => reins.refused("execute_js", never, /time|unknown|did not/i));
  assertHolds(await reins.ok("get_content"), 'button "Save"');
});
