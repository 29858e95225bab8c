/** A 20-step routine beside a plain Playwright script, each as a whole process with its browser. */

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { loadavg } from "node:os";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { setUpRoutines, step } from "../routines/harness.js";
import { page, POST, serve } from "../routines/sites/serve.js";
import { assertExit, assertIncludes } from "../support/cli.js";
import { printTargets } from "./report.js";
import { asTest, median, quantile, timed } from "./timing.js";

const ROUNDS = Number(process.argv[2] ?? 15);
const SCRIPT = fileURLToPath(new URL("routines-playwright.js", import.meta.url));
const CHROMIUM =
  process.env.REINS_BROWSER_EXECUTABLE ??
  execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

const ORDER = {
  products: [3, 8, 14, 21, 29].map((number) => `Product ${number}`),
  contact: {
    Name: "Ada Lovelace",
    Email: "ada@example.test",
    Phone: "5550142",
    Company: "Engines",
  },
  delivery: { Street: "12 Mill Lane", City: "Bergen", Postcode: "5003", Note: "Ring twice" },
};

const inputs = (fields) =>
  Object.keys(fields)
    .map((name) => `<p><label>${name} <input name="${name}"></label>`)
    .join("");

const CATALOGUE = `<h1>Shop</h1><a href="/checkout">Checkout</a><p id="notice" role="status">Welcome</p>
<table><thead><tr><th>Product<th>Price<th>Basket<tbody>
${Array.from({ length: 30 }, (_, index) => `<tr><td>Product ${index}</td><td>${index + 4}.90<td><button>Add</button>`).join("")}
</table><script>${POST}
  document.querySelector("tbody").onclick = async ({ target }) => {
    const product = target.closest("tr").cells[0].textContent;
    await post("/basket", { product });
    notice.textContent = product + " was added";
  };
</script>`;

const DELIVERY = `<form method="post" action="/order">${inputs(ORDER.delivery)}
<p><label>Country <select name="country"><option>Denmark<option>Norway</select></label>
<p><label><input type="checkbox" name="door"> Leave at the door</label><p><button>Order</button></form>`;

const ROUTES = {
  "GET /shop": () => page("Shop", CATALOGUE),
  "POST /basket": () => "",
  "GET /checkout": () =>
    page(
      "Contact",
      `<form method="post" action="/delivery">${inputs(ORDER.contact)}<button>Continue</button></form>`,
    ),
  "POST /delivery": () => page("Delivery", DELIVERY),
  "POST /order": () => page("Ordered", "<h1>Order received</h1><p>Reference: A-1042"),
};

const POSTS = [
  ...ORDER.products.map((product) => ({ path: "/basket", product })),
  { path: "/delivery", ...ORDER.contact },
  { path: "/order", ...ORDER.delivery, country: "Norway", door: "on" },
];

function stepsFor(address) {
  const typing = (fields) => Object.entries(fields).map(([name, text]) => step.type(name, text));
  const set = (role, name, text) => ({ do: { type: { into: { role, name }, text } } });
  return [
    step.open(address),
    ...ORDER.products.map((is) =>
      step.click("Add", { text: `${is} was added` }, [{ is, column: "Product" }]),
    ),
    { do: { click: { on: { role: "link", name: "Checkout" } } } },
    ...typing(ORDER.contact),
    step.click("Continue"),
    ...typing(ORDER.delivery),
    set("combobox", "Country", "Norway"),
    set("checkbox", "Leave at the door", "true"),
    step.click("Order", { text: "Order received" }),
    { do: { read: { after: "Reference", as: "reference" } } },
  ];
}

function compare(measure, times) {
  for (const [name, own] of Object.entries(times)) {
    const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => Math.round(quantile(own, share)));
    console.log(`${measure}. ${name}: ${middle} ms, with quartiles of ${low} and ${high}`);
  }
  const value = median(times.Reins) / median(times.Playwright);
  return { name: `${measure}, against Playwright`, value, limit: 1.5, unit: "×" };
}

await asTest(async (t) => {
  process.env.REINS_BROWSER_EXECUTABLE = CHROMIUM;
  const reached = {};
  const noting = ([route, answer]) => [
    route,
    () => ((reached[route] = performance.now()), answer()),
  ];
  const site = await serve(t, Object.fromEntries(Object.entries(ROUTES).map(noting)));
  const { write, replay, model } = await setUpRoutines(t);
  const steps = stepsFor(site.url("/shop"));
  assert.equal(steps.length, 20);
  await write("Order", { steps }, 10);

  const contestants = Object.entries({
    async Reins() {
      const run = await replay("Order");
      assertExit(run, 0);
      return run.result.outputs[0].value;
    },
    async Playwright() {
      const args = [SCRIPT, CHROMIUM, site.url("/shop"), JSON.stringify(ORDER)];
      return (await promisify(execFile)(process.execPath, args)).stdout;
    },
  });
  const whole = { Reins: [], Playwright: [] };
  // From the first request to the last, so without starting Node, Reins or the browser.
  const onSite = { Reins: [], Playwright: [] };
  // Round 0 warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, order] of round % 2 ? contestants : contestants.toReversed()) {
      const ms = await timed(async () => assertIncludes(await order(), "A-1042"));
      assert.deepEqual(site.posts.splice(0), POSTS);
      if (round === 0) continue;
      whole[name].push(ms);
      onSite[name].push(reached["POST /order"] - reached["GET /shop"]);
    }
  }

  console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
  console.log(
    printTargets([
      compare("20 steps, the whole process", whole),
      compare("From the first request to the last", onSite),
      { name: "Model requests", value: model.requests.length, limit: 0, unit: "requests" },
    ]),
  );
});
