import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit, assertIncludes } from "../support/cli.js";
import { call, newConversation } from "../support/model/index.js";
import { defaults, does, sentences, setUpRoutines, withValues } from "./harness.js";
import { startComments } from "./sites/comments.js";
import { startGuestbook } from "./sites/guestbook.js";
import { page, POST, serve } from "./sites/serve.js";

test("ticks on one author's rows become a loop over every page", async (t) => {
  const site = await startComments(t);
  const { record, replay } = await setUpRoutines(t);
  const saved = await record("Trash", "Trash all comments by Spammer", [
    does.open(site.url("/comments")),
    ...["First", "Second"].map((text) => does.click("checkbox", "Select comment", text)),
    does.click("button", "Trash"),
  ]);
  assert.deepEqual(defaults(saved), { author: "Spammer" });

  assertExit(await replay("Trash", withValues({ author: "Dina" })), 0);
  assert.deepEqual(site.authors(), ["Dina Fan", "Edda", "Edda", "Finn"]);
  const none = await replay("Trash", withValues({ author: "Nobody" }));
  assert.equal(none.result.state, "stopped");
});

test("a button in each of one author's rows becomes a loop too", async (t) => {
  const site = await startComments(t);
  const { record, replay } = await setUpRoutines(t);
  await record("Hide", "Hide all comments by Spammer", [
    does.open(site.url("/comments")),
    ...["First", "Second"].map((text) => does.click("button", "Hide", text)),
  ]);
  assertExit(await replay("Hide", withValues({ author: "Dina" })), 0);
  assert.deepEqual(site.authors(), ["Dina Fan", "Edda", "Edda", "Finn"]);
});

test("a link in a frame is told from its namesake outside", async (t) => {
  const site = await serve(t, {
    "GET /": () =>
      page("Mail", `<a href="#list">Options</a><iframe title="Preview" src="/preview"></iframe>`),
    "GET /preview": () =>
      page("", `<a href="#" onclick="post('/menu', {})">Options</a><script>${POST}</script>`),
    "POST /menu": () => "",
  });
  const { record, replay } = await setUpRoutines(t);
  await record("Menu", "Open the menu of the message", [
    does.open(site.url("/")),
    does.click("link", "Options"),
  ]);
  assertExit(await replay("Menu"), 0);
  assert.equal(site.posts.length, 2);
});

test("drawn lists are told by their words, and several entries take one parameter", async (t) => {
  const list = (name, entries) => `<div role="combobox" tabindex="0" aria-expanded="false"
    onclick="this.lastChild.hidden = false"><b>${name}</b><div hidden>${entries
      .map(
        (entry) => `<label><input type="checkbox" name="${name}" value="${entry}">${entry}</label>`,
      )
      .join("")}</div></div>`;
  const site = await serve(t, {
    "GET /": () =>
      page(
        "Issue",
        `${list("Labels", ["bug", "docs", "urgent", "easy"])}${list("Milestone", ["bug", "v1"])}
        <button onclick="post('/issues', { labels: [...document.querySelectorAll('[name=Labels]:checked')].map((box) => box.value) })">Create</button>
        <script>${POST}</script>`,
      ),
    "POST /issues": () => "",
  });
  const { record, replay } = await setUpRoutines(t);
  const saved = await record("Issue", "File an issue with the labels bug and urgent", [
    does.open(site.url("/")),
    does.click("combobox", "Labels"),
    does.click("checkbox", "bug"),
    does.click("checkbox", "urgent"),
    does.click("button", "Create"),
  ]);
  assert.deepEqual(defaults(saved), { labels: "bug, urgent" });
  assertExit(await replay("Issue", withValues({ labels: "docs, urgent, easy" })), 0);
  assert.equal(site.posts.at(-1).labels, "docs,urgent,easy");
});

test("a welcome dialog is closed only on the days that it comes", async (t) => {
  let welcomes = true;
  const welcome = `<dialog id="hello"><p>Welcome<button onclick="hello.close()">Got it</button></dialog>
    <script>hello.showModal()</script>`;
  const site = await serve(t, {
    "GET /": () =>
      page(
        "Notes",
        `<form method="post" action="/notes"><label>Note <input name="note"></label><button>Keep</button></form>${welcomes ? welcome : ""}`,
      ),
    "POST /notes": () => page("Notes", "<h1>Kept</h1>"),
  });
  const { record, replay } = await setUpRoutines(t);
  const saved = await record("Note", "Note down milk", [
    does.open(site.url("/")),
    does.click("button", "Got it"),
    does.look,
    does.type("textbox", "Note", "milk"),
    does.click("button", "Keep"),
  ]);
  assertIncludes(sentences(saved)[1], "if it is there");
  assertExit(await replay("Note", withValues({ note: "eggs" })), 0);
  welcomes = false;
  assertExit(await replay("Note", withValues({ note: "rice" })), 0);
  assert.deepEqual(
    site.posts.map(({ note }) => note),
    ["milk", "eggs", "rice"],
  );
});

