import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { listSite } from "../browser/lists.js";
import { assertExit, outcomes, WITH_CONTROL } from "../support/cli.js";
import { call, say } from "../support/model/index.js";
import { defaults, sentences, setUpRoutines, withValues } from "./harness.js";
import { page, redirect, serve } from "./sites/serve.js";

const FORM = `<form method="post" action="/add"><label>Guest <input name="guest"></label>
  <label>Room <input name="room" required></label><button>Add</button></form><a href="/done">Away</a>`;

const guestSite = (t) =>
  serve(t, {
    "GET /new": () => page("New", FORM),
    "POST /add": () => redirect("/done"),
    "GET /done": () => page("Done", "<p role=status>The guest was added"),
  });

test("a batch is journalled step by step, and saves as a routine", async (t) => {
  const [site, { record, replay }] = [await guestSite(t), await setUpRoutines(t)];
  const steps = [
    { action: "navigate", url: site.url("/new") },
    { action: "type", name: "Guest", text: "Ada" },
    { action: "form", fields: [{ name: "Room", value: "12" }], submit: "Add" },
  ];
  const saved = await record("guest", "Put Ada in room 12", [call("browser_batch", { steps })]);
  assert.deepEqual(
    outcomes(saved.session.actions),
    ["navigate", "type", "form", "batch"].map((tool) => `browser.${tool} done`),
  );
  assert.deepEqual(defaults(saved), { guest: "Ada", room: "12" });
  assertExit(await replay("guest", withValues({ guest: "Bo", room: "7" })), 0);
  assert.deepEqual(site.posts.at(-1), { path: "/add", guest: "Bo", room: "7" });
});

for (const tool of ["browser_click", "browser_batch"]) {
  test(`the calls of one reply stop at a surprise in ${tool}`, async (t) => {
    const [site, { model, run }] = [await guestSite(t), await setUpRoutines(t)];
    const add = { name: "Add" };
    const calls = [
      { name: "browser_navigate", args: { url: site.url("/new") } },
      {
        name: tool,
        args: tool === "browser_click" ? add : { steps: [{ action: "click", ...add }] },
      },
      { name: "browser_click", args: { name: "Away" } },
    ];
    model.add({ calls }, say("The form was not sent."));
    assertExit(await run("Add a guest", WITH_CONTROL), 0);
    assert.match(model.requests[1].lastResult.text, /met an objection from the page, so this one/);
    assert.deepEqual(site.visits, [{ path: "/new" }]);
  });
}

test("collecting a list is a step, which is done only if it gets the same table whole", async (t) => {
  const [site, { record, replay, workspace }] = [await listSite(t), await setUpRoutines(t)];
  const steps = [
    { action: "navigate", url: site.url("/links") },
    { action: "extract", next: "Next", path: "items.csv" },
  ];
  const saved = await record("items", "Save the list", [call("browser_batch", { steps })]);
  assert.equal(
    sentences(saved)[1],
    "Collect every page of the list into items.csv, clicking “Next”",
  );

  for (const count of [47, 1]) {
    site.state.count = count;
    const { result } = await replay("items");
    assert.equal(result.state, "done", result.reason);
    const file = await readFile(join(workspace, result.downloads[0]), "utf8");
    assert.equal(file.trim().split("\n").length, count + 1);
  }
  site.state.head = "<thead><tr><th>Name<th>Id<tbody>";
  const { result } = await replay("items");
  assert.equal(result.state, "stopped");
  assert.match(result.reason, /columns are “Name, Id”, and were “Id, Name”/);
});
