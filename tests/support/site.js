import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Reports } from "../fixtures/reports.js";
import { respond } from "../fixtures/routes.js";
import { until } from "./until.js";

/** Serves the fixture pages on an ephemeral loopback port and collects what they report. */
export async function startSite({ host = "127.0.0.1" } = {}) {
  const reports = new Reports();
  const requests = [];
  const held = new Map();
  let connections = 0;

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, origin);
    try {
      if (url.pathname === "/report") {
        reports.acceptBeacon(JSON.parse(await text(request)));
        response.writeHead(204).end();
        return;
      }
      requests.push({ method: request.method, path: url.pathname, query: url.search });
      await respond({ url, request, response, reports, hold });
    } catch (error) {
      response.destroy(error);
    }
  });
  server.on("upgrade", (request, socket, head) => reports.acceptSocket(request, socket, head));
  server.on("connection", () => connections++);
  await once(server.listen(0, host), "listening");
  const origin = `http://${host}:${server.address().port}`;

  function hold(name, response) {
    held.set(response, name);
    response.on("close", () => held.delete(response));
  }

  const holding = (name) => [...held.keys()].filter((response) => held.get(response) === name);
  const values = (name) => reports.events.filter((e) => e.name === name).map((e) => e.value);

  return {
    origin,
    url: (path) => new URL(path, origin).href,

    /** Every `{name, value}` that a page reported, in order of arrival. */
    events: reports.events,

    /** Every `{method, path, query}` asked of the server, reports aside. */
    requests,

    /** How many TCP connections were made to the server, whatever was sent on them. */
    connections: () => connections,

    /** The value of the first event with this name (and that `matches`), past or future. */
    async waitFor(name, matches = () => true) {
      await until(`the page to report "${name}"`, () => values(name).some(matches));
      return values(name).find(matches);
    },

    /** Resolves once all that the pages have reported so far is in `events`. */
    flush: () => reports.flush(),

    /** Flushes, then gives the values of all events with this name. */
    async seen(name) {
      await reports.flush();
      return values(name);
    },

    /** Runs the handler that a page registered with `onCommand`, and gives its answer. */
    tell: (name, value) => reports.tell(name, value),

    /** Whether a request for `/held/NAME` is open and unanswered. */
    isHeld: (name) => holding(name).length > 0,

    /** Waits for a request for `/held/NAME`, then answers it. */
    async release(name, body = "released") {
      await until(`a request for /held/${name}`, () => holding(name).length > 0);
      for (const response of holding(name)) response.end(body);
    },

    async close() {
      reports.close();
      server.close();
      server.closeAllConnections();
    },
  };
}
