import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHolds } from "../browser/harness.js";
import { setUp, stepsOf } from "../support/app/index.js";
import { puppetOf } from "../support/app/puppet.js";
import { assertExit, setUp as setUpCli } from "../support/cli.js";
import { call, say } from "../support/model/index.js";

test("each onboarding step proves itself", async (t) => {
  const { start, model, desktop } = await setUp(t, { protocol: "openai-compatible" });
  const step = stepsOf(t);
  await desktop.startAccessibility();
  await desktop.startKeychain();
  desktop.start("mousepad", ["--disable-server"], { env: { NO_AT_BRIDGE: "0" } });
  await desktop.findWindow("--name", "Mousepad");
  const app = await start({});
  await app.click("radio", "Provider or server");
  await app.click("radio", "Other OpenAI-compatible");
  await app.fill("Base URL", model.baseUrl);
  await app.fill("Model", model.id);
  await app.click("button", "Save");
  await app.find("heading", "Choose a browser");
  await app.click("button", "Skip");

  await step("the screen, by a real capture", async () => {
    await app.find("heading", "Let Reins see the screen");
    await app.click("button", "Test Screen capture");
    await app.find("status", /captured 1440 × 1080/);
    const { element } = await app.find("img", "What Reins captured");
    await app.eventually("the picture", () => app.evaluate((image) => image.naturalWidth, element));
    await app.click("button", "Next");
  });

  await step("input, by moving the pointer, and accessibility, by reading an app", async () => {
    await app.click("button", "Test Keyboard and mouse");
    await app.find("status", /moved the pointer/);
    await app.click("button", "Test Accessibility");
    await app.find("status", /controls of \d+ open app/);
    await app.click("button", "Turn desktop control on");
    await app.find("button", "Desktop on");
  });
});

test("the window opens while a service of the desktop does not answer", async (t) => {
  const config = { tools: { computer: { enabled: true } } };
  const { start, model, desktop } = await setUp(t, { config });
  const launcher = await desktop.startAccessibility();
  process.kill(launcher.pid, "SIGSTOP");
  try {
    // With an address, the web view does not ask that service for one.
    const app = await start({ ...model.env, AT_SPI_BUS_ADDRESS: "unix:path=/nonexistent" });
    await app.click("button", "Desktop off");
    await app.find("dialog", "Settings", ({ text }) => /waiting for the desktop/.test(text));
    await app.closeDialog();
    process.kill(launcher.pid, "SIGCONT");
    await app.find("button", "Desktop on");
  } finally {
    process.kill(launcher.pid, "SIGCONT");
  }
});

for (const [name, config, env, cause] of [
  ["with a key that every app needs", { takeBackShortcut: "Ctrl+C" }, {}, /other apps need it/],
  ["on Wayland", {}, { XDG_SESSION_TYPE: "wayland" }, /no portal for remote control/],
  [
    "when the take-back key is another app's",
    { takeBackShortcut: "Ctrl+Alt+Left" },
    {},
    /another app has it/,
  ],
]) {
  test(`${name}, desktop control stays off and says why`, async (t) => {
    const { start, model } = await setUp(t, {
      config: { ...config, approvalMode: "auto", tools: { computer: { enabled: true } } },
    });
    const app = await start({ ...model.env, ...env });
    await app.click("button", "Desktop off");
    await app.find("dialog", "Settings", ({ text }) => cause.test(text));
    await app.closeDialog();

    const agent = puppetOf(app, model);
    await agent.start("Take a screenshot");
    assert.match((await agent.ok("tool_search", { query: "desktop screenshot" })).text, cause);
    await agent.refused("computer_screenshot", {}, cause);
    await agent.finish("It is off.");
  });
}

test("the command line has no desktop tools, and doctor says what works", async (t) => {
  const { reins, run, model } = await setUpCli(t, {
    config: { tools: { computer: { enabled: true } } },
  });
  model.add(call("computer_screenshot"), say("No."));
  assertExit(await run("Look", ["--mode", "auto"]), 0);
  assert.ok(model.requests.at(-1).lastResult.isError);

  const doctor = await reins(["doctor"]);
  assertExit(doctor, 0);
  assertHolds({ text: doctor.stdout }, "No X11 display can be reached");
  assert.match(doctor.stdout, /^ok +Model +scripted/m);
  const facts = JSON.parse(
    (await reins(["doctor", "--json"], { WAYLAND_DISPLAY: "wayland-0" })).stdout,
  );
  assert.deepEqual(
    facts.find(({ name }) => name === "Desktop"),
    { name: "Desktop", ok: false, detail: "Wayland" },
  );

  assertExit(await reins(["take-back"]), 0);
  assertExit(await reins(["run", "Anything"]), 1);
  assertExit(await reins(["resume"]), 0);
});
