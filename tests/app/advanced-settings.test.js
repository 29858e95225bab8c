import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setUp, stepsOf } from "../support/app/index.js";
import { ENTER } from "../support/app/screen.js";

test("every setting can be changed in the window", async (t) => {
  const { start, home, desktop } = await setUp(t);
  const file = join(home, "config.json");
  await writeFile(file, '{ "approvalMode": "sometimes" }');
  const app = await start();
  const step = stepsOf(t);
  const saved = (check) =>
    app.eventually("the config", async () => check(JSON.parse(await readFile(file, "utf8"))));

  async function asksAbout(field) {
    await app.find("dialog", "Discard your changes?", ({ text }) => text.includes(`“${field}”`));
    await app.click("button", "Cancel");
  }

  await step("a broken config is mended, and a broken text is not saved", async () => {
    await app.click("button", "Edit");
    await app.find("textbox", "Config file", ({ value }) => value.includes("sometimes"));
    await app.fill("Config file", '{ "approvalMode": }');
    await app.click("button", "Save the file");
    await app.find("alert", /Nothing was saved.*line 1/);
    assert.match(await readFile(file, "utf8"), /sometimes/);
    await app.press("Escape");
    await asksAbout("Config file");
    await app.find("textbox", "Config file", ({ value }) => value === '{ "approvalMode": }');

    await app.fill("Config file", '{ "approvalMode": "cautious" }');
    await app.click("button", "Save the file");
    await saved(({ approvalMode }) => approvalMode === "cautious");
    await app.closeDialog();
    await app.gone("alert");
  });

  await step("a field saves, refuses a bad value, and goes back to its default", async () => {
    await app.openSettings("Advanced");
    await app.fill("US dollars", `.5${ENTER}`);
    await saved(({ agent }) => agent?.maxSpend === 0.5);
    await app.fill("Steps", `0${ENTER}`);
    await app.find("alert", /“Steps” takes a whole number from 1/);
    await app.click("button", "Close");
    await asksAbout("Steps");
    await app.fill("Steps", `100${ENTER}`);
    await app.fill("US dollars", "7");
    await app.press("BackSpace", "Return");
    await app.find("textbox", "US dollars", ({ value }) => value === "10");

    await app.click("switch", "Guard new sites");
    await saved(({ policy, agent }) => policy?.guardNewSites === false && !agent.maxSteps);
  });

  await step("the dollar limit says how it holds a model with no price", async () => {
    assert.match(
      (await app.find("dialog")).text,
      /no known price, [\d,]+ tokens count as a dollar/,
    );
  });

  await step("the starting mode is chosen by keyboard", async () => {
    await app.evaluate(() => document.querySelector('[aria-label="Starting mode"]').focus());
    await app.press("p");
    await saved(({ approvalMode }) => approvalMode === "plan-only");
  });

  await step("the tabs of a narrow window stay on one line", async () => {
    await desktop.run("xdotool", "windowsize", app.id, 420, 700);
    await app.eventually("one row of tabs", () =>
      app.evaluate(() => {
        const tops = [...document.querySelectorAll("dialog [role=tab]")].map(
          (tab) => tab.offsetTop,
        );
        return innerWidth === 420 && new Set(tops).size === 1;
      }),
    );
  });
});
