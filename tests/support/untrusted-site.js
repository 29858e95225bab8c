import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:https";
import { join } from "node:path";
import { promisify } from "node:util";
import { program } from "./app/programs.js";

/** An https server whose certificate nobody has signed. */
export async function startUntrustedSite(folder, atEnd) {
  const file = join(folder, "untrusted.pem");
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1".split(" ");
  await promisify(execFile)(program("openssl"), [...request, "-keyout", file, "-out", file]);
  const pem = await readFile(file);

  let [connections, requests] = [0, 0];
  const server = createServer({ key: pem, cert: pem }, (_, response) =>
    response.end(`${++requests}`),
  );
  server.on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(async () => server.close().closeAllConnections());
  return {
    url: `https://127.0.0.1:${server.address().port}/`,
    connections: () => connections,
    requests: () => requests,
  };
}
