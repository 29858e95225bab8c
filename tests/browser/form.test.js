import assert from "node:assert/strict";
import { test } from "node:test";
import { ANY, ref } from "../support/mcp.js";
import { assertHolds, sharedReins } from "./harness.js";

const setUp = sharedReins();

function fill(page, values) {
  const fields = Object.entries(values).map(([name, value]) => ({
    ref: ref(page, ANY, name),
    value,
  }));
  return { action: "fill", fields, submit: ref(page, "button", "Review") };
}

test("one call fills and submits a form", async (t) => {
  const { reins, site, open } = await setUp(t);
  const page = await open("/order.html");
  const values = {
    Name: "Ada",
    Copies: 3,
    Remarks: "None",
    Size: "Large",
    "Gift wrap": true,
    Express: true,
  };

  assertHolds(await reins.ok("form", fill(page, values)), "Ready for review");
  assert.deepEqual(await site.seen("submitted"), [
    {
      customer: "Ada",
      company: "",
      vat: "",
      copies: "3",
      remarks: "None",
      size: "Large",
      wrap: "on",
      speed: "express",
    },
  ]);
});

test("a fill takes selectors, and does not submit unasked", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/order.html");

  await reins.ok("form", { action: "fill", fields: [{ selector: "#customer", value: "Ada" }] });
  assert.equal(await site.tell("value", "customer"), "Ada");
  assert.deepEqual(await site.seen("submitted"), []);
});

test("a fill stops at a field that vanished, and says what was set", async (t) => {
  const { reins, site, open } = await setUp(t);
  const values = { Name: "Ada", Company: "None", "VAT number": "GB1", Remarks: "Late" };

  const result = await reins.refused("form", fill(await open("/order.html"), values), /VAT number/);
  assertHolds(result, "Name", "Company");
  assert.equal(await site.tell("value", "customer"), "Ada");
  assert.equal(await site.tell("value", "remarks"), "Fragile");
  assert.deepEqual(await site.seen("submitted"), []);
});

test("a fill does not submit after a value that did not fit", async (t) => {
  const { reins, site, open } = await setUp(t);
  await reins.refused(
    "form",
    fill(await open("/order.html"), { Name: "Ada", Size: "Huge" }),
    /Medium/,
  );
  assert.deepEqual(await site.seen("submitted"), []);
});

for (const [input, id, held] of [
  [{ action: "select", value: "Medium" }, "size", "Medium"],
  [{ action: "append", value: ", keep dry" }, "remarks", "Fragile, keep dry"],
  [{ action: "clear" }, "remarks", ""],
  [{ action: "check" }, "express", true],
]) {
  test(`form ${input.action} sets one field`, async (t) => {
    const { reins, site, open } = await setUp(t);
    await open("/order.html");

    await reins.ok("form", { ...input, selector: `#${id}` });
    assert.deepEqual((await site.seen("input")).at(-1), { field: id, value: held });
  });
}

test("check sets a state and does not toggle it", async (t) => {
  const { reins, site, open } = await setUp(t);
  const page = await open("/order.html");

  for (const target of [ref(page, "checkbox", "Gift wrap"), ref(page, "switch", "Updates")]) {
    for (const checked of [true, true, false, false]) {
      await reins.ok("form", { action: "check", ref: target, checked });
    }
  }
  assert.deepEqual(
    (await site.seen("change")).map(({ value }) => value),
    [true, false],
  );
  assert.deepEqual(await site.seen("updates"), ["true", "false"]);
});

test("inspect lists values, options and limits, and touches nothing", async (t) => {
  const { reins, site, open } = await setUp(t);
  await open("/order.html");

  for (const target of [{}, { selector: "#order" }]) {
    const result = await reins.ok("form", { action: "inspect", ...target });
    assertHolds(result, "required", "Fragile", "Small", "Medium", "Large");
    assert.match(result.text, /"Copies".*\b25\b/);
  }
  await site.flush();
  assert.deepEqual(site.events, []);
});
