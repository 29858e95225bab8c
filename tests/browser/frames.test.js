import assert from "node:assert/strict";
import { test } from "node:test";
import { ref } from "../support/mcp.js";
import { assertHolds, assertInOrder, sharedReins, siteFor, withQuery } from "./harness.js";

const setUp = sharedReins();
const framed = (src) => withQuery("/framed.html", { src });

for (const name of ["open", "closed", "nested"]) {
  test(`a shadow root is read and driven inline (${name})`, async (t) => {
    const { reins, site, open } = await setUp(t);
    const page = await open("/shadow.html");
    assertInOrder(page, "Before the cards", `Inside ${name}`, "After the cards");

    await reins.ok("type", { ref: ref(page, "textbox", `Note ${name}`), text: "hello" });
    assertHolds(
      await reins.ok("click", { ref: ref(page, "button", `Keep ${name}`) }),
      `Kept ${name}`,
    );
    assert.deepEqual(await site.seen("kept"), [{ name, note: "hello" }]);
    assertHolds(await reins.ok("get_content", { query: "Keep" }), `button "Keep ${name}"`);
  });
}

const origins = {
  "same-origin": (t, site) => site,
  "same-site cross-origin": (t) => siteFor(t),
  "cross-site": (t) => siteFor(t, { host: "127.0.0.2" }),
};

for (const [kind, innerSite] of Object.entries(origins)) {
  async function openFramed(t, path, text) {
    const { reins, site, open } = await setUp(t);
    const inner = await innerSite(t, site);
    await open(framed(inner.url(path)));
    assertHolds(await reins.ok("wait_for", { text, timeoutMs: 30_000 }), "found: true");
    return { reins, site, inner, page: await reins.ok("get_content") };
  }

  test(`a ${kind} frame is read and driven inline`, async (t) => {
    const { reins, inner, page } = await openFramed(t, "/signup.html", "bookbinding");
    assertInOrder(page, "Before the frame", 'button "Save"', "After the frame");
    assertHolds(await reins.ok("get_content", { query: "Email" }), 'textbox "Email"');
    assertHolds(await reins.ok("frames"), inner.url("/signup.html"));

    await reins.ok("type", { ref: ref(page, "textbox", "Name"), text: "Ada" });
    assertHolds(await reins.ok("click", { ref: ref(page, "button", "Save") }), "Saved");
    assert.deepEqual(await inner.seen("saved"), [{ name: "Ada", email: "" }]);
  });

  test(`a ${kind} frame below the fold is scrolled to`, async (t) => {
    const { reins, site, inner, page } = await openFramed(t, "/people.html", "Carol");
    await site.tell("push-down");

    await reins.ok("click", { ref: ref(page, "button", "Delete", "Alice") });
    assert.deepEqual(await inner.seen("deleted"), ["Alice"]);
  });

  test(`a ${kind} frame's targets can be stale, or covered by its parent`, async (t) => {
    const { reins, site, inner, page } = await openFramed(t, "/people.html", "Carol");
    await inner.tell("sort");
    await reins.refused("click", { ref: ref(page, "button", "Delete", "Bob") }, /stale/i);

    await site.tell("cover");
    await reins.refused("click", { ref: ref(page, "button", "Delete", "Carol") }, /covered/i);
    assert.deepEqual(await inner.seen("click"), []);
    assert.deepEqual(await site.seen("click"), []);
  });
}

test("a frame inside a cross-site frame is driven", async (t) => {
  const { reins, site, open } = await setUp(t);
  const middle = await siteFor(t, { host: "127.0.0.2" });
  await open(framed(middle.url(framed(site.url("/people.html")))));
  await reins.ok("wait_for", { text: "Carol", timeoutMs: 30_000 });

  await reins.ok("click", { ref: ref(await reins.ok("get_content"), "button", "Delete", "Bob") });
  assert.deepEqual(await site.seen("deleted"), ["Bob"]);
});
