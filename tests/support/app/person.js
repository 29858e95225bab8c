import { until } from "../until.js";

const FRAME_COLOUR = [0xe3, 0xa4, 0x55];

/** Someone at the keyboard and mouse of `desktop`, in the browser window with this id. */
export function personAt(desktop, windowId) {
  const xdotool = (...command) => desktop.run("xdotool", ...command);
  const inWindow = async (...command) =>
    xdotool("windowactivate", "--sync", await windowId(), ...command);

  /** `site` serves `desk.html`. `parent` serves the page whose frame that is. */
  async function pointAt(site, id, parent) {
    const box = await site.tell("where", id);
    const frame = parent ? await parent.tell("where", "frame") : { left: 0, top: 0 };
    return [frame.left + box.left + box.width / 2, frame.top + box.top + box.height / 2].map(
      Math.round,
    );
  }

  /** Whether the left edge of the page is drawn in the colour of Reins's frame. */
  async function seesFrame(site) {
    const [x, y] = (await site.tell("where", "note")).origin.map(Math.round);
    const colour = await desktop.pixel(x + 1, y + 200);
    return colour.every((part, index) => Math.abs(part - FRAME_COLOUR[index]) < 24);
  }

  const press = (...keys) => inWindow("key", ...keys);
  const type = (text) => inWindow("type", text);

  return {
    press,
    type,
    raise: inWindow,
    seesFrame,
    untilFramed: (site) => until("the frame", () => seesFrame(site)),
    untilUnframed: (site) => until("the frame to go", async () => !(await seesFrame(site))),
    clickAt: (x, y) => inWindow("mousemove", x, y, "click", 1),
    click: async (...target) => inWindow("mousemove", ...(await pointAt(...target)), "click", 1),
    doubleClick: async (...target) =>
      inWindow("mousemove", ...(await pointAt(...target)), "click", "--repeat", 2, 1),
    scrollAt: async (...target) => inWindow("mousemove", ...(await pointAt(...target)), "click", 5),

    async go(url) {
      await press("ctrl+l");
      await type(url);
      // Delete drops whatever the address bar has completed.
      await press("Delete", "Return");
    },
  };
}
