import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ALLOWED, guestRoutine } from "../routines/harness.js";
import { startGuestbook } from "../routines/sites/guestbook.js";
import { setUp } from "../support/app/index.js";
import { assertExit, assertIncludes } from "../support/cli.js";
import { binary } from "../support/sandbox.js";
import { until } from "../support/until.js";

test("from login the app runs schedules with no window, and notifies only of trouble", async (t) => {
  const site = await startGuestbook(t);
  const { start, cli, desktop, home, workspace } = await setUp(t);
  const routine = { format: "reins-routine", version: 1, ...guestRoutine(site) };
  await mkdir(join(home, "routines"));
  await mkdir(join(workspace, "in"));
  await writeFile(join(home, "routines", "Guests.json"), JSON.stringify(routine));
  assertExit(await cli.reins(["routine", "schedule", "Guests", "--watch", "in", ...ALLOWED]), 0);

  const app = await start();
  await app.send("/schedule");
  await app.click("switch", /^Start Reins at login/);
  await app.find("switch", /^Start Reins at login/, ({ checked }) => checked);
  // WebDriver fails a click whose page ends before it has answered.
  const { element } = await app.find("button", "Quit Reins");
  await app.evaluate((button) => void setTimeout(() => button.click(), 100), element);
  await app.ended();
  const entry = await readFile(join(desktop.env.HOME, ".config/autostart/Reins.desktop"), "utf8");
  assertIncludes(entry, `Exec="${binary("reins-app")}" --hidden`);

  const bus = desktop.start("dbus-monitor", ["interface=org.freedesktop.Notifications"]);
  desktop.start("env", [binary("reins-app"), "--hidden"]);
  await writeFile(join(workspace, "in", "good.csv"), "guest\nAl\n");
  await until("the row", () => site.posts.length === 1);
  await writeFile(join(workspace, "in", "bad.csv"), "guest\n#N/A\n");
  await until("a notification", () => bus.output.stdout.includes("A schedule needs you"));
  assert.equal(bus.output.stdout.match(/member=Notify\b/g).length, 1);
  await assert.rejects(desktop.run("xdotool", "search", "--onlyvisible", "--name", "^Reins$"));

  await desktop.run("env", binary("reins-app"));
  await desktop.findWindow("--name", "^Reins$");
});
