import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { sentences, statesOf } from "../routines/harness.js";
import { escaped, redirect } from "../routines/sites/serve.js";
import { WITH_CONTROL, assertExit, assertIncludes } from "../support/cli.js";
import { serve } from "../support/mcp.js";
import { call, say } from "../support/model/index.js";
import { filesHolding } from "../support/sandbox.js";
import { page, setUpRecording } from "./harness.js";

const PASSWORD = "Canary 7&quince";
const CODE = "493817";

/** Its cookie lasts only as long as the browser, and it is careless with the password. */
function club() {
  let session = 1;
  const guarded = (answer) => (fields, request) =>
    request.headers.cookie === `session=${session}` ? answer(fields) : redirect("/sign-in");
  let password;
  const routes = {
    "GET /": () => page("Home", `<a id="enter" href="/guests?view=all">Members only</a>`),
    "GET /sign-in": () =>
      page(
        "Sign in",
        `<form action="/check"><label>Name <input id="name" name="name"></label>
        <label>Password <input id="password" name="password" type="password"></label>
        <button type="button" id="show" onclick="password.type = 'text'">Show</button><button>Sign in</button></form>`,
      ),
    "GET /check": (fields) => {
      password = fields.password;
      return page(
        "Code",
        `<form method="post" action="/code"><label>Number <input id="code" name="code"></label></form>`,
      );
    },
    "POST /code": () => ({
      status: 303,
      headers: {
        "set-cookie": `session=${session}`,
        location: `/guests?view=all&${new URLSearchParams({ password })}`,
      },
    }),
    "GET /guests": guarded(() =>
      page(
        "Guests",
        `<p>Signed in with ${escaped(password)} and ${CODE}</p><form method="post" action="/guests">
        <label>Guest <input id="guest" name="guest"></label><button id="add">Add</button></form>`,
      ),
    ),
    "POST /guests": guarded(({ guest }) =>
      page("Added", `<p role="status">${escaped(guest)} was added.</p>`),
    ),
  };
  return { routes, signOut: () => session++ };
}

async function signIn(person) {
  await person.sees("Sign in");
  await person.click("name");
  await person.write(`ada.admin\t${PASSWORD.slice(0, 8)}`);
  await person.click("show");
  await person.click("password", 0.95);
  await person.write(`${PASSWORD.slice(8)}\n`);
  await person.sees("Code");
  await person.click("code");
  await person.write(`${CODE}\n`);
  await person.sees("Guests");
}

const guestsOf = (site) => site.posts.flatMap(({ guest }) => guest ?? []);

test("signing in is left out of a recording, and lasts for the routine's runs", async (t) => {
  const { siteOf, record, person, replay, csv, home, workspace, reins } = await setUpRecording(t);
  const { routes, signOut } = club();
  const site = await siteOf(routes);
  const recording = await record("Add", site.url("/"));
  await person.sees("Home");
  await person.click("enter");
  await signIn(person);
  await person.click("guest");
  await person.write("Ada Lovelace");
  await person.click("add");
  await person.sees("Added");
  await person.key("ctrl+w");
  const saved = await recording.saved();
  assert.deepEqual(sentences(saved), [
    `Open ${site.url("/guests?view=all")}`,
    "Set the field “Guest” to “{{guest}}”",
    "Click the button “Add”",
  ]);
  assert.equal(saved.profile, "default");

  for (const secret of ["quince", CODE, "ada.admin"]) {
    const files = [
      ...(await filesHolding(home, secret)),
      ...(await filesHolding(workspace, secret)),
    ];
    assert.deepEqual(files, [], secret);
    assert.ok(!JSON.stringify(saved).includes(secret), `${secret} was printed`);
  }

  // More rows than one tab is used for, since a browser with no tab left drops its session cookies.
  const names = Array.from({ length: 22 }, (_, index) => `Guest number ${index}`);
  const run = await replay("Add", await csv(["guest", ...names]));
  assertExit(run, 0);
  assert.deepEqual(guestsOf(site), ["Ada Lovelace", ...names]);

  signOut();
  const refused = await replay("Add", await csv(["guest", "Kim", "Ola"]));
  assertExit(refused, 1);
  assert.deepEqual(statesOf(refused.rows), ["stopped"]);
  assertIncludes(refused.rows[0].result.reason, "A sign-in page is in the way");
  assertIncludes(
    refused.rows[0].result.reason,
    `reins login http://${site.host} --profile default`,
  );

  assertExit(await reins(["logout", "--profile", "default"]), 0);
  assert.deepEqual(await readdir(join(home, "profiles")), []);
});

test("reins login signs a profile in for run, serve and routine run", async (t) => {
  const { siteOf, start, person, model, run, box, write, replay } = await setUpRecording(t);
  const site = await siteOf(club().routes);
  const login = start(["login", site.url("/sign-in"), "--profile", "Club"]);
  await signIn(person);
  await person.key("ctrl+w");
  assertExit(await login.finished, 0);

  const guests = site.url("/guests");
  model.add(call("browser_navigate", { url: guests }), say("Seen."));
  const seen = await run("Look", [...WITH_CONTROL, "--profile", "club"]);
  assertIncludes(seen.actions[0].result, 'textbox "Guest"');

  const server = await serve({ box, args: ["--profile", "club"] });
  assertIncludes((await server.ok("navigate", { url: guests })).text, 'textbox "Guest"');
  await server.close();

  const type = { into: { role: "textbox", name: "Guest" }, text: "Kim", enter: true };
  const steps = [
    { do: { open: { address: guests } } },
    { do: { type }, expect: { text: "was added" } },
  ];
  await write("Add", { steps });
  assertExit(await replay("Add", ["--profile", "club"]), 0);
  assertIncludes((await replay("Add")).result.reason, "A sign-in page is in the way");
  assert.deepEqual(guestsOf(site), ["Kim"]);
});
