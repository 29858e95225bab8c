import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { stepsOf } from "../support/app/index.js";
import { hasEnded } from "../support/app/programs.js";
import { binary } from "../support/sandbox.js";
import { until } from "../support/until.js";
import { ofType, setUpDesktop } from "./harness.js";

const TRAY = "--edge top --align right --widthtype pixel --width 60 --height 32".split(" ");
const MENU = [
  "The state",
  "Browser",
  "Desktop",
  "Session Auto",
  "Schedules",
  "Run a routine",
  "Take back",
  "Allow Reins again",
  "Open",
  "Quit",
];

const isShowing = (desktop, id) =>
  desktop.run("xwininfo", "-id", id).then((facts) => facts.includes("IsViewable"));

async function saveRoutine(home, name, address, parameter) {
  const steps = [
    { do: { open: { address } } },
    { do: { type: { into: { role: "textbox", name: "Name" }, text: "{{guest}}", enter: true } } },
  ];
  const routine = { format: "reins-routine", version: 1, parameters: [parameter], steps };
  await mkdir(join(home, "routines"), { recursive: true });
  await writeFile(join(home, "routines", `${name}.json`), JSON.stringify(routine));
}

test("the tray, on a real tray host", async (t) => {
  let trayer;
  let bus;
  let place;
  const { app, agent, computer, desktop, xdotool, boundsOf, home, ...scene } = await setUpDesktop(
    t,
    {
      config: {
        approvalMode: "edits",
        network: { allowHosts: ["127.0.0.1"] },
        tools: { browser: { mode: "headless" } },
      },
      async before({ desktop, home, site }) {
        await saveRoutine(home, "Ask", site.url("/signup.html"), { name: "guest" });
        await saveRoutine(home, "Visit", site.url("/signup.html"), {
          name: "guest",
          default: "Ann",
        });
        trayer = desktop.start("trayer", TRAY);
        await desktop.findWindow("--class", "trayer");
        bus = desktop.start("dbus-monitor", ["interface=org.freedesktop.Notifications"]);
      },
    },
  );
  const step = stepsOf(t);
  const tray = await boundsOf(await desktop.findWindow("--class", "trayer"));
  const icon = [tray.x + tray.width - 16, tray.y + 16];

  async function choose(item) {
    const menu = await until("the tray's menu", async () => {
      await xdotool("mousemove", ...icon, "click", 1);
      const open = async () => {
        const ids = await xdotool(
          "search",
          "--all",
          "--onlyvisible",
          "--pid",
          app.pid,
          "--name",
          "^reins-app$",
        ).catch(() => "");
        const found = await Promise.all(ids.split("\n").filter(Boolean).map(boundsOf));
        return found.find(({ height }) => height > 100);
      };
      return until("it to open", open, 2000).catch(() => false);
    });
    // GTK takes a release that comes this soon for the end of the click that opened the menu.
    await xdotool(
      "sleep",
      0.6,
      "mousemove",
      menu.x + 60,
      Math.round(menu.y + (menu.height * (MENU.indexOf(item) + 0.5)) / MENU.length),
      "click",
      1,
    );
  }

  await step("its switches and the window's follow each other", async () => {
    await choose("Browser");
    await app.find("button", "Browser on");
    await app.send("/browser off");
    await app.find("button", "Browser off");
    await choose("Browser");
    await app.find("button", "Browser on");

    await choose("Desktop");
    await app.find("button", "Desktop off");
    assert.equal(
      JSON.parse(await readFile(join(home, "config.json"))).tools.computer.enabled,
      false,
    );
    await choose("Desktop");
    await app.find("button", "Desktop on");
  });

  await step("its switch for schedules holds them in every process", async () => {
    for (const isOff of [true, false]) {
      await choose("Schedules");
      await until("the switch", () => existsSync(join(home, "schedules-off")) === isOff);
    }
  });

  await step("it lists the routines that need no value, and runs one", async () => {
    await choose("Run a routine");
    await xdotool("sleep", 0.3, "key", "Right", "Return");
    await app.answer(/Run the routine “Visit”/, "Allow once");
    await app.find("note", /^The routine “Visit” did its 2 steps/);
    assert.deepEqual(await scene.site.seen("saved"), [{ name: "Ann", email: "" }]);
    await app.send("/new");
  });

  await step("session Auto is confirmed in the window the first time", async () => {
    await choose("Session Auto");
    await app.click("button", "Turn on Auto");
    await app.find("switch", "Session Auto", ({ checked }) => checked);
    await choose("Session Auto");
    await app.find("switch", "Session Auto", ({ checked }) => !checked);
  });

  await step("Take back holds until it is lifted", async () => {
    await choose("Take back");
    await app.find("status", /^You have taken control back/);
    await choose("Allow Reins again");
    await app.gone("status", /^You have taken control back/);
  });

  await step(
    "closing hides the window, and an approval then gets a notification and a small one",
    async () => {
      const target = await scene.recorder("Easel", { x: 20, y: 60, width: 500, height: 300 });
      await scene.begin();
      await xdotool("windowmove", "--sync", app.id, 230, 170, "sleep", 0.3);
      place = await boundsOf(app.id);
      await app.press("alt+F4");
      await until("the window to hide", async () => !(await isShowing(desktop, app.id)));

      let small;
      async function allowed(calling) {
        const id = (small = await desktop.findWindow("--name", "^Approval needed$"));
        assert.notEqual(await xdotool("getactivewindow").catch(() => "none"), id);
        const { x, y, height } = await boundsOf(id);
        let isDone = false;
        const result = calling.finally(() => (isDone = true));
        const isAnswered = async () => isDone || !(await isShowing(desktop, id));
        await until("Allow once to be pressed", async () => {
          // It is the one dark green thing at the left of the window.
          for (let down = height - 1; down > 60; down -= 8) {
            const [red, green, blue] = await desktop.pixel(x + 45, y + down);
            if (red >= 60 || green <= 70 || green >= 120 || blue >= 100) continue;
            await xdotool("mousemove", x + 45, y + down - 4, "click", 1);
            // A second click straight away would fight the approved action for the pointer.
            return until("the answer to be taken", isAnswered, 3000).catch(() => false);
          }
        });
        return result;
      }
      const shot = await allowed(computer.ok("screenshot"));
      await until("the small window to hide", async () => !(await isShowing(desktop, small)));
      await until("a notification", () =>
        bus.output.stdout.includes("An action needs your approval"),
      );
      await xdotool("windowactivate", "--sync", target.id);
      await allowed(computer.ok("click", scene.pixelFor(shot, 200, 200)));
      assert.equal(ofType(await target.take(), "ButtonPress").length, 1);
      await computer.refused("click", scene.pixelFor(shot, ...icon), /own window or tray icon/);
    },
  );

  await step("Open brings it back, and so does starting the app again", async () => {
    await choose("Open");
    await until("the window", () => isShowing(desktop, app.id));
    assert.deepEqual(await boundsOf(app.id), place);
    await agent.finish("Done.");
    await app.press("alt+F4");
    await until("the window to hide", async () => !(await isShowing(desktop, app.id)));

    await desktop.run("env", binary("reins-app"));
    await until("the window", () => isShowing(desktop, app.id));
  });

  await step("a window that is hidden when the tray goes comes back", async () => {
    await app.press("alt+F4");
    await until("the window to hide", async () => !(await isShowing(desktop, app.id)));
    await trayer.stop();
    await until("the window", () => isShowing(desktop, app.id));
  });

  await step("Quit ends the app", async () => {
    desktop.start("trayer", TRAY);
    await choose("Quit");
    await app.ended();
  });
});

test("with no indicator library the app runs, and closing its window ends it", async (t) => {
  const { app, desktop } = await setUpDesktop(t);
  // The tray is made after the window shows.
  const loaded = async () =>
    /\/\S*appindicator3\S*/.exec(await readFile(`/proc/${app.pid}/maps`, "utf8"));
  await until("the indicator library to be loaded", loaded);
  const [library] = await loaded();
  await app.quit();

  desktop.start("trayer", TRAY);
  await desktop.findWindow("--class", "trayer");
  const hidden = ["--dev-bind", "/", "/", "--ro-bind", "/dev/null", library];
  const started = desktop.start("bwrap", [...hidden, binary("reins-app")]);
  const id = await desktop.findWindow("--name", "^Reins$");
  await started.ready(() => started.output.stderr.includes("appindicator"));
  await desktop.run("xdotool", "windowactivate", "--sync", id, "key", "alt+F4");
  await until("the app to end", () => hasEnded(started.pid));
});
