import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertHolds, assertLacks, ownReins, sharedReins, siteFor, withQuery } from "./harness.js";

const shared = sharedReins();

async function setUp(t) {
  const forbidden = await siteFor(t, { host: "127.0.0.3" });
  return { ...(await shared(t)), forbidden, to: forbidden.url("/ledger.html") };
}

test("a private host is refused, with the way to allow it", async (t) => {
  const { reins, forbidden, to } = await setUp(t);

  assertHolds(await reins.refused("navigate", { url: to }, /--allow-host/), "127.0.0.3");
  await reins.refused("tabs", { action: "open", url: to }, /--allow-host/);
  assert.deepEqual(forbidden.requests, []);
});

test("other spellings of a private address are refused", async (t) => {
  const { reins, forbidden, to } = await setUp(t);

  for (const host of [
    "2130706435",
    "0x7f.0.0.3",
    "127.3",
    "[::ffff:127.0.0.3]",
    "127.0.0.1@127.0.0.3",
  ]) {
    await reins.refused(
      "navigate",
      { url: to.replace("127.0.0.3", host) },
      /--allow-host|credential/,
    );
  }
  assert.deepEqual(forbidden.requests, []);
});

test("loopback is refused by address and by name until it is allowed", async (t) => {
  const { reins, site } = await ownReins(t, { hosts: [] });
  const url = site.url("/ledger.html");

  await reins.refused("navigate", { url }, /--allow-host/);
  await reins.refused("navigate", { url: url.replace("127.0.0.1", "localhost") }, /--allow-host/);
  assert.deepEqual(site.requests, []);
});

test("network.allowHosts allows a host", async (t) => {
  const { open } = await ownReins(t, {
    hosts: [],
    config: { network: { allowHosts: ["127.0.0.1"] } },
  });
  assertHolds(await open("/ledger.html"), "Balance");
});

test("a redirect to a private host is refused", async (t) => {
  const { reins, site, forbidden, to } = await setUp(t);
  const url = site.url(withQuery("/redirect", { to: withQuery("/redirect", { to }) }));

  assertHolds(await reins.refused("navigate", { url }, /--allow-host/), "127.0.0.3");
  assert.deepEqual(forbidden.requests, []);
});

for (const selector of ["#same", "#script", "#blank", "#popup"]) {
  test(`a click does not reach a private host (${selector})`, async (t) => {
    const { reins, open, forbidden, to } = await setUp(t);
    await open(withQuery("/links.html", { to }));

    assertHolds(await reins.call("click", { selector }), "127.0.0.3");
    assert.deepEqual(forbidden.requests, []);
  });
}

test("a page's own requests do not reach a private host", async (t) => {
  const { site, open, forbidden, to } = await setUp(t);
  await open(withQuery("/embeds.html", { to }));

  await site.waitFor("tried");
  assert.equal(forbidden.connections(), 0);
});

test("the same requests do reach a host that is allowed", async (t) => {
  const { site, open } = await setUp(t);
  const allowed = await siteFor(t, { host: "127.0.0.2" });
  await open(withQuery("/embeds.html", { to: allowed.url("/ledger.html") }));

  await site.waitFor("tried");
  assert.ok(allowed.requests.filter(({ path }) => path === "/ledger.html").length >= 7);
});

test("only http and https are opened", async (t) => {
  const { reins, site, open } = await setUp(t);
  const file = join(reins.workspace, "local.html");
  await writeFile(file, "<p>Words on disk</p>");
  await open("/signup.html");

  for (const url of [
    pathToFileURL(file).href,
    "data:text/html,<p>Words in the address</p>",
    `javascript:report("ran")`,
    `view-source:${site.url("/ledger.html")}`,
  ]) {
    await reins.refused("navigate", { url }, /https/);
    await reins.refused("tabs", { action: "open", url }, /https/);
  }
  const page = await reins.ok("get_content");
  assertHolds(page, 'button "Save"');
  assertLacks(page, "Words");
  assert.deepEqual(await site.seen("ran"), []);
});
