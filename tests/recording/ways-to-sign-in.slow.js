import assert from "node:assert/strict";
import { test } from "node:test";
import { sentences } from "../routines/harness.js";
import { POST, redirect } from "../routines/sites/serve.js";
import { until } from "../support/until.js";
import { page, setUpRecording } from "./harness.js";
import {
  ADDING,
  CODE,
  CREDENTIALS,
  PASSWORD,
  ROUTES,
  addGuest,
  field,
  form,
  recordingOf,
  signIn,
} from "./cases.js";

const LEFT_OUT = { steps: ["Open /guests", ADDING] };
const PAUSE = 2;

recordingOf(
  "a button that shows the password in a new field",
  {
    "GET /": () =>
      page(
        "In",
        form(
          "/in",
          `${field("Name", "name")}<span id="box"><input id="word" type="password"></span>
        <button type="button" id="show" onclick="box.innerHTML = '<input id=word>'">Show</button>`,
        ),
      ),
  },
  async (person) => {
    await person.sees("In");
    await person.click("name");
    await person.write("ada");
    await person.click("show");
    await person.click("word");
    await person.write(`${PASSWORD}\n`);
    await addGuest(person);
  },
  LEFT_OUT,
);

recordingOf(
  "fields in shadow roots",
  {
    "GET /": () =>
      page(
        "In",
        `<form><x-field id="name" type="text"></x-field><x-field id="word" type="password"></x-field>
        <button type="button" id="go" onclick="location = '/guests'">Sign in</button></form>
        <script>customElements.define("x-field", class extends HTMLElement {
          connectedCallback() { this.attachShadow({ mode: "open" }).innerHTML = "<input type=" + this.getAttribute("type") + ">" }
        })</script>`,
      ),
  },
  async (person) => {
    await person.sees("In");
    await person.click("name");
    await person.write(`ada\t${PASSWORD}`);
    await person.click("go");
    await addGuest(person);
  },
  LEFT_OUT,
);

recordingOf(
  "the name on one page and the password on the next",
  {
    "GET /": () => page("Who", form("/who", field("Email", "email"))),
    "POST /who": () => page("Word", form("/in", field("Password", "password", "type=password"))),
  },
  async (person) => {
    await person.sees("Who");
    await person.click("email");
    await person.write("ada@example.test\n");
    await person.sees("Word");
    await person.click("password");
    await person.write(`${PASSWORD}\n`);
    await addGuest(person);
  },
  LEFT_OUT,
);

const DIGITS = [1, 2, 3, 4, 5, 6].map(
  (place) =>
    `<input id="code${place > 1 ? place : ""}" size="1" aria-label="Digit ${place}" oninput="nextElementSibling.focus()">`,
);
for (const [kind, body] of Object.entries({
  "with no form": `<label>Enter code <input id="code"></label><button id="go" onclick="location = '/guests'">Verify</button>`,
  "in six boxes": form("/guests", DIGITS.join(""), "get"),
})) {
  recordingOf(
    `a code ${kind}, after a choice of how to get it`,
    { "POST /in": () => page("How", form("/text", "")), "POST /text": () => page("Code", body) },
    async (person) => {
      await signIn(person);
      await person.sees("How");
      await person.click("go");
      await person.sees("Code");
      await person.click("code");
      await person.write(CODE);
      await person.click("go");
      await addGuest(person);
    },
    LEFT_OUT,
  );
}

recordingOf(
  "a code in the browser's own prompt",
  {
    "POST /in": () =>
      page(
        "Asking",
        `<script>setTimeout(() => { prompt("Enter your one-time code"); location = "/guests" }, 900)</script>`,
      ),
  },
  async (person) => {
    await signIn(person);
    await person.sees("Asking");
    await person.key("sleep", 1.5);
    await person.write(`${CODE}\n`);
    await addGuest(person);
  },
  LEFT_OUT,
);

recordingOf(
  "signing in while the recording is paused",
  {
    "GET /": () => page("In", form("/in", CREDENTIALS, "get")),
    "GET /in": ROUTES["GET /guests"],
    "POST /in": ROUTES["POST /guests"],
  },
  async (person) => {
    await person.sees("In");
    await person.pressOnBadge(PAUSE);
    await signIn(person);
    await person.sees("Guests");
    await person.pressOnBadge(PAUSE);
    await addGuest(person);
  },
  { steps: ["Open /in", ADDING] },
);

