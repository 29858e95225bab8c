import assert from "node:assert/strict";
import { test } from "node:test";
import { elements, ref } from "../support/mcp.js";
import { assertHolds, sharedReins, withQuery } from "./harness.js";

const setUp = sharedReins();

for (const layout of ["table", "list", "divs"]) {
  for (const labels of ["same", "named"]) {
    const deleteBob = (read) =>
      labels === "named" ? ref(read, "button", "Delete Bob") : ref(read, "button", "Delete", "Bob");

    test(`a node that React gave to another row is stale (${layout}, ${labels} labels)`, async (t) => {
      const { reins, site, open } = await setUp(t);
      const before = deleteBob(await open(withQuery("/people.html", { layout, labels })));
      await site.tell("sort");

      assertHolds(await reins.refused("click", { ref: before }, /stale/i), "Alice");
      assert.deepEqual(await site.seen("deleted"), []);

      await reins.ok("click", { ref: deleteBob(await reins.ok("get_content")) });
      assert.deepEqual(await site.seen("deleted"), ["Bob"]);
    });
  }

  for (const sortOn of ["onMouseEnter", "onPointerDown", "onMouseDown", "onFocus", "onMouseUp"]) {
    test(`a re-render during the click deletes nobody (${layout}, ${sortOn})`, async (t) => {
      const { reins, site, open } = await setUp(t);
      // The pointer may still rest where the last test clicked, and would sort the list on load.
      await reins.ok("hover", { ref: ref(await open("/signup.html"), "button", "Save") });
      const page = await open(withQuery("/people.html", { layout, sortOn }));

      await reins.refused("click", { ref: ref(page, "button", "Delete", "Bob") }, /stale/i);
      assert.deepEqual(await site.seen("deleted"), []);
    });
  }
}

test("a node that moved with its row is still good", async (t) => {
  const { reins, site, open } = await setUp(t);
  const page = await open("/people.html?keys=name");
  await site.tell("sort");

  await reins.ok("click", { ref: ref(page, "button", "Delete", "Bob") });
  assert.deepEqual(await site.seen("deleted"), ["Bob"]);
});

test("repeating a delete does not take the row that moved up", async (t) => {
  const { reins, site, open } = await setUp(t);
  const bob = ref(await open("/people.html"), "button", "Delete", "Bob");

  await reins.ok("click", { ref: bob });
  await reins.refused("click", { ref: bob }, /stale/i);
  assert.deepEqual(await site.seen("deleted"), ["Bob"]);
});

test("a later read does not rebind an old ref", async (t) => {
  const { reins, site, open } = await setUp(t);
  const bob = ref(await open("/people.html"), "button", "Delete", "Bob");
  await site.tell("sort");

  assert.notEqual(ref(await reins.ok("get_content"), "button", "Delete", "Alice"), bob);
  await reins.refused("click", { ref: bob }, /stale/i);
  assert.deepEqual(await site.seen("deleted"), []);
});

test("no tool writes into a field that now belongs to another row", async (t) => {
  const { reins, site, open } = await setUp(t);
  const note = ref(await open("/people.html"), "textbox", "Note", "Bob");
  await site.tell("sort");

  await reins.refused("type", { ref: note, text: "late" }, /stale/i);
  await reins.refused("press_key", { ref: note, key: "x" }, /stale/i);
  await reins.refused("form", { action: "fill", fields: [{ ref: note, value: "late" }] }, /stale/i);
  assert.deepEqual(await site.seen("note"), []);
});

for (const [situation, command, name] of [
  ["a confirm dialog reused for someone else", "ask-about-alice", "Confirm"],
  ["a button whose name changed", "rename", "Follow"],
  ["a button whose role changed", "change-role", "Mute"],
  ["a button replaced by its twin", "replace", "Archive"],
  ["a button that is gone", "remove", "Archive"],
]) {
  test(`${situation} is stale`, async (t) => {
    const { reins, site, open } = await setUp(t);
    const page = await open("/reused.html");
    await site.tell(command);

    await reins.refused("click", { ref: ref(page, "button", name) }, /stale/i);
    assert.deepEqual(await site.seen("click"), []);
  });
}

test("a ref from before a reload is stale", async (t) => {
  const { reins, site, open } = await setUp(t);
  const save = ref(await open("/signup.html"), "button", "Save");
  await reins.ok("navigate", { action: "reload" });

  await reins.refused("click", { ref: save }, /stale/i);
  assert.deepEqual(await site.seen("click"), []);
});

test("ref numbers are not reused across pages, tabs or a reset", async (t) => {
  const { reins, site, open } = await setUp(t);
  const reads = [
    await open("/signup.html"),
    await open("/people.html"),
    await open("/signup.html"),
  ];
  await reins.ok("tabs", { action: "open", url: site.url("/signup.html") });
  reads.push(await reins.ok("get_content"));
  await reins.ok("reset");
  reads.push(await open("/signup.html"));

  const refs = reads.flatMap(elements).map((line) => line.ref);
  assert.ok(refs.length >= 18);
  assert.deepEqual(refs, [...new Set(refs)]);
});
