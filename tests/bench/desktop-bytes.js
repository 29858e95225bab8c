// The bytes that a desktop errand of 14 turns sends to its model, and how much of them a cache holds.
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { setUpDesktop } from "../desktop/harness.js";
import { say } from "../support/model/index.js";
import { until } from "../support/until.js";
import { asTest } from "./timing.js";

const key = (name) => ({ name: "computer_key", args: { key: name } });
const type = (text) => ({ name: "computer_type", args: { text } });

await asTest(async (lifetime) => {
  const scene = await setUpDesktop(lifetime, { size: "1920x1080" });
  const { app, model, workspace, xdotool } = scene;
  const file = join(workspace, "terms.txt");
  await copyFile("/usr/share/common-licenses/GPL-3", file);
  const editor = await scene.launch("mousepad", ["--disable-server", file], "terms.txt");
  await xdotool("windowsize", editor.id, 1300, 1000);
  const turns = [
    [{ name: "tool_search", args: { query: "desktop screenshot type key" } }],
    [{ name: "computer_screenshot" }],
    [{ name: "computer_click", args: { x: 500, y: 400 } }],
    ...[1, 2, 3].flatMap((n) => [
      [key("PageDown")],
      [key("End"), type(` (note ${n})`)],
      [key("PageDown")],
    ]),
    [key("Control+s")],
  ];
  model.add(...turns.map((calls) => ({ calls })), say("The notes are in."));
  const { requests } = model;
  await app.send("Add three notes to the terms");
  await xdotool("windowactivate", editor.id);
  await until("the last turn", () => requests.length === 14, 120_000);
  const failed = requests.at(-1).results.find((result) => result.isError);
  if (failed) throw new Error(failed.text);
  const sizes = requests.map(({ body }) => JSON.stringify(body).length);
  const counts = requests.map(({ images }) => images.length);
  const drops = counts.filter((count, at) => count < counts[at - 1]).length;
  const total = sizes.reduce((sum, size) => sum + size);
  const picture = requests.at(-1).images.at(-1).bytes.length;
  console.log(
    `${sizes.length} requests, ${(total / 1e6).toFixed(2)} MB; the last picture ${Math.round(picture / 1000)} KB; ` +
      `pictures in each: ${counts.join(" ")}; ${drops} requests rewrite the history`,
  );
});