recordingOf(
  "an address that is typed after signing in keeps its query",
  { "POST /in": () => page("Home", "<h1>Home</h1>") },
  async (person, site) => {
    await signIn(person);
    await person.sees("Home");
    await person.go(site.url("/guests?event=42"));
    await addGuest(person);
  },
  { steps: ["Open /guests?event=42", ADDING] },
);

recordingOf(
  "a short field just after signing in stays a step, as a secret",
  {
    "GET /guests": () =>
      page("Guests", form("", field("Shipping reference", "guest", "maxlength=8"))),
  },
  async (person) => {
    await signIn(person);
    await addGuest(person);
  },
  {
    parameters: { shipping_reference: null },
    values: { shipping_reference: "S-2" },
    posted: { path: "/guests", guest: "S-2" },
  },
);

let isSignedIn = false;
const member = (name, id) =>
  `<tr><td><a id="${name}" href="/guests?id=${id}">${name}</a><td>Member since 200${id}`;
recordingOf(
  "a record that was chosen before the site asked is still chosen",
  {
    "GET /": () => page("List", `<table>${["Bob", "Kim", "Ola"].map(member).join("")}</table>`),
    "GET /guests": ({ id }) =>
      isSignedIn
        ? page(
            "Guests",
            form("", `<input type="hidden" name="id" value="${id}">${field("Guest", "guest")}`),
          )
        : ROUTES["GET /"](),
    "POST /in": () => ((isSignedIn = true), redirect("/guests?id=0")),
  },
  async (person) => {
    await person.sees("List");
    await person.click("Bob");
    await signIn(person);
    await addGuest(person);
  },
  { values: { item: "Ola", guest: "Al" }, posted: { path: "/guests", id: "2", guest: "Al" } },
);

recordingOf(
  "a password that confirms a change is marked, and the change is not left out",
  {
    "GET /": () =>
      page(
        "Limit",
        `${field("Limit", "limit")}<button id="save" onclick="asking.showModal()">Save</button>
        <dialog id="asking"><form onsubmit="post('/in', {}); return false">${field("Password", "password", "type=password")}<button>Confirm</button></form></dialog><script>${POST}</script>`,
      ),
  },
  async (person) => {
    await person.sees("Limit");
    await person.click("limit");
    await person.write("500");
    await person.click("save");
    await person.click("password");
    await person.write(`${PASSWORD}\n`);
  },
  {
    steps: [
      "Open /",
      "Set the field “Limit” to “{{limit}}”",
      "Click the button “Save”",
      "Stop, since a routine cannot do this: Enter a password to confirm",
    ],
  },
);

for (const [name, comesBack, kept] of [
  ["an identity provider's questions are left out", true, []],
  [
    "what is done on another site after signing in there is kept",
    false,
    ["Click the button “Continue”"],
  ],
]) {
  test(name, async (t) => {
    const { siteOf, record, person } = await setUpRecording(t);
    const other = await siteOf({
      ...ROUTES,
      "POST /in": () => redirect("/ask"),
      "GET /ask": () => page("Ask", form("/yes", "")),
      "POST /yes": () =>
        comesBack ? redirect(site.url("/guests")) : page("Yes", "<h1>Approved</h1>"),
    });
    const site = await siteOf({
      ...ROUTES,
      "GET /": () => page("Home", `<a id="away" href="${other.url("/")}">Go on</a>`),
    });
    const recording = await record("Chore", site.url("/"), "--allow-host", other.host);
    await person.sees("Home");
    await person.click("away");
    await signIn(person);
    await person.sees("Ask");
    await person.click("go");
    if (!comesBack) await person.sees("Yes").then(() => person.go(site.url("/guests")));
    await addGuest(person);
    const steps = sentences(await recording.interrupt());
    assert.deepEqual(
      steps.filter((step) => step.startsWith("Click")),
      kept,
    );
    assert.deepEqual(steps.slice(-2), [`Open ${site.url("/guests")}`, ADDING]);
  });
}

test("a kill leaves no password in the profile", async (t) => {
  const { siteOf, record, person, filesHolding } = await setUpRecording(t);
  const site = await siteOf({
    ...ROUTES,
    "GET /": () => page("In", form("/guests", CREDENTIALS, "get")),
  });
  const recording = await record("Chore", site.url("/"));
  await signIn(person);
  await addGuest(person);
  // The browser writes its tabs to the disk a few seconds after they change.
  await person.key("sleep", 3);
  recording.kill("SIGKILL");
  await recording.finished;
  // A file may go while the browser ends.
  assert.deepEqual(await until("the files", () => filesHolding(PASSWORD).catch(() => false)), []);
});
