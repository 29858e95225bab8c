import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A command can start a program, so the address has a part that only the state file tells. */
export async function listen(commands) {
  const path = `/${randomUUID()}`;
  const server = createServer(async (request, response) => {
    if (request.url !== path) return response.writeHead(404).end();
    try {
      const { command, args, binDir } = await json(request);
      const text = await commands[command](args, binDir);
      response.end(text, () => command === "down" && process.exit());
    } catch (error) {
      response.writeHead(500).end(error.message);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}${path}`;
}
