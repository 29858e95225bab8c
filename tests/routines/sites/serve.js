import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const escaped = (value) =>
  String(value).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const page = (title, body) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">
<title>${title}</title>${body}`;

export const redirect = (location) => ({ status: 303, headers: { location } });

/** For a page's script: sends fields as a form would. */
export const POST = `const post = (path, fields) =>
  fetch(path, { method: "POST", body: new URLSearchParams(fields) });`;

export const SIGN_IN = `<form method="post" action="/sign-in"><h1>Sign in</h1>
<label>Email <input name="email"></label>
<label>Password <input name="password" type="password"></label><button>Sign in</button></form>`;

/**
 * A loopback site that ends with the test. A route, such as "GET /list", is given the query's or
 * the form's fields and the request, and answers with HTML or `{status, headers, body}`, or hangs up for `{isCut}`.
 */
export async function serve(t, routes) {
  const posts = [];
  const visits = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://site");
    const isPost = request.method === "POST";
    const sent = isPost ? new URLSearchParams(await text(request)) : searchParams;
    const fields = Object.fromEntries(sent);
    (isPost ? posts : visits).push({ path: pathname, ...fields });
    const answer = (await routes[`${request.method} ${pathname}`]?.(fields, request)) ?? {
      status: 404,
    };
    if (answer.isCut) return void request.socket.destroy();
    const { status = 200, headers, body } = typeof answer === "string" ? { body: answer } : answer;
    response.writeHead(status, { "content-type": "text/html; charset=utf-8", ...headers });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: (path) => `http://${host}${path}`, posts, visits };
}
