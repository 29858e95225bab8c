import assert from "node:assert/strict";
import { test } from "node:test";
import { defaults, sentences, withValues } from "../routines/harness.js";
import { redirect } from "../routines/sites/serve.js";
import { assertExit } from "../support/cli.js";
import { page, setUpRecording } from "./harness.js";

export const PASSWORD = "Canary7quince";
export const CODE = "493817";

export const form = (action, fields, method = "post") =>
  `<form method="${method}" action="${action}">${fields}<button id="go">Continue</button></form>`;
export const field = (label, id, more = "") =>
  `<label>${label} <input id="${id}" name="${id}" ${more}></label>`;
export const CREDENTIALS = field("Name", "name") + field("Password", "password", "type=password");

export const ROUTES = {
  "GET /": () => page("In", form("/in", CREDENTIALS)),
  "POST /in": () => redirect("/guests"),
  "GET /guests": () => page("Guests", form("", field("Guest", "guest"))),
  "POST /guests": () => page("Added", `<p role="status">The guest was added.</p>`),
};

export async function signIn(person) {
  await person.sees("In");
  await person.click("name");
  await person.write(`ada\t${PASSWORD}\n`);
}

export async function addGuest(person) {
  await person.sees("Guests");
  await person.click("guest");
  await person.write("Ada\n");
  await person.sees("Added");
}

export const ADDING = "Set the field “Guest” to “{{guest}}”, and press Enter to send its form";

/**
 * Records `perform` on a site with these routes. No file may then hold a secret. `steps` are the routine's
 * without the site's address, and `posted` is what a run with `values` sends last.
 */
export function recordingOf(
  name,
  routes,
  perform,
  { steps, parameters, values, posted, secrets = [] },
) {
  test(name, async (t) => {
    const context = await setUpRecording(t);
    const site = await context.siteOf({ ...ROUTES, ...routes });
    const recording = await context.record("Chore", site.url("/"));
    await perform(context.person, site);
    const saved = await recording.interrupt();
    const local = sentences(saved).map((step) => step.replace(`http://${site.host}`, ""));
    if (steps) assert.deepEqual(local, steps);
    if (parameters) assert.deepEqual(defaults(saved), parameters, local.join("\n"));
    for (const secret of [PASSWORD, CODE, ...secrets]) {
      assert.deepEqual(await context.filesHolding(secret), [], secret);
      assert.ok(!JSON.stringify(saved).includes(secret), `${secret} was printed`);
    }
    if (!posted) return;
    assertExit(await context.replay("Chore", withValues(values)), 0);
    assert.deepEqual(site.posts.at(-1), posted);
  });
}
