import assert from "node:assert/strict";
import { test } from "node:test";
import { page, POST, redirect, serve } from "../routines/sites/serve.js";
import { assertHolds, assertLacks, ownReins, sharedReins } from "./harness.js";

const setUp = sharedReins();
const click = (name) => ({ action: "click", name });
const type = (name, text) => ({ action: "type", name, text });

async function desk(t) {
  const site = await serve(t, {
    "GET /new": () =>
      page(
        "New",
        `<h1>A new guest</h1><form method="post" action="/add">
        <label>Guest <input name="guest" required></label><button>Add</button></form>
        <label>Town <input oninput="value += 'shire'"></label>
        <button onclick="confirm('Sure?') && post('/did', { what: 'sure' })">Ask</button>
        <button onclick="post('/broken')">Break</button>
        <button onclick="post('/slow')">Slow</button>
        <button onclick="out.innerHTML = '<p role=alert class=error>No room</p>'">Object</button>
        <button onclick="window.open('/new')">Pop</button><a href="/absent">Lost</a>
        <button onclick="post('/did', { what: 'last' })">Last</button><div id="out"></div>
        <script>${POST}</script>`,
      ),
    "GET /absent": () => ({ status: 404, body: page("No", "<button>Last</button>") }),
    "POST /add": () => redirect("/done"),
    "GET /done": () => page("Done", "<h1>The guest was added</h1><p>Room 12</p>"),
    "POST /did": () => "",
    "POST /broken": () => ({ status: 500 }),
    "POST /slow": () => new Promise(() => {}),
  });
  const did = () => site.posts.flatMap(({ what, guest }) => what ?? guest ?? []);
  return { did, site, open: { action: "navigate", url: site.url("/new") } };
}

test("a batch crosses pages, and shows only the last", async (t) => {
  const [{ reins }, { open, did }] = [await setUp(t), await desk(t)];
  const result = await reins.ok("batch", { steps: [open, type("Guest", "Ada"), click("Add")] });
  assert.deepEqual(did(), ["Ada"]);
  assertHolds(result, "Did 3 of 3 steps.", '2. Typed into textbox "Guest"', "Room 12");
  assertLacks(result, "A new guest");
});

test("a read at the end is the only view of the page, and a picture comes along", async (t) => {
  const [{ reins }, { open }] = [await setUp(t), await desk(t)];
  const steps = [open, { action: "screenshot" }, { action: "get_content", query: "Town" }];
  const result = await reins.ok("batch", { steps });
  assertHolds(result, 'textbox "Town"');
  assertLacks(result, "A new guest");
  assert.equal(result.images.length, 1);
});

for (const [step, reason] of [
  [click("Ask"), /Step 2 was taken, and opened a dialog[^]*Sure\?/],
  [click("Break"), /made a request that failed[^]*500 POST/],
  [click("Lost"), /made a request that failed/],
  [click("Slow"), /has not been answered/],
  [click("Object"), /met an objection[^]*No room/],
  [click("Add"), /met an objection[^]*did not send the form/],
  [click("Pop"), /opened a tab/],
  [type("Town", "York"), /another value[^]*Yorkshire/],
  [{ ...click("Absent"), timeoutMs: 200 }, /Step 2 was not done[^]*no element/],
  [{ action: "wait_for", text: "Never", timeoutMs: 100 }, /did not find/],
]) {
  test(`a batch stops after ${JSON.stringify(step)}`, async (t) => {
    const [{ reins }, { open, did }] = [await setUp(t), await desk(t)];
    const result = await reins.refused("batch", { steps: [open, step, click("Last")] }, reason);
    assertHolds(result, "Step 3 did not run.");
    // A dialog or an unanswered request would be the next test's surprise.
    await reins.ok("reset");
    assert.deepEqual(did(), []);
  });
}

test("a dialog that the next step answers is no surprise", async (t) => {
  const [{ reins }, { open, did }] = [await setUp(t), await desk(t)];
  const steps = [open, click("Ask"), { action: "dialog.accept" }, click("Last")];
  assertLacks(await reins.ok("batch", { steps }), "Dialog open");
  assert.deepEqual(did(), ["sure", "last"]);
});

for (const [what, more, reason] of [
  ["51 steps", Array(50).fill(click("Last")), /1 to 50 steps, and this has 51/],
  ["an unknown action", [{ action: "smash" }], /step 2 is wrong. "smash" is no action/],
  ["another family's tool", [{ action: "web.fetch", url: "x" }], /is no action/],
  ["a batch", [{ action: "batch", steps: [] }], /is no action/],
  ["a missing argument", [{ action: "type", name: "Guest" }], /step 2[^]*`text`/],
  ["a routine's own argument", [{ action: "click", find: {} }], /no argument `find`/],
  ["no action of its own", [{ action: "dialog" }], /as in dialog\.read/],
]) {
  test(`a batch with ${what} is refused before its first step`, async (t) => {
    const [{ reins }, { open, site }] = [await setUp(t), await desk(t)];
    await reins.refused("batch", { steps: [open, ...more] }, reason);
    assert.deepEqual(site.visits, []);
  });
}

test("each step passes the gate, whose denial stands outside the fence", async (t) => {
  const [{ reins }, { open, did }] = [await ownReins(t, { allow: ["navigation"] }), await desk(t)];
  const steps = [open, click("Last"), open];
  await reins.refused("batch", { steps }, /Did 1 of 3[^]*<\/untrusted>\nThis call was denied/);
  assert.deepEqual(did(), []);
});
