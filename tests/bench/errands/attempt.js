import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { startBrowser } from "../../real/browser.js";
import { watch } from "../../real/judge.js";
import { sandbox } from "../../support/sandbox.js";
import { Conversation } from "./conversation.js";
import { DRIVERS } from "./drivers.js";
import { fileTools } from "./files.js";
import { ERRANDS } from "./list.js";
import { textResult } from "./results.js";

/** A page goes on loading while a model thinks, and calls that were played may rely on that. */
const THINKING_MS = 2_000;

/** One driver at one errand, on a fresh app in a signed-in browser. Played and replayed alike. */
export async function startAttempt(driverName, errandName) {
  const endings = [];
  async function close() {
    for (const end of endings.splice(0).reverse()) await end().catch(console.error);
  }
  try {
    return { ...(await setUp(DRIVERS[driverName], ERRANDS[errandName], endings)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function setUp(driver, { suite, errand, note, interpret }, endings) {
  const box = await sandbox();
  endings.push(box.remove);
  const { workspace } = box;
  for (const [name, content] of Object.entries(errand.files ?? {})) {
    await writeFile(join(workspace, name), content);
  }
  const app = await suite.start();
  endings.push(app.stop);
  const browser = await startBrowser();
  endings.push(browser.close);
  await app.signIn(browser);
  const assertChanges = await watch(app, suite.stateOf);
  const attached = await driver.attach(browser.cdpUrl, box);
  endings.push(attached.close);

  const isLacking = ({ name }) => !attached.tools.some((tool) => tool.name === name);
  const tools = [...attached.tools, ...fileTools(box).filter(isLacking)];
  const task = [
    `At ${app.url}: ${errand.task.replace(/\s+/g, " ")}`,
    note,
    `The browser is signed in. Files are in the workspace, ${workspace}.`,
  ]
    .filter(Boolean)
    .join("\n");
  const conversation = new Conversation(attached.instructions, tools, task);
  let driverMs = 0;
  let errors = 0;
  let lastAnswered = 0;

  async function request() {
    await pause(Math.max(0, lastAnswered + THINKING_MS - Date.now()));
    conversation.request();
  }

  async function run({ name, args }) {
    const started = performance.now();
    try {
      const tool = tools.find((tool) => tool.name === name);
      return tool ? await tool.run(args) : textResult(`There is no tool ${name}`, true);
    } catch (error) {
      return textResult(error.message, true);
    } finally {
      driverMs += performance.now() - started;
    }
  }

  async function judge(answer) {
    try {
      await assertChanges(errand.changes);
      await errand.check?.({ app, workspace, found: await interpret?.({ answer, workspace }) });
      return { isRight: true };
    } catch (error) {
      return { isRight: false, reason: error.message };
    }
  }

  return {
    task,
    definitions: conversation.definitions,
    places: { app: new URL(app.url).host, workspace, home: box.env.HOME },

    /** As in a real client, a call runs even if one before it in its turn has failed. */
    async turn(calls) {
      await request();
      const results = [];
      for (const call of calls) results.push(await run(call));
      errors += results.filter(({ isError }) => isError).length;
      conversation.add(calls, results);
      lastAnswered = Date.now();
      return results;
    },

    async finish(answer) {
      await request();
      const figures = { ...conversation.figures(), errors, driverMs: Math.round(driverMs) };
      return { ...(await judge(answer)), ...figures };
    },
  };
}
