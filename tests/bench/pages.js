import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

export const FIELDS = "Given Family Company Street Unit City Region Postcode Country Phone".split(
  " ",
);

const VEC = "std/vec/struct.Vec.html";
const TYPES = { ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
const HTML = "text/html; charset=utf-8";

// Lets a timed read start on a page that has been laid out, whichever driver opened it.
const ANNOUNCE_LOAD = `<script>
addEventListener("load", () => setTimeout(() => fetch("/loaded?" + document.body.offsetHeight)));
</script>`;

const page = (title, body) =>
  `<!doctype html><html lang="en"><title>Bench</title><link rel="icon" href="data:,">
<main><h1>${title}</h1>${body}</main>`;

// Pages answer in capitals, so that a driver cannot pass by echoing its own arguments.
const PAGES = {
  "/small": (query) =>
    page(
      `Visit ${query.get("visit").toUpperCase()}`,
      `<button onclick="count.textContent = 'Added ' + ++this.value" value="0">Add</button>
<p id="count">Nothing yet</p>
<label>Note <input oninput="echo.textContent = 'Noted ' + this.value.toUpperCase()"></label>
<p id="echo">No note</p>`,
    ),
  "/form": () =>
    page(
      "Address",
      `<form onsubmit="event.preventDefault();
  outcome.textContent = 'Saved ' + [...new FormData(this).values()].join(' ').toUpperCase()">
${FIELDS.map((name) => `<div><label>${name} <input name="${name}"></label></div>`).join("")}
<button>Send</button></form><p id="outcome">Not sent</p>`,
    ),
  // A synchronous request that gets no answer stops the page, and costs no CPU.
  "/frozen": () =>
    page(
      "Frozen",
      `<script>const request = new XMLHttpRequest();
request.open("GET", "/loaded?hold", false); request.send()</script>`,
    ),
  "/table": (query) => {
    const row = (_, n) => `<tr><td>Customer ${n + 1}<td>${n % 97}.00<td><button>Open</button>`;
    const rows = Array.from({ length: Number(query.get("rows")) }, row);
    return page("Customers", `<table>${rows.join("")}</table>${ANNOUNCE_LOAD}`);
  },
};

function findRustDocs() {
  const sysroot = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();
  const docs = join(sysroot, "share/doc/rust/html");
  if (existsSync(join(docs, VEC))) return docs;
  throw new Error("The Rust docs are missing. Install them with: rustup component add rust-docs");
}

export async function startPages() {
  const docs = findRustDocs();
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, origin);
    const send = (body) =>
      response.writeHead(200, { "content-type": TYPES[extname(pathname)] ?? HTML }).end(body);

    if (pathname === "/loaded") {
      server.emit("loaded");
      return searchParams.has("hold") || send("");
    }
    if (PAGES[pathname]) return send(PAGES[pathname](searchParams));
    const file = await readFile(join(docs, pathname)).catch(() => undefined);
    if (!file) return response.writeHead(404).end();
    send(pathname === `/${VEC}` ? file + ANNOUNCE_LOAD : file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  let visits = 0;

  return {
    small() {
      const visit = `v${++visits}x`;
      return { url: `${origin}/small?visit=${visit}`, heading: `Visit ${visit.toUpperCase()}` };
    },
    form: `${origin}/form`,
    frozen: `${origin.replace("127.0.0.1", "frozen.localhost")}/frozen`,
    vec: `${origin}/${VEC}`,
    table: (rows) => `${origin}/table?rows=${rows}`,
    nextLoad: () => once(server, "loaded", { signal: AbortSignal.timeout(180_000) }),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
