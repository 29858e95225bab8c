// Lets whoever is at the shell be Reins's model on ten office errands, and see only what a model sees.
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { asTest } from "../../bench/timing.js";
import { newConversation } from "../../support/model/index.js";
import { setUpOffice } from "../office.js";
import { officeErrands } from "./errands.js";

const USAGE = `Usage: node tests/desktop/errands/play.js COMMAND

  up                 Starts a desktop with Reins on it, and stays running
  errand NUMBER      Starts one of the ten, and prints its task and the desktop's tools
  call TOOL [JSON]   Answers with a tool call, and prints its result
  say TEXT           Answers with text, which ends the errand, and prints the verdict
  down               Ends it all

Each card is allowed, for the session where that is offered. REINS_PLAY names the folder for the pictures.`;

const folder = resolve(process.env.REINS_PLAY ?? join(tmpdir(), "reins-office"));
const [command, ...args] = process.argv.slice(2);

async function commandsOf(scene) {
  const { app, agent, model } = scene;
  const errands = await officeErrands(scene);
  let current;
  let pictures = 0;

  async function allowCards(isOver) {
    for (; !isOver(); await pause(200)) {
      const [card] = await app.all("region", /^Approval needed /).catch(() => []);
      if (!card) continue;
      current.cards.push(card.name.replace("Approval needed ", ""));
      const [box] = await app.all("checkbox", /covers clicking and typing/);
      if (box && !box.checked) await app.click("checkbox", /covers clicking and typing/);
      const isGrantable = (await app.all("button", /for this session/)).length > 0;
      await app.answer(/./, isGrantable ? /for this session/ : "Allow once");
    }
  }

  return {
    async errand(number) {
      if (current) {
        await app.send("/new");
        model.add(newConversation);
      }
      current = { ...errands[number - 1], cards: [], calls: 0 };
      await scene.begin(current.task);
      const tools = model.requests.at(-1).body.tools.filter(({ name }) => /^computer_/.test(name));
      return `${JSON.stringify(tools)}\n\nTask: ${current.task}`;
    },
    async call(tool, input = "{}") {
      if (!tool.startsWith("computer_")) return "These errands are for the computer_ tools.";
      current.calls++;
      let isOver = false;
      const calling = agent.call(tool, JSON.parse(input)).finally(() => (isOver = true));
      const [{ text, images }] = await Promise.all([calling, allowCards(() => isOver)]);
      if (!text.includes("Screenshot of")) return text;
      const file = join(folder, `${++pictures}.png`);
      await writeFile(file, images.at(-1));
      return `${text}\n[picture: ${file}]`;
    },
    async say(text) {
      await agent.finish(text);
      const { calls, cards, isDone } = current;
      return JSON.stringify({ isDone: await isDone(), calls, cards });
    },
  };
}

async function up(t) {
  const commands = await commandsOf(await setUpOffice(t, { config: { approvalMode: "edits" } }));
  const server = createServer(async (request, response) => {
    const [name, ...own] = await json(request);
    if (name === "down") return response.end(() => server.close().closeAllConnections());
    const answering = async () => (Object.hasOwn(commands, name) ? commands[name](...own) : USAGE);
    response.end(await answering().catch((error) => `Failed: ${error.message}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "port"), String(server.address().port));
  console.log("Ready.");
  await once(server, "close");
}

if (command === "up") await asTest(up);
else if (!command) console.error(USAGE);
else {
  const address = `http://127.0.0.1:${await readFile(join(folder, "port"), "utf8")}`;
  const answer = await fetch(address, { method: "POST", body: JSON.stringify([command, ...args]) });
  console.log(await answer.text());
}
