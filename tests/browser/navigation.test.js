import assert from "node:assert/strict";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { assertHolds, promptly, sharedReins, within } from "./harness.js";

const setUp = sharedReins();

test("navigate gives the final URL, the title and a first read", async (t) => {
  const { site, open } = await setUp(t);
  const page = await open("/redirect?to=/signup.html");
  assertHolds(page, `"Join the workshop" ${site.url("/signup.html")}`, 'button "Save"');
});

test("back, forward and reload each return a usable page", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/signup.html");
  await open("/ledger.html");

  const back = await reins.ok("navigate", { action: "back" });
  await reins.ok("click", { ref: ref(back, "button", "Save") });
  await site.waitFor("saved");
  assertHolds(await reins.ok("navigate", { action: "forward" }), 'button "Transfer"');

  const loads = () => site.requests.filter(({ path }) => path === "/ledger.html").length;
  const before = loads();
  assertHolds(await reins.ok("navigate", { action: "reload" }), 'button "Transfer"');
  assert.equal(loads(), before + 1);
  await reins.refused("navigate", { action: "forward" }, /forward|history/i);
});

for (const selector of ["#same", "#script"]) {
  test(`a click that navigates returns the new page (${selector})`, async (t) => {
    const { reins, site, open } = await setUp(t);
    await open("/links.html");

    const page = await reins.ok("click", { selector });
    await reins.ok("click", { ref: ref(page, "button", "Save") });
    assert.equal((await site.seen("saved")).length, 1);
  });
}

test("a change of URL within the document is reported", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/links.html");

  assertHolds(await reins.ok("click", { selector: "#route" }), site.url("/routed"));
  assertHolds(await open("/routed#part"), site.url("/routed#part"));
});

test("a 404 page is named as one", async (t) => {
  const { reins, site } = await setUp(t);
  assert.match((await reins.call("navigate", { url: site.url("/missing") })).text, /\b404\b/);
});

test("a server that hangs up is an error, and the tab stays usable", async (t) => {
  const { reins, site, open } = await setUp(t);

  await reins.refused("navigate", { url: site.url("/hang-up") }, /connect|response|load/i);
  assertHolds(await open("/signup.html"), 'button "Save"');
});

test("a server that never answers does not outlast the timeout", async (t) => {
  const { reins, site, open } = await setUp(t);
  const input = { url: site.url("/never"), timeoutMs: 1000 };

  const result = await promptly(() => reins.call("navigate", input));
  assert.match(result.text, /loading|pending|timed out|did not|not responding/i);
  assertHolds(await open("/signup.html"), 'button "Save"');
});

for (const [resource, path] of [
  ["image", "/stalled.html"],
  ["frame", "/stalled.html?frame"],
]) {
  test(`one ${resource} that never loads leaves a usable page within 3 s`, async (t) => {
    const { reins, site, open } = await setUp(t);
    await open("/signup.html");

    const page = await within(3000, () => open(path));
    await reins.ok("click", { ref: ref(page, "button", "Like") });
    assert.deepEqual(await site.seen("click"), ["like"]);
    assert.ok(site.isHeld(resource));
  });
}

test("a url and an action together open nothing, and the error says which to keep", async (t) => {
  const { reins, site } = await setUp(t);
  await reins.refused("navigate", { url: site.url("/signup.html"), action: "back" }, /only `url`/);
  assert.deepEqual(site.requests, []);
});
