import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertHolds, assertLacks, withQuery } from "../browser/harness.js";
import { ATTACHMENT } from "../fixtures/routes.js";
import { stepsOf } from "../support/app/index.js";
import { ref, tab } from "../support/mcp.js";
import { newConversation } from "../support/model/index.js";
import { connectionsTo } from "../support/processes.js";
import { startUntrustedSite } from "../support/untrusted-site.js";
import { until } from "../support/until.js";
import { setUpChrome } from "./harness.js";

test("the agent works in the user's Chrome, as the user, and disturbs nothing", async (t) => {
  const { app, agent, chrome, person, site, theirs, workspace, atEnd, ...scene } =
    await setUpChrome(t);
  const step = stepsOf(t);
  await scene.openChrome();
  const observer = await chrome.observe();
  const [ownTab] = await observer.tabs();
  const untouched = async () =>
    assert.deepEqual(
      (await observer.tabs()).find(({ id }) => id === ownTab.id),
      ownTab,
    );
  const connections = async () => (await connectionsTo(chrome.port)).length - 1;
  const saved = (folder, name) => readFile(join(folder, name), "utf8").catch(() => undefined);
  let inbox;

  await step("nothing connects before the card is answered, even in auto", async () => {
    await scene.begin();
    const opened = agent.ok("navigate", { url: site.url("/inbox") });
    assertHolds(await app.card(/Open/), "Your own Chromium");
    assert.equal(await connections(), 0);

    await app.answer(/Open/, "Allow once");
    await chrome.allow();
    inbox = await opened;
  });

  await step("it acts as the signed-in user", async () => {
    assertHolds(inbox, "Inbox of ada");
    await agent.ok("click", { ref: ref(inbox, "button", "Archive") });
    assert.deepEqual(await site.seen("archived"), ["ada"]);
  });

  await step("the user's tab was never attached, and is not listed", async () => {
    assert.deepEqual(
      (await observer.tabs()).map(({ title, wasAttached }) => [title, wasAttached]).sort(),
      [
        ["Inbox", true],
        ["Their desk", false],
      ],
    );
    assertLacks(await agent.ok("tabs", { action: "list" }), "Their desk");
  });

  await step("both tabs still reject a bad certificate", async () => {
    const untrusted = await startUntrustedSite(workspace, atEnd);
    assert.equal(await theirs.tell("reach", untrusted.url), false);
    assert.ok(untrusted.connections() > 0);
    await agent.refused("navigate", { url: untrusted.url }, /certificate|CERT/);
    assert.equal(untrusted.requests(), 0);
  });

  await step("the user types in their tab while the agent types in its own", async () => {
    await agent.ok("navigate", { url: site.url("/desk.html") });
    await person.click(theirs, "note");
    const words = "the quick brown fox jumps over the lazy dog";
    async function work() {
      await agent.ok("type", { selector: "#note", text: "from the agent" });
      await agent.ok("click", { selector: "#stamp" });
      assert.equal((await agent.ok("screenshot")).images.length, 1);
      const second = await agent.ok("tabs", { action: "open", url: site.url("/ledger.html") });
      assertHolds(second, "Balance");
      const listed = await agent.ok("tabs", { action: "list" });
      await agent.ok("tabs", { action: "select", tab: tab(listed, "Desk") });
      await agent.ok("tabs", { action: "close", tab: tab(listed, "Ledger") });
    }
    await Promise.all([person.type(words), work()]);

    await until("their words", async () => (await theirs.tell("value", "note")) === words);
    assert.equal(await site.tell("value", "note"), "from the agent");
    assert.ok(await theirs.tell("in-front"));
  });

  await step("the user's download goes where it always did", async () => {
    await person.click(theirs, "file");
    await until(
      "their file",
      async () => (await saved(chrome.downloads, "statement.csv")) === ATTACHMENT,
    );
    assertLacks(await agent.ok("downloads", { action: "list" }), "statement");
    assert.equal(await saved(workspace, "downloads/statement.csv"), undefined);
  });

  await step("the agent's download lands in the workspace", async () => {
    const clicked = await agent.ok("click", { selector: "#file" });
    if (!clicked.text.includes("downloads/statement.csv"))
      await agent.ok("downloads", { action: "wait" });
    assert.equal(await saved(workspace, "downloads/statement.csv"), ATTACHMENT);
    assert.ok((await readdir(chrome.downloads)).includes("statement.csv"));
  });

  await step(
    "a second session asks, then shares the connection and sees no tab of the first",
    async () => {
      await agent.finish("Archived.");
      await app.send("/new");
      scene.model.add(newConversation);
      await scene.begin();
      assertHolds(await scene.attach(site.url("/inbox"), { prompts: false }), "Inbox of ada");
      assert.equal(await connections(), 1);
      assertLacks(await agent.ok("tabs", { action: "list" }), "Desk");
      await untouched();
    },
  );

  await step("a tab that the user closed is an error, never a move to another tab", async () => {
    const ours = (await observer.tabs()).find(({ title }) => title === "Inbox");
    await observer.send("Target.closeTarget", { targetId: ours.id });
    await until("the tab to close", async () =>
      (await observer.tabs()).every(({ id }) => id !== ours.id),
    );

    const clicks = (await theirs.seen("click")).length;
    await agent.refused("click", { selector: "#stamp" }, /closed/);
    await agent.refused("get_content", {}, /closed/);
    assert.equal((await theirs.seen("click")).length, clicks);
    await untouched();
  });

  await step(
    "the user's own tab is lent by a card, for one run, and is never closed or replaced",
    async () => {
      const listing = agent.ok("tabs", { action: "list", all: true });
      await app.answer(/your own tabs/, "Allow once");
      const id = tab(await listing, "Their desk");
      await untouched();

      const selected = agent.ok("tabs", { action: "select", tab: id });
      await app.answer(/Their desk/, "Allow once");
      assertHolds(await selected, 'button "Stamp"');
      await agent.refused("tabs", { action: "close", tab: id }, /user's own/);
      await agent.finish("Seen.");
      await agent.start("Look again");
      await agent.refused("get_content", {}, /No page/);

      const again = agent.ok("tabs", { action: "select", tab: id });
      await app.answer(/Their desk/, "Allow once");
      await again;
      assertHolds(await agent.ok("navigate", { url: site.url("/inbox") }), "went back to the user");
      assert.equal((await observer.tabs()).find(({ id }) => id === ownTab.id).url, ownTab.url);
    },
  );

  await step(
    "after Chrome restarts, the loss is named, and the next page asks and reconnects",
    async () => {
      await agent.ok("navigate", { url: site.url("/inbox") });
      await chrome.quit();
      await agent.refused("get_content", {}, /connection/);
      await scene.openChrome();
      assertHolds(await scene.attach(site.url(withQuery("/inbox", { again: 1 }))), "Inbox of ada");
    },
  );

  await step(
    "letting go closes the connection and no tab, and says how to turn debugging off",
    async () => {
      await agent.ok("reset");
      await until(
        "the connection to close",
        async () => (await connectionsTo(chrome.port)).length === 0,
      );
      await agent.finish("Let go.");
      assertHolds(
        await app.find("log", "Conversation"),
        "untick it at chrome://inspect/#remote-debugging",
      );
      assert.match(await chrome.title(), /Their desk/);
    },
  );
});
