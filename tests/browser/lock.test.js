import assert from "node:assert/strict";
import { test } from "node:test";
import { startDesktop } from "../support/app/desktop.js";
import { personAt } from "../support/app/person.js";
import { endingsOf } from "../support/endings.js";
import { ref, serve } from "../support/mcp.js";
import { sandbox } from "../support/sandbox.js";
import { until } from "../support/until.js";
import { assertLacks, siteFor, withQuery } from "./harness.js";

/** `reins serve` with a window, and someone in front of it. */
async function setUp(t, browser) {
  const atEnd = endingsOf(t);
  const box = await sandbox({ config: { tools: { browser: { mode: "headed", ...browser } } } });
  atEnd(box.remove);
  const desktop = await startDesktop(box.env, atEnd);
  const reins = await serve({ box, env: desktop.env });
  atEnd(reins.close);
  const site = await siteFor(t);
  const windowId = () => desktop.findWindow("--name", " - Chrom");
  const open = (path) => reins.ok("navigate", { url: site.url(path), timeoutMs: 30_000 });
  return { reins, site, open, desktop, person: personAt(desktop, windowId) };
}

test("the overlay is on the screen, and in no read, change or screenshot", async (t) => {
  const { reins, site, open, person } = await setUp(t, { lockLapseSecs: 2 });
  const results = [await open("/desk.html"), await reins.ok("click", { selector: "h1" })];
  results.push(await reins.ok("get_content"), await reins.ok("get_content", { query: "Reins" }));
  await person.untilFramed(site);
  const [locked] = (await reins.ok("screenshot")).images;
  for (const result of results) assertLacks(result, "controlling", "Esc");

  await person.untilUnframed(site);
  const [again] = (await reins.ok("screenshot")).images;
  assert.ok(locked.equals(again), "the badge or a ripple is in a screenshot");
});

test("the lock lapses after the last call, and the next call locks again", async (t) => {
  const { reins, site, open, person } = await setUp(t, { lockLapseSecs: 3 });
  await open("/desk.html");
  await person.untilFramed(site);
  await person.untilUnframed(site);
  await person.click(site, "stamp");
  await site.waitFor("click");

  const waiting = reins.ok("wait_for", { text: "never there", timeoutMs: 5000 });
  await person.untilFramed(site);
  await person.click(site, "note");
  await waiting;
  assert.ok(await person.seesFrame(site));
  assert.deepEqual(await site.seen("click"), ["stamp"]);
});

test("with no window of Reins, Esc three times holds every call until Resume in the page", async (t) => {
  const { reins, site, open, person } = await setUp(t);
  await open("/desk.html");
  await person.click(site, "note");
  await person.press("Escape", "Escape");
  await reins.ok("click", { selector: "#stamp" });

  const waiting = reins.call("wait_for", { text: "never there", timeoutMs: 30_000 });
  await person.press("Escape", "Escape", "Escape");
  assert.ok((await waiting).isError);
  for (const tool of ["get_content", "reset"]) await reins.refused(tool, {}, /took|taken/);
  await person.click(site, "note");
  await site.waitFor("click", (id) => id === "note");

  await until("Resume to be pressed", async () => {
    await person.clickAt(...(await site.tell("resume-button")));
    return !(await reins.call("get_content")).isError;
  });
  await person.untilFramed(site);
});

test("a page cannot shake the lock off, or press Esc for the user", async (t) => {
  const { reins, site, open, person } = await setUp(t);
  await open("/desk.html");
  const expression = `for (let i = 0; i < 3; i++) dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
    document.querySelector("html > div").remove(); typeof reinsSignal`;
  assert.match((await reins.ok("execute_js", { expression })).text, /undefined/);

  await person.untilFramed(site);
  await person.click(site, "note");
  await reins.ok("click", { selector: "#stamp" });
  assert.deepEqual(await site.seen("click"), ["stamp"]);
});

test("every kind of the agent's input passes the lock", async (t) => {
  const { reins, site, open, person } = await setUp(t);
  const inner = await siteFor(t, { host: "127.0.0.2" });
  await open(withQuery("/framed.html", { src: inner.url("/desk.html") }));
  await reins.ok("wait_for", { text: "Stamp" });
  const name = ref(await reins.ok("get_content"), "textbox", "Note");
  await reins.ok("type", { ref: name, text: "Zoë 李" });
  await reins.ok("press_key", { ref: name, key: "Backspace" });
  assert.equal(await inner.tell("value", "note"), "Zoë ");

  await open("/desk.html");
  await reins.ok("execute_js", { expression: `stamp.ondblclick = () => report("double"); 0` });
  await person.doubleClick(site, "stamp");
  await reins.ok("click", { selector: "#stamp", clicks: 2 });
  assert.equal((await site.seen("double")).length, 1);
  await reins.ok("scroll", { dy: 300 });
  assert.equal(await site.tell("scrolled"), 300);
});
