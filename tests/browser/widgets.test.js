import assert from "node:assert/strict";
import { test } from "node:test";
import { ANY, ref } from "../support/mcp.js";
import { assertHolds, assertLacks, sharedReins } from "./harness.js";

const setUp = sharedReins();

test("replacing and clearing a controlled input changes React's state", async (t) => {
  const { reins, site, open } = await setUp(t);
  const name = ref(await open("/profile.html"), "textbox", "Name");

  await reins.ok("type", { ref: name, text: "Ada" });
  assert.equal((await site.tell("state")).name, "Ada");
  await reins.ok("form", { action: "clear", ref: name });
  assert.equal((await site.tell("state")).name, "");
});

test("a fill reaches React's state for every kind of field", async (t) => {
  const { reins, site, open } = await setUp(t);
  const page = await open("/profile.html");
  const values = { Name: "Ada", Bio: "", Born: "1815-12-10", Plan: "Team", Newsletter: true };
  const fields = Object.entries(values).map(([name, value]) => ({
    ref: ref(page, ANY, name),
    value,
  }));

  await reins.ok("form", { action: "fill", fields });
  const expected = { name: "Ada", bio: "", born: "1815-12-10", plan: "Team", news: true };
  assert.deepEqual(await site.tell("state"), expected);
});

test("the result shows when React put the old value back", async (t) => {
  const { reins, open } = await setUp(t);
  const account = ref(await open("/profile.html"), "textbox", "Account");
  assertHolds(await reins.call("type", { ref: account, text: "B-200" }), '"A-100"');
});

for (const [editor, path] of [
  ["ProseMirror", "/prosemirror.html"],
  ["a beforeinput editor", "/editor.html"],
]) {
  for (const [behaviour, input, model] of [
    ["replaces the text", { text: "New words" }, "New words"],
    ["writes several lines", { text: "One\nTwo" }, "One\nTwo"],
    ["appends", { text: ", and more", append: true }, "Old opening\nOld ending, and more"],
    ["clears the text", { text: "" }, ""],
  ]) {
    test(`type ${behaviour} in ${editor}`, async (t) => {
      const { reins, site, open } = await setUp(t);
      await reins.ok("type", { ref: ref(await open(path), "textbox", "Draft"), ...input });
      assert.equal(await site.tell("model"), model);
    });
  }
}

for (const query of ["on=input", "on=keyup", "on=input&remote"]) {
  test(`a debounced autocomplete's options are in the result of typing (${query})`, async (t) => {
    const { reins, site, open } = await setUp(t);
    const city = ref(await open(`/autocomplete.html?${query}`), "combobox", "City");

    const typed = await reins.ok("type", { ref: city, text: "Li" });
    assertHolds(typed, 'option "Lisbon"');
    assertLacks(typed, "London");
    await reins.ok("click", { ref: ref(typed, "option", "Lille") });
    assert.deepEqual(await site.seen("chosen"), ["Lille"]);
  });
}

test("a custom listbox's options are listed and clickable, out of view too", async (t) => {
  const { reins, site, open } = await setUp(t);
  const opener = ref(await open("/listbox.html"), ANY, "Choose a year");

  const opened = await reins.ok("click", { ref: opener });
  await reins.ok("click", { ref: ref(opened, "option", "2019") });
  assert.deepEqual(await site.seen("chosen"), ["2019"]);
});

test("scrolling a virtualised list returns its new rows", async (t) => {
  const { reins, site, open } = await setUp(t);
  const scroller = ref(await open("/virtual.html"), ANY, "Tickets");

  const scrolled = await reins.ok("scroll", { ref: scroller, dy: 150_000 });
  await reins.ok("click", { ref: ref(scrolled, "button", "Ticket 5004") });
  assert.deepEqual(await site.seen("click"), ["ticket-5004"]);

  assertHolds(await reins.ok("scroll", { ref: scroller, dy: 1_000_000 }), '"Ticket 10000"');
});

test("scroll moves both ways on both axes", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/virtual.html");

  await reins.ok("scroll", { selector: "#scroller", dx: 200, dy: 600 });
  await reins.ok("scroll", { selector: "#scroller", dx: -50, dy: -300 });
  assert.deepEqual(await site.tell("position"), { x: 150, y: 300 });
});