test("a dry run goes as far as the first write, and leaves every row to be run", async (t) => {
  const site = await startGuestbook(t);
  const { record, replay, csv, save } = await setUpRoutines(t);
  const { session } = await record("Guests", "Add Alma", [
    does.open(site.url("/new")),
    does.type("textbox", "Guest", "Alma"),
    does.click("button", "Add"),
  ]);
  const renamed = await save(session.sessionId, "Visitors", "--rename", "guest=visitor");
  assert.deepEqual(defaults(renamed), { visitor: "Alma" });
  const rows = await csv(["Guest", "Bo", "Cy"]);
  const dry = await replay("Guests", [...rows, "--dry-run"]);
  assertExit(dry, 0);
  assertIncludes(dry.rows[1].result.reason, "Step 3 would come next");
  assert.deepEqual(site.guests(), ["Alma"]);
  assertExit(await replay("Guests", rows), 0);
  assert.deepEqual(site.guests(), ["Alma", "Bo", "Cy"]);
});

test("a batch closes the tabs that each row opens", async (t) => {
  const site = await serve(t, {
    "GET /": () => page("Start", `<a href="/form" target="_blank">Form</a>`),
    "GET /form": () =>
      page(
        "Form",
        `<label>Guest <input id="guest"></label><button>Add</button><script>${POST}
        document.querySelector("button").onclick = () => navigator.locks.query().then(({ held }) =>
          post("/guests", { guest: guest.value, tabs: held.length }));
        navigator.locks.request("tab", { mode: "shared" }, () => new Promise(() => {}));</script>`,
      ),
    "POST /guests": () => "",
  });
  const { record, replay, csv } = await setUpRoutines(t);
  await record("Guests", "Add Alma", [
    does.open(site.url("/")),
    does.click("link", "Form"),
    call("browser_tabs", { action: "select", tab: "t2" }),
    does.type("textbox", "Guest", "Alma"),
    does.click("button", "Add"),
  ]);
  assertExit(await replay("Guests", await csv(["Guest", "Bo", "Cy", "Di"])), 0);
  assert.deepEqual(
    site.posts.map(({ tabs }) => tabs),
    ["1", "1", "1", "1"],
  );
});

test("a loop is not done if a page of its list fails", async (t) => {
  const site = await startComments(t);
  const { record, replay } = await setUpRoutines(t);
  await record("Hide", "Hide all comments by Spammer", [
    does.open(site.url("/comments")),
    ...["First", "Second"].map((text) => does.click("button", "Hide", text)),
  ]);
  site.breakLaterPages();
  const { result } = await replay("Hide", withValues({ author: "Dina" }));
  assert.equal(result.state, "partial");
  assertIncludes(result.reason, "500 GET");
});

test("a loop does not take a row again because its text has changed", async (t) => {
  const row = (name, state) => `<tr><td>${name}<td>${state}<td>0<td><button onclick="
    post('/remind', { name: '${name}' }); this.parentNode.previousSibling.textContent++">Remind</button>`;
  const rows = [row("Alma", "Overdue"), row("Bert", "Paid"), row("Cleo", "Overdue")];
  const site = await serve(t, {
    "GET /": () =>
      page(
        "Bills",
        `<table><tr><th>Name<th>State<th>Reminders<th>${rows.join("")}</table><script>${POST}</script>`,
      ),
    "POST /remind": () => "",
  });
  const { record, replay } = await setUpRoutines(t);
  await record("Remind", "Remind everyone who is Overdue", [
    does.open(site.url("/")),
    ...["Alma", "Cleo"].map((name) => does.click("button", "Remind", name)),
  ]);
  assertExit(await replay("Remind"), 0);
  assert.deepEqual(
    site.posts.slice(2).map(({ name }) => name),
    ["Alma", "Cleo"],
  );
});

test("a record's number in an address is a parameter, or is checked against the values", async (t) => {
  const form = `<form method="post" action="/lock"><button>Lock</button></form>`;
  const site = await serve(t, {
    "GET /": () => page("People", `<form><label>Find <input name="q"></label></form>`),
    "GET /people/17": () => page("Person", `<h1>Bertil</h1>${form}`),
    "POST /lock": () => page("Person", "<h1>Locked</h1>"),
  });
  const { record, replay, hurry } = await setUpRoutines(t);
  const lock = [does.open(site.url("/people/17")), does.click("button", "Lock")];
  assert.deepEqual(defaults(await record("Number", "Lock person 17", lock)), { people: "17" });

  const find = [does.open(site.url("/")), does.type("textbox", "Find", "Bertil")];
  const saved = await record("Name", "Lock Bertil", [newConversation, ...find, ...lock]);
  assertIncludes(saved.steps[2].judgement, "one record's, whatever the values are");
  await hurry("Name");
  assert.equal((await replay("Name", withValues({ find: "Annika" }))).result.state, "stopped");
  assert.equal(site.posts.length, 2);
});

