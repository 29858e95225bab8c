import { page, serve } from "../routines/sites/serve.js";

export const upTo = (count, from = 1) => Array.from({ length: count }, (_, at) => from + at);

const HEAD = "<thead><tr><th>Id<th>Name<tbody>";
export const rowOf = (n) => `<tr><td>${n}<td><a href="/item/${n}">Item ${n}</a>`;
export const tableOf = (numbers) => `<table>${HEAD}${numbers.map(rowOf).join("")}</table>`;

const SCRIPT = `const rowOf = ${rowOf}, upTo = ${upTo}, body = document.querySelector("tbody");
  const get = (query) => fetch("/rows?" + query).then((got) => (got.ok ? got.text() : Promise.reject()));`;

/** One list, of `count` rows and `size` to a page, in each of the ways in which pages give more. */
export function listSite(t, { count = 25, size = 10, fails } = {}) {
  const state = { count, head: HEAD };
  const pages = () => Math.ceil(state.count / size);
  const numbers = (p) => upTo(Math.min(size, state.count - (p - 1) * size), (p - 1) * size + 1);
  const table = (p) => tableOf(numbers(p)).replace(HEAD, state.head);
  const paged = (pager) => (query) => {
    const p = Number(query.p ?? 1);
    if (p === fails) return { status: 500, body: page("Oops", "<p>Oops") };
    return page("Items", `<main>${pager(p)}${table(p)}${pager(p)}</main>`);
  };
  const scripted = (html, script) => () =>
    page("Items", `${html}<script>let p = 1; const last = ${pages()}; ${SCRIPT}${script}</script>`);
  const routes = {
    "GET /rows": ({ p }) =>
      Number(p) === fails ? { status: 500 } : numbers(Number(p)).map(rowOf).join(""),
    "GET /links": paged((p) => (p < pages() ? `<p><a href="?p=${p + 1}">Next</a>` : "<p>Next")),
    "GET /circle": paged((p) => `<p><a href="?p=${(p % pages()) + 1}">Next</a>`),
    "GET /stuck": paged((p) => `<p><a href="?p=${Math.min(p + 1, pages())}">Next</a>`),
    "GET /numbers": paged((p) => {
      const link = (n) => (n === p ? `<b class="current">${n}</b>` : `<a href="?p=${n}">${n}</a>`);
      return `<p class="paginator">${upTo(pages()).map(link).join(" ")}</p>`;
    }),
    "GET /longer": ({ p = 1 }) => {
      const more = p < pages() ? `<a href="?p=${Number(p) + 1}">Show more</a>` : "";
      return page("Items", tableOf(upTo(Math.min(state.count, p * size))) + more);
    },
    "GET /replaced": scripted(
      `${table(1)}<button id="next">Next</button>`,
      `next.onclick = async () => {
        body.innerHTML = "<tr><td colspan=2>Loading";
        const rows = await get("p=" + ++p);
        setTimeout(() => ((body.innerHTML = rows), (next.disabled = p === last)), 200);
      };`,
    ),
    "GET /more": scripted(
      `${table(1)}<button id="next">Load ${size} more</button>`,
      `next.onclick = async () => {
        next.hidden = true;
        body.insertAdjacentHTML("beforeend", await get("p=" + ++p));
        [next.hidden, next.textContent] = [p === last, "Load " + p + " more"];
      };`,
    ),
    "GET /feed": scripted(
      `<style>td { height: 120px }</style>${table(1)}<p id="end">End</p>`,
      `new IntersectionObserver(async ([{ isIntersecting }]) => {
        if (isIntersecting && p < last) body.insertAdjacentHTML("beforeend", await get("p=" + ++p));
      }).observe(end);`,
    ),
    "GET /virtual": ({ same }) =>
      page(
        "Items",
        `<div id="pane" style="height:300px;overflow:auto">
        <div id="all" style="position:relative;height:${state.count * 30}px"></div></div><script>
        const slots = Array.from({ length: 14 }, () => all.appendChild(document.createElement("div")));
        const draw = () => {
          const first = Math.min(Math.max(0, Math.floor(pane.scrollTop / 30) - 2), ${state.count - 14});
          for (let n = first; n < first + 14; n++) {
            const slot = slots[n % 14], id = ${same ? "Math.floor(n / 20)" : "n"} + 1;
            slot.className = "row";
            slot.style = "position:absolute;height:30px;top:" + n * 30 + "px";
            slot.innerHTML = "<span class=id>" + id + "</span> <span class=name>Item " + id + "</span>";
          }
        };
        pane.scrollTop = 600; pane.onscroll = draw; draw();</script>`,
      ),
  };
  return serve(t, routes).then((site) => ({ ...site, state }));
}
