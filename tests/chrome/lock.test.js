import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertHolds, assertLacks, withQuery } from "../browser/harness.js";
import { stepsOf } from "../support/app/index.js";

import { setUpChrome } from "./harness.js";

const PASSWORD = "only-ada-knows-this";

test("the lock on a tab in the user's Chrome, and each way out of it", async (t) => {
  const { app, agent, person, site, model, home, ...scene } = await setUpChrome(t);
  const step = stepsOf(t);
  const inner = await scene.anotherSite("127.0.0.2");
  const desk = site.url(withQuery("/desk.html", { frame: inner.url("/desk.html") }));
  await scene.openChrome();
  await scene.begin(`Work on ${site.origin} and ${inner.origin}`);
  await scene.attach(desk);
  await person.press("ctrl+2");

  /** The agent's click comes last, so by the time it is reported the person's would have been. */
  async function assertLocked() {
    await person.untilFramed(site);
    await Promise.all([site, inner].map((part) => part.flush()));
    for (const part of [site, inner]) part.events.length = 0;
    await person.click(site, "note");
    await person.press("a", "Return", "Next", "ctrl+v");
    await person.scrollAt(site, "note");
    await person.click(inner, "stamp", site);
    await person.press("b");
    await agent.ok("click", { selector: ".outer #stamp" });

    await Promise.all([site, inner].map((part) => part.flush()));
    assert.deepEqual(site.events, [{ name: "click", value: "stamp" }]);
    assert.deepEqual(inner.events, []);
    assert.equal(await site.tell("scrolled"), 0);
  }

  async function assertFree() {
    await person.untilUnframed(site);
    site.events.length = 0;
    await person.click(site, "note");
    await person.press("z", "Tab");
    await site.waitFor("change");
    assert.deepEqual(await site.seen("click"), ["note"]);
  }

  await step("the user's clicks, keys and wheel reach neither page nor frame", assertLocked);

  await step(
    "the agent's keys do, while the user hammers on theirs and uses an input method",
    async () => {
      const text = "Zoë typed this";
      await Promise.all([
        person.type("x".repeat(100)),
        agent.ok("type", { selector: ".outer #note", text }),
      ]);
      await person.press("dead_acute", "e", "ctrl+shift+u", "4", "1", "Return");
      await person.type("李é");
      await agent.ok("press_key", { key: "!" });
      assert.equal(await site.tell("value", "note"), `${text}!`);
      assert.ok(!(await site.seen("key")).includes("x"));
    },
  );

  await step("the lock survives navigation", async () => {
    await agent.ok("navigate", { action: "reload" });
    await inner.waitFor("shown");
    await assertLocked();
  });

  await step(
    "Esc three times frees the tab, and holds the run until the user resumes",
    async () => {
      agent.lastCall("browser_wait_for", { text: "never there", timeoutMs: 30_000 });
      await app.find("button", /never there/);
      await person.press("Escape", "Escape", "Escape");
      await app.find("button", "Resume");
      await assertFree();

      const request = await agent.start(() => app.click("button", "Resume"));
      assert.ok(request.lastResult.isError);
      await agent.ok("get_content");
      await assertLocked();
    },
  );

  await step("in a hand-over the user signs in, and the password goes nowhere", async () => {
    const input = { question: "Please sign in", handOver: true };
    await agent.ok("execute_js", {
      expression: "onkeydown = ({ key }) => sessionStorage.keys += key; 0",
    });
    await agent.refused("agent_ask_user", input, /Reload the page/);
    await agent.ok("navigate", { action: "reload" });
    const handed = agent.ok("agent_ask_user", input);
    assertHolds(
      await app.find("region", /^Your turn/),
      "Please sign in",
      new URL(site.origin).host,
    );
    await app.click("button", "Show the tab");
    await person.untilUnframed(site);
    await person.click(site, "password");
    await person.type(PASSWORD);
    await person.press("Tab");
    await site.waitFor("change", ({ value }) => value === PASSWORD);
    await app.click("button", "Hand back");
    assertHolds(await handed, "handed the tab back");

    assertHolds(await agent.ok("get_content"), '"Password"');
    await agent.ok("form", { action: "inspect", selector: ".outer" });
    await agent.refused("type", { selector: ".outer #password", text: "guess" }, /password/i);
    assertLacks({ text: JSON.stringify(model.requests.at(-1).body) }, PASSWORD);
    const files = await readdir(home, { recursive: true, withFileTypes: true });
    for (const file of files.filter((entry) => entry.isFile())) {
      assert.ok(!(await readFile(join(file.parentPath, file.name))).includes(PASSWORD), file.name);
    }
    await assertLocked();
  });

  await step("the end of the run frees the tab", async () => {
    await agent.finish("Done.");
    await assertFree();
  });

  await step("so does killing Reins", async () => {
    await agent.start("Once more");
    await agent.ok("get_content");
    await assertLocked();
    await app.kill();
    await assertFree();
    await person.click(inner, "stamp", site);
    await inner.waitFor("click");
  });
});
