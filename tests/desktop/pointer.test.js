import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHolds } from "../browser/harness.js";
import { stepsOf } from "../support/app/index.js";
import { ofType, setUpDesktop } from "./harness.js";

const SHIFT = 1;

test("the pointer lands where the model meant, on a downscaled screenshot", async (t) => {
  const scene = await setUpDesktop(t, { size: "1920x1080" });
  const { app, agent, pointing: computer, pixelFor, scale } = scene;
  const step = stepsOf(t);
  const target = await scene.recorder("Easel", { x: 50, y: 20, width: 1800, height: 900 });
  const presses = async () => ofType(await target.take(), "ButtonPress");
  await scene.begin();
  let shot;

  await step("coordinates need a screenshot, which lists the displays", async () => {
    await computer.refused("click", { x: 100, y: 100 }, /computer_screenshot/);
    shot = await computer.ok("screenshot");
    assertHolds(shot, "1429 x 804", `1920 x 1080 at 0, 0, scale ${scale}`);
  });

  await step("clicks are within a pixel, with the button and count asked for", async () => {
    for (const [x, y, input, buttons] of [
      [70, 70, {}, [1]],
      [1840, 900, { button: "right" }, [3]],
      [961, 333, { clicks: 2 }, [1, 1]],
    ]) {
      await computer.ok("click", { ...pixelFor(shot, x, y), ...input });
      const pressed = await presses();
      assert.deepEqual(
        pressed.map(({ button }) => button),
        buttons,
      );
      assert.ok(
        Math.abs(pressed[0].x - x) <= 1 && Math.abs(pressed[0].y - y) <= 1,
        JSON.stringify(pressed),
      );
    }
  });

  await step("after a zoom, coordinates are in the zoomed picture, and exact", async () => {
    const region = { x: 714, y: 402, width: 100, height: 100 };
    assertHolds(await computer.ok("screenshot", { region }), "a region of");
    // Both were written from the zoomed picture, though the first brings a new one.
    const click = (x, y) => ["computer_click", { x: Math.ceil(x * scale), y: y * scale }];
    await scene.whileAllowing(agent.together(click(17, 30), click(27, 30)));
    assert.deepEqual(
      (await presses()).map(({ x, y }) => [x, y]),
      [
        [977, 570],
        [987, 570],
      ],
    );
  });

  await step("move, scroll and drag", async () => {
    await computer.ok("move", { x: 200, y: 200 });
    const moved = await target.take();
    assert.deepEqual(moved, ofType(moved, "MotionNotify"));
    assert.deepEqual([moved.at(-1).x, moved.at(-1).y], [269, 269]);

    await computer.ok("scroll", { x: 200, y: 200, dy: 3 });
    await computer.ok("scroll", { x: 200, y: 200, dx: 1, dy: -1 });
    assert.deepEqual(
      (await presses()).map(({ button }) => button),
      [5, 5, 5, 7, 4],
    );

    await computer.ok("drag", { from: { x: 100, y: 100 }, to: { x: 300, y: 150 }, hold: "Shift" });
    const events = await target.take();
    const ends = events.filter(({ type }) => type.startsWith("Button"));
    assert.deepEqual(
      ends.map(({ x, y, state }) => [x, y, state & SHIFT]),
      [
        [135, 135, SHIFT],
        [403, 202, SHIFT],
      ],
    );
    assert.ok(ofType(events, "MotionNotify").length > 10);
    assert.equal(events.at(-1).type, "KeyRelease");
  });

  await step("bad input is refused before anything is sent", async () => {
    const at = { x: 100, y: 100 };
    for (const [tool, input, reason] of [
      ["click", { x: 1429, y: 10 }, /outside the screenshot/],
      ["click", { x: -1, y: 10 }, /outside the screenshot/],
      ["click", { x: 10 }, /both/],
      ["click", { ...at, clicks: 9 }, /1, 2 or 3/],
      ["click", { ...at, hold: "Hyper" }, /not a modifier/],
      ["click", { ref: "e999" }, /not a ref|a ref cannot be pointed at/],
      ["drag", { from: at, to: { x: 5, y: 1e12 } }, /outside the screenshot/],
      ["scroll", { ...at, dy: -2147483648 }, /wheel steps/],
      ["key", { key: "Ctrl+Banana" }, /"Banana" is not a key/],
      ["key", { key: "Ctrl+Alt+Shift+K" }, /take-back key/],
      ["type", { text: "x".repeat(20_001) }, /20000/],
      ["type", { text: "a\u001b" }, /control character/],
      ["screenshot", { displayId: 77777 }, /no such display[^]*1920 x 1080/],
      ["screenshot", { region: { x: 1400, y: 0, width: 100, height: 100 } }, /must lie within/],
      ["windows", { focus: "w1" }, /No such window/],
    ]) {
      await computer.refused(tool, input, reason);
    }
    assert.deepEqual(await target.take(), []);
  });

  await step("switching the family off denies the next call", async () => {
    await app.send("/computer off");
    await computer.refused("click", { x: 100, y: 100 }, /denied[^]*Desktop control is off/);
    assert.deepEqual(await target.take(), []);
    await agent.finish("Done.");
  });
});
