import assert from "node:assert/strict";
import { test } from "node:test";
import { ref, tab } from "../support/mcp.js";
import { assertHolds, assertLacks, ownReins, sharedReins } from "./harness.js";

const setUp = sharedReins();
const list = (reins) => reins.ok("tabs", { action: "list" });

for (const [way, selector] of [
  ["target=_blank", "#blank"],
  ["window.open", "#popup"],
]) {
  test(`a tab from ${way} is named and usable`, async (t) => {
    const { reins, site, open } = await setUp(t);
    await open("/links.html");

    const clicked = await reins.ok("click", { selector });
    assertHolds(clicked, "New tab", site.url("/signup.html"));
    const opened = tab(clicked, ".*");

    await reins.ok("tabs", { action: "select", tab: opened });
    await reins.ok("click", { ref: ref(await reins.ok("get_content"), "button", "Save") });
    assert.equal((await site.seen("saved")).length, 1);
  });
}

test("tabs are opened, listed, selected and closed", async (t) => {
  const { reins, site, open } = await ownReins(t);
  await open("/signup.html");
  await reins.ok("tabs", { action: "open", url: site.url("/ledger.html") });
  assertHolds(await reins.ok("get_content"), 'button "Transfer"');

  const tabs = await list(reins);
  const ledger = tab(tabs, "Ledger");
  assertHolds(tabs, `tab "Ledger" [${ledger}] ${site.url("/ledger.html")}`);

  await reins.ok("tabs", { action: "select", tab: tab(tabs, "Join the workshop") });
  await reins.ok("click", { selector: "button" });
  assert.deepEqual(await site.seen("click"), ["save"]);

  await reins.ok("tabs", { action: "close", tab: ledger });
  assertLacks(await list(reins), "Ledger");
  await reins.refused("tabs", { action: "select", tab: ledger }, new RegExp(ledger));
});

test("a ref from one tab never acts on its twin in another", async (t) => {
  const { reins, site, open } = await setUp(t);
  const bob = ref(await open("/people.html"), "button", "Delete", "Bob");
  await reins.ok("tabs", { action: "open", url: site.url("/people.html?second") });

  await reins.call("click", { ref: bob });
  await reins.ok("tabs", {
    action: "select",
    tab: /\[(t\d+)\] \S+\?second/.exec((await list(reins)).text)[1],
  });
  assertHolds(await reins.ok("get_content"), "Bob 42.00");
});

test("there are at most 50 tabs", async (t) => {
  const { reins, site, open } = await ownReins(t, {
    config: { tools: { browser: { maxMemoryMb: 16_384 } } },
  });
  const another = { action: "open", url: site.url("/ledger.html") };
  await open("/ledger.html");
  for (let count = 1; count < 50; count++) await reins.ok("tabs", another);

  await reins.refused("tabs", another, /\b50\b/);
  assert.equal(site.requests.filter(({ path }) => path === "/ledger.html").length, 50);
});