test("a row is pointed at by the user's value, and a quoted title is that value", async (t) => {
  const row = ([title, author]) => `<tr><td>${title}<td><a href="mailto:${author}">${author}</a>
    <td><button aria-label="Pin “${title}” now" onclick="post('/pin', { title: '${title}' })">Pin</button>`;
  const rows = Object.entries({ "Spring menu": "al@a.test", "Open day": "bo@a.test" }).map(row);
  const site = await serve(t, {
    "GET /": () =>
      page(
        "Posts",
        `<style>tr:not(:hover) button { visibility: hidden }</style>
        <table><tr><th>Title<th>Author<th>${rows.join("")}</table><script>${POST}</script>`,
      ),
    "POST /pin": () => "",
  });
  const { record, replay } = await setUpRoutines(t);
  const saved = await record("Pin", 'Pin "Spring menu"', [
    does.open(site.url("/")),
    (request) => call("browser_hover", { ref: request.ref("link", "al@a.test") }),
    does.click("button", "Pin “Spring menu” now"),
  ]);
  assert.deepEqual(Object.values(defaults(saved)), ["Spring menu"]);
  assertExit(await replay("Pin", withValues({ [saved.parameters[0].name]: "Open day" })), 0);
  assert.equal(site.posts[1].title, "Open day");
});

test("the only row that a search leaves is known by the user's value, however large", async (t) => {
  const authors = { "Nice loaf": "al@a.test", "Too salty": "bo@a.test", "Too salty!": "cy@a.test" };
  const row = (text) => `<tr><td><a href="mailto:${authors[text]}">${authors[text]}</a><td>${text}
    <td>${"<i></i>".repeat(60)}<a href="/flag?c=1" onclick="post('/flag', { text: '${text}' }); return false">Flag</a>`;
  const site = await serve(t, {
    "GET /": ({ s }) =>
      page(
        "Comments",
        `<style>tr:not(:hover) [onclick] { visibility: hidden }</style>
        <form><input type="search" name="s" aria-label="Search"></form>
        <table><thead><tr><th>Author<th>Comment<th><tbody>${row(s in authors ? s : "Too salty!")}</table>
        <script>${POST}</script>`,
      ),
    "POST /flag": () => "",
  });
  const { record, replay } = await setUpRoutines(t);
  const saved = await record("Flag", 'Flag the comment "Nice loaf"', [
    does.open(site.url("/")),
    (request) =>
      call("browser_type", {
        ref: request.ref("searchbox", "Search"),
        text: "Nice loaf",
        pressEnter: true,
      }),
    (request) => call("browser_hover", { ref: request.ref("link", "al@a.test") }),
    does.click("link", "Flag"),
  ]);
  const flag = (text) => replay("Flag", withValues({ [saved.parameters[0].name]: text }));
  assertExit(await flag("Too salty"), 0);
  // The search finds another comment.
  assertExit(await flag("Too sweet"), 1);
  assert.deepEqual(
    site.posts.map(({ text }) => text),
    ["Nice loaf", "Too salty"],
  );
});

test("a field that is labelled Signature holds no secret", async (t) => {
  const site = await serve(t, {
    "GET /": () =>
      page(
        "Me",
        `<form method="post"><input name="s" aria-label="Signature"><button>Keep</button>`,
      ),
    "POST /": () => page("Me", "<h1>Kept</h1>"),
  });
  const { record } = await setUpRoutines(t);
  const saved = await record("Sign", 'Sign with "Kind regards"', [
    does.open(site.url("/")),
    does.type("textbox", "Signature", "Kind regards"),
    does.click("button", "Keep"),
  ]);
  assert.deepEqual(defaults(saved), { signature: "Kind regards" });
});

test("a text that the model composed keeps its words, and a cell keeps its lines", async (t) => {
  const site = await serve(t, {
    "GET /": () =>
      page(
        "File",
        `<form method="post" action="/save"><textarea name="file" aria-label="File"></textarea>
        <textarea name="why" aria-label="Why"></textarea><button>Keep</button></form>`,
      ),
    "POST /save": () => page("File", "<h1>Kept</h1>"),
  });
  const { record, replay, csv } = await setUpRoutines(t);
  const saved = await record("File", "Set the timeout to 900, since it is too slow", [
    does.open(site.url("/")),
    does.type("textbox", "File", "port: 80\ntimeout: 900\n"),
    does.type("textbox", "Why", "too slow"),
    does.click("button", "Keep"),
  ]);
  assert.deepEqual(defaults(saved), { timeout: "900", why: "too slow" });
  assertExit(await replay("File", await csv(["Timeout,Why", '45,"  one\n  two\n"'])), 0);
  assert.deepEqual(site.posts[1], {
    path: "/save",
    file: "port: 80\r\ntimeout: 45\r\n",
    why: "  one\r\n  two\r\n",
  });
});
