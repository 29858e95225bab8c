import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit } from "../support/cli.js";
import { writeFiles } from "../support/extensions.js";
import { call } from "../support/model/index.js";
import { defaults, does, setUpRoutines, withValues } from "./harness.js";
import { page, POST, serve } from "./sites/serve.js";

/** One page, whose script posts to /do. Gives what the last replay posted. */
async function replayed(t, { body, task, steps, values, files = {} }) {
  const site = await serve(t, {
    "GET /": () => page("Desk", `${body}<script>${POST}</script>`),
    "POST /do": () => "",
  });
  const { record, replay, workspace } = await setUpRoutines(t);
  await writeFiles(workspace, files);
  const saved = await record("Chore", task, [does.open(site.url("/")), ...steps]);
  assert.deepEqual(Object.keys(defaults(saved)), Object.keys(values));
  assertExit(await replay("Chore", withValues(values)), 0);
  return site.posts.at(-1);
}

test("a button that opens a form is kept, though the form's own has its name", async (t) => {
  const sent = await replayed(t, {
    body: `<button onclick="sheet.showModal()">Add time</button><dialog id="sheet">
      <label>Hours <input id="hours"></label>
      <button onclick="post('/do', { hours: hours.value }); sheet.close()">Add time</button></dialog>`,
    task: "Log 12 hours",
    steps: [
      does.click("button", "Add time"),
      does.type("textbox", "Hours", "12"),
      does.click("button", "Add time"),
    ],
    values: { hours: "3" },
  });
  assert.equal(sent.hours, "3");
});

test("a menu's entry that the user named is a parameter", async (t) => {
  const entry = (name) =>
    `<div role="menuitem" onclick="post('/do', { to: '${name}' })">${name}</div>`;
  const sent = await replayed(t, {
    body: `<div role="menu">${["v1.1", "v2.0"].map(entry).join("")}</div>`,
    task: "Plan it for v1.1",
    steps: [does.click("menuitem", "v1.1")],
    values: { choice: "v2.0" },
  });
  assert.equal(sent.to, "v2.0");
});

test("an uploaded file is found again by its name without folder or ending", async (t) => {
  const sent = await replayed(t, {
    body: `<input type="file" aria-label="Picture" onchange="add(this.files[0].name.split('.')[0])">
      <ul id="list"><li><a href="#old">logo</a></ul><script>const add = (name) => list.insertAdjacentHTML("beforeend",
        \`<li><a href="#new" onclick="post('/do', { name: this.text })">\${name}</a>\`);</script>`,
    files: { "pictures/shop.png": "a", "vans/fleet.jpg": "b" },
    task: "Upload pictures/shop.png and use it",
    steps: [
      (request) =>
        call("browser_upload", {
          ref: request.ref("file", "Picture"),
          paths: ["pictures/shop.png"],
        }),
      does.click("link", "shop"),
    ],
    values: { file: "vans/fleet.jpg" },
  });
  assert.equal(sent.name, "fleet");
});

test("a title that the user quoted is the value, without the page's words round it", async (t) => {
  const row = (title) =>
    `<tr><td><input type="checkbox" name="post" aria-label="Select ${title}" onchange="post('/do', { title: '${title}' })"><td>${title}`;
  const sent = await replayed(t, {
    body: `<table><tr><th>Select all<th>Title${["Rye bread", "Spring menu"].map(row).join("")}</table>`,
    task: 'Feature the post "Rye bread"',
    steps: [does.click("checkbox", "Select Rye bread")],
    values: { title: "Spring menu" },
  });
  assert.equal(sent.title, "Spring menu");
});

test("a login in small letters is a value, though the box's name has more words", async (t) => {
  const row = (login) =>
    `<tr><td><input type="checkbox" name="user" aria-label="Select ${login}" onchange="post('/do', { login: '${login}' })"><td>${login}`;
  const sent = await replayed(t, {
    body: `<table><tr><th>All<th>Login${["dkoval", "bhughes"].map(row).join("")}</table>`,
    task: "Lock out dkoval",
    steps: [does.click("checkbox", "Select dkoval")],
    values: { login: "bhughes" },
  });
  assert.equal(sent.login, "bhughes");
});

/** Pages of links, and what a replay with `values` read on the last. */
async function lookedUp(t, { routes, task, steps, answer, values }) {
  const site = await serve(t, routes);
  const { record, replay } = await setUpRoutines(t);
  const saved = await record("Find", task, [does.open(site.url("/")), ...steps], answer);
  const given = Object.keys(defaults(saved)).map((name, at) => [name, values[at]]);
  assert.equal(given.length, values.length);
  const { result } = await replay("Find", withValues(Object.fromEntries(given)));
  assert.equal(result.state, "done", result.reason);
  return result.outputs.map(({ value }) => value);
}

test("a search hit is found by its title, whatever number and state stand round it", async (t) => {
  const hits = { "Lamp is dead": "#6: defect: $ (new)", "Door is stuck": "#17: task: $ (closed)" };
  const routes = {
    "GET /": () => page("Desk", `<form action="/find"><input name="q" aria-label="Search"></form>`),
    "GET /find": ({ q }) =>
      page(
        "Hits",
        `<p><a href="/ticket?n=0">#2: task: ${q} again (new)</a>
        <p><a href="/ticket?n=${q.length}">${hits[q].replace("$", q)}</a>`,
      ),
    "GET /ticket": ({ n }) => page("Ticket", `<p>Room: R${n}`),
  };
  const search = call("browser_type", { name: "Search", text: "Lamp is dead", pressEnter: true });
  const steps = [search, does.click("link", "#6: defect: Lamp is dead (new)")];
  const chore = { routes, task: 'Where is "Lamp is dead"?', steps, answer: "In R12." };
  assert.deepEqual(await lookedUp(t, { ...chore, values: ["Door is stuck"] }), ["R13"]);
});

test("a filter's count may change, a lone title is a value, and a first row is an answer", async (t) => {
  let closed = 7;
  const routes = {
    "GET /": () => page("Desk", `<div><a href="/list?state=closed">${closed++} Closed</a></div>`),
    "GET /list": () =>
      page("List", `<h2><a href="/shelf/1">Old maps</a></h2><p><a href="/shelf/2">Rare prints</a>`),
    ...Object.fromEntries(
      [1, 2].map((n) => [
        `GET /shelf/${n}`,
        () =>
          page(
            "Shelf",
            `<table><tr><th>Title<th>Author<th>Year
            ${[n, 8, 9].map((at) => `<tr><td>Volume ${at}0<td>Ben Wu<td>196${at}`).join("")}</table>`,
          ),
      ]),
    ),
  };
  const steps = [does.click("link", "7 Closed"), does.click("link", "Old maps")];
  const chore = { routes, task: 'What is the oldest in "Old maps"?', steps, answer: "Volume 10." };
  assert.deepEqual(await lookedUp(t, { ...chore, values: ["Rare prints"] }), ["Volume 20"]);
});

for (const [name, { rows, task }] of Object.entries({
  "with no rows to tick": { rows: "", task: "Give the right to edit pages" },
  "when the user names its option": {
    rows: `<label><input type="checkbox"> Notify</label>`,
    task: "Give the right PAGE_EDIT",
  },
})) {
  test(`a list that is named "action" holds a value ${name}`, async (t) => {
    const sent = await replayed(t, {
      body: `<form onsubmit="post('/do', { right: right.value }); return false">${rows}<label>Right
        <select id="right" name="action"><option>NONE<option>PAGE_EDIT<option>PAGE_VIEW</select></label>
        <button>Grant</button></form>`,
      task,
      steps: [does.type("combobox", "Right", "PAGE_EDIT"), does.click("button", "Grant")],
      values: { right: "PAGE_VIEW" },
    });
    assert.equal(sent.right, "PAGE_VIEW");
  });
}

test("an answer that is a link in a list with no columns is read whole", async (t) => {
  const mails = { Globex: ["Invoice 66", "Invoice 61"], Maria: ["Lunch on Friday", "Invoice 9"] };
  const row = (from) => (subject, at) =>
    `<div><span>${from}</span> <span>1${at}:30</span> <a href="/mail/${at}">${subject}</a></div>`;
  const routes = {
    "GET /": () => page("Desk", `<form action="/find"><input name="q" aria-label="Search"></form>`),
    "GET /find": ({ q }) => page("Hits", `<p>Inbox</p>${mails[q].map(row(q)).join("")}`),
  };
  const search = (request) =>
    call("browser_type", {
      ref: request.ref("textbox", "Search"),
      text: "Globex",
      pressEnter: true,
    });
  const chore = {
    routes,
    task: "What did Globex write last?",
    steps: [search],
    answer: 'It is "Invoice 66".',
  };
  assert.deepEqual(await lookedUp(t, { ...chore, values: ["Maria"] }), ["Lunch on Friday"]);
});

test("an email address picks its entry, whoever's name stands beside it", async (t) => {
  const entry = ([name, email]) =>
    `<li role="option" onclick="post('/do', { email: '${email}' })">${name} &lt;${email}&gt;</li>`;
  const people = Object.entries({ Al: "desk@a.test", Bo: "oldjobs@a.test", Cy: "jobs@a.test" });
  const sent = await replayed(t, {
    body: `<ul role="listbox">${people.map(entry).join("")}</ul>`,
    task: "Use my identity desk@a.test",
    steps: [does.click("option", "Al <desk@a.test>")],
    values: { choice: "jobs@a.test" },
  });
  assert.equal(sent.email, "jobs@a.test");
});

test("a count may change its noun, a label may lead a title, and a link may hold the answer", async (t) => {
  const active = { Spring: 11, Autumn: 3 };
  let visits = 0;
  const goal = (name) => `<h2><a href="/goal?n=${name}">Milestone: ${name} audit</a></h2>`;
  const routes = {
    "GET /": () =>
      page("Desk", `<a href="/goals">${visits++ ? "<b>2</b> Branches" : "<b>1</b> Branch"}</a>`),
    "GET /goals": () => page("Goals", Object.keys(active).map(goal).join("")),
    "GET /goal": ({ n }) => page("Goal", `<p><a href="/t">active: ${active[n]}</a></p>`),
  };
  const chore = {
    routes,
    task: "How many are active in the milestone Spring audit?",
    steps: [does.click("link", "1 Branch"), does.click("link", "Milestone: Spring audit")],
    answer: "There are 11.",
  };
  assert.deepEqual(await lookedUp(t, { ...chore, values: ["Autumn audit"] }), ["3"]);
});

test("the only hit of a search is read by its column", async (t) => {
  const rows = { Dana: ["dfischer", "events2@a.test"], Abel: ["agrant", "desk1@a.test"] };
  const table = (q) =>
    `<table><tr><th>Login<th>Email<th>Name<tr><td>${[...rows[q], "x"].join("<td>")}</table>`;
  const routes = {
    "GET /": () => page("Desk", `<form action="/find"><input name="q" aria-label="Search"></form>`),
    "GET /find": ({ q }) => page("Hits", table(q)),
  };
  const search = (request) =>
    call("browser_type", { ref: request.ref("textbox", "Search"), text: "Dana", pressEnter: true });
  const chore = {
    routes,
    task: "Find the email of Dana",
    steps: [search],
    answer: "It is events2@a.test.",
  };
  assert.deepEqual(await lookedUp(t, { ...chore, values: ["Abel"] }), ["desk1@a.test"]);
});

const PHONES = `<table><tr><td>Find<td>Sort</table><table><tr><th>No.<th>Name<th>Team<th>Extension<tr><td>N-17<td>Ana Kos<td>Sales<td>4127
  <tr><td>N-25<td>Bo Lind<td>Sales<td>4263<tr><td>N-31<td>Cy Rao<td>Post<td>4318</table>`;

for (const [where, answer, read] of [
  ["after", "It is 4263.", "4318"],
  ["before", "It is N-25.", "N-31"],
]) {
  test(`the row that a question names is a value, with its answer ${where} the name`, async (t) => {
    const routes = { "GET /": () => page("Phones", PHONES) };
    const chore = { routes, task: "What is Bo Lind's number?", steps: [], answer };
    assert.deepEqual(await lookedUp(t, { ...chore, values: ["Cy Rao"] }), [read]);
  });
}

for (const [kind, draw] of [
  ["a link under its label", (who) => `<div>Assignee:</div><div><a href="/u">${who}</a></div>`],
  [
    "a list's choice",
    (who) => `<label>Assignee <select><option>Al<option selected>${who}</select></label>`,
  ],
]) {
  test(`an answer with no digit is read from ${kind}, and not from its author`, async (t) => {
    const owners = { "Lamp is dead": "Bo Lind", "Door is stuck": "Cy Rao" };
    const link = (title) => `<li><a href="/issue?n=${title}">${title}</a>`;
    const routes = {
      "GET /": () => page("Issues", `<ul>${Object.keys(owners).map(link).join("")}</ul>`),
      "GET /issue": ({ n }) => page("Issue", `<p>Author: Bo Lind</p>${draw(owners[n])}<p>End</p>`),
    };
    const task = 'Who is "Lamp is dead" assigned to?';
    const chore = { routes, task, steps: [does.click("link", "Lamp is dead")] };
    const read = await lookedUp(t, {
      ...chore,
      answer: "It is with Bo Lind.",
      values: ["Door is stuck"],
    });
    assert.deepEqual(read, ["Cy Rao"]);
  });
}

test("a question whose answer no step can read is not called done", async (t) => {
  const site = await serve(t, { "GET /": () => page("Desk", "<p>Shelves are full.</p>") });
  const { record, replay } = await setUpRoutines(t);
  await record("Find", "Is there room?", [does.open(site.url("/"))], "No, there is none.");
  assert.match((await replay("Find")).result.reason, /Find the answer/);
});

for (const [name, cells] of [
  [
    "a login that is a part of the name",
    (first, last) => `<td>${first.toLowerCase()}<td>${first} ${last}`,
  ],
  ["a name in two columns", (first, last) => `<td>${first}<td>${last}`],
]) {
  test(`a person is one value, with ${name}`, async (t) => {
    const row = ([first, last]) =>
      `<tr>${cells(first, last)}<td><button onclick="post('/do', { who: '${last}' })">Lock</button>`;
    const people = [
      ["Liam", "Byrne"],
      ["Omar", "Aziz"],
      ["Maya", "Rossi"],
    ];
    const sent = await replayed(t, {
      body: `<table><tr><th>Login<th>Name<th>Do${people.map(row).join("")}</table>`,
      task: "Lock the account of Liam Byrne",
      steps: [does.click("button", "Lock", "Byrne")],
      values: { name: "Maya Rossi" },
    });
    assert.equal(sent.who, "Rossi");
  });
}

test("a site's own name for a value, and marks round one, follow that value", async (t) => {
  const sent = await replayed(t, {
    body: `<input aria-label="Title" oninput="make.text = ':' + this.value.toLowerCase().replaceAll(' ', '_')">
      <p>Create <a id="make" href="#new">it</a></p><textarea id="source" aria-label="Source"></textarea>
      <button onclick="post('/do', { text: source.value })">Save</button>`,
    task: 'Start a page "Bike shed" that says: The key is at reception.',
    steps: [
      does.type("textbox", "Title", "Bike shed"),
      does.click("link", ":bike_shed"),
      does.type("textbox", "Source", "== Bike shed ==\n\n* The key is at reception."),
      does.click("button", "Save"),
    ],
    values: { title: "Post room", source: "Open till four." },
  });
  assert.equal(sent.text.replaceAll("\r", ""), "== Post room ==\n\n* Open till four.");
});

test("an icon whose words show under the pointer is one link, and so is one in two like bars", async (t) => {
  const bar = `<div class="bar"><a href="/?action=edit" onclick="box.hidden = false; return false">Edit</a>
    <a href="/watch">Watch</a> <a href="/copy">Copy</a></div>`;
  const sent = await replayed(t, {
    body: `<style>#icon { display: block; width: 90px; height: 20px; background: teal }
      #icon:not(:hover) span { display: none }</style>${bar}<p>Text</p>${bar}<p id="box" hidden>
      <a id="icon" href="#x" title="Keep this [k]" onclick="post('/do', { kept: 'yes' })"><span>Keep this</span></a>`,
    task: "Keep it, with no edit",
    steps: [
      call("browser_click", { selector: "[href*=edit]:not(p ~ * *)" }),
      does.click("link", "Keep this [k]"),
    ],
    values: {},
  });
  assert.equal(sent.kept, "yes");
});

for (const [kind, draw, task, answer, read] of [
  [
    "a word in a sentence",
    (n) => `Changed on 2031-03-0${n} by ${["", "ana", "bo"][n]}`,
    "Who changed",
    "It was ana.",
    "bo",
  ],
  [
    "a lone digit",
    (n) => `<p>Floor: 1</p><p>Open tasks: ${n}</p>`,
    "How many tasks are open in",
    "There is 1.",
    "2",
  ],
]) {
  test(`an answer that is ${kind} is read`, async (t) => {
    const list = `<ul><li><a href="/p?n=1">Bike shed</a><li><a href="/p?n=2">Post room</a></ul>`;
    const routes = {
      "GET /": () => page("Pages", list),
      "GET /p": ({ n }) => page("Page", draw(n)),
    };
    const chore = {
      routes,
      task: `${task} "Bike shed"?`,
      steps: [does.click("link", "Bike shed")],
    };
    assert.deepEqual(await lookedUp(t, { ...chore, answer, values: ["Post room"] }), [read]);
  });
}

/** Edits one user's groups as the model did another's, and gives the run and what was saved. */
async function regrouped(t, task, typed, values) {
  const groups = { Hugo: "staff,sales,post", Greta: "staff,finance" };
  const link = (name) => `<li><a href="/user?n=${name}">${name}</a>`;
  const site = await serve(t, {
    "GET /": () => page("Users", `<ul>${Object.keys(groups).map(link).join("")}</ul>`),
    "GET /user": ({ n }) =>
      page(
        "User",
        `<input id="own" aria-label="Groups" value="${groups[n]}">
        <button onclick="post('/do', { groups: own.value })">Save</button><script>${POST}</script>`,
      ),
    "POST /do": () => "",
  });
  const { record, replay } = await setUpRoutines(t);
  const steps = [
    does.click("link", "Hugo"),
    does.type("textbox", "Groups", typed),
    does.click("button", "Save"),
  ];
  await record("Chore", task, [does.open(site.url("/")), ...steps]);
  const { result } = await replay("Chore", withValues({ item: "Greta", ...values }));
  return { result, saved: site.posts.slice(1).map(({ groups }) => groups) };
}

for (const [where, typed, saved] of [
  ["end", "staff,sales,post,legal", "staff,finance,press"],
  ["start", "legal,staff,sales,post", "press,staff,finance"],
]) {
  test(`what the model added at a field's ${where} is added to another record's own text`, async (t) => {
    const run = await regrouped(t, "Add Hugo to the legal group", typed, { groups: "press" });
    assert.deepEqual(run.saved, [saved]);
  });
}

test("text that the model made from a field's own is not typed over another record's", async (t) => {
  const { result, saved } = await regrouped(t, "Take Hugo out of the sales group", "staff,post");
  assert.deepEqual([result.state, saved], ["stopped", []]);
});

test("cells that hold the user's values between marks pick a row", async (t) => {
  const row = ([space, group]) =>
    `<tr><td>${space}:*<td>@${group}<td><button onclick="post('/do', { rule: '${space} ${group}' })">Drop</button>`;
  const rules = [
    ["books", "sales"],
    ["books", "legal"],
    ["plans", "sales"],
    ["plans", "legal"],
  ];
  const sent = await replayed(t, {
    body: `<table><tr><th>Space<th>Group<th>Do${rules.map(row).join("")}</table>`,
    task: "Drop the rule of the sales group for the books space",
    steps: [does.click("button", "Drop", "books:* @sales")],
    values: { space: "plans", group: "legal" },
  });
  assert.equal(sent.rule, "plans legal");
});

test("an answer in the first row of a history is read there", async (t) => {
  const editors = { 1: ["Ines Moreau", "Dev Patel"], 2: ["Bo de Wit", "Ines Moreau"] };
  const entry = (name, at) =>
    `<li>${name === "Bo de Wit" ? "" : `<a href="/old">10:2${at}</a>`} <a href="/u">${name}</a> (<a href="/t">talk</a>) ${at + 50} bytes`;
  const list = `<ul><li><a href="/p?n=1">Bike shed</a><li><a href="/p?n=2">Post room</a></ul>`;
  const routes = {
    "GET /": () => page("Pages", list),
    "GET /p": ({ n }) => page("History", `<ul>${editors[n].map(entry).join("")}</ul>`),
  };
  const chore = {
    routes,
    task: 'Who last edited "Bike shed"?',
    steps: [does.click("link", "Bike shed")],
  };
  const read = await lookedUp(t, {
    ...chore,
    answer: "It was Ines Moreau.",
    values: ["Post room"],
  });
  assert.deepEqual(read, ["Bo de Wit"]);
});

test("a text with one value changed is typed again only over the same text", async (t) => {
  const run = (user) =>
    regrouped(t, "Move Hugo from sales to Legal", "staff,Legal,post", {
      item: user,
      groups: "Press",
    });
  assert.deepEqual((await run("Hugo")).saved, ["staff,Press,post"]);
  const { result, saved } = await run("Greta");
  assert.deepEqual(saved, []);
  assert.match(result.reason, /holds other text/);
});

const send = (value) => `onclick="post('/do', { value: ${value} }); return false"`;
const tableOf = (header, row, records) =>
  `<table><tr>${header}${records.map(row).join("")}</table>`;

for (const [name, chore, sent] of [
  [
    "each of the user's values in a row that the model wrote is one",
    {
      body: `<input id="line" aria-label="Source"><button ${send("line.value")}>Save</button>`,
      task: "Add Rosa Whitfield to the list: team finance, extension 4231.",
      steps: [
        does.type("textbox", "Source", "| Rosa Whitfield | finance | 4231 |"),
        does.click("button", "Save"),
      ],
      values: { source: "Bo Lind", team: "sales", extension: "77" },
    },
    "| Bo Lind | sales | 77 |",
  ],
  [
    "a record's own link is found by its row",
    {
      body: tableOf(
        "<th>Login<th>Name",
        (who) => {
          const login = who.split(" ")[0].toLowerCase();
          return `<tr><td><a href="/?user=${login}" ${send("this.text")}>${login}</a><td>${who}`;
        },
        ["Elena Marsh", "Jonas Weber", "Omar Aziz"],
      ),
      task: "Open the account of Elena Marsh",
      steps: [does.click("link", "elena")],
      values: { name: "Jonas Weber" },
    },
    "jonas",
  ],
  [
    "a name that a button quotes is a value",
    {
      body: ["old-logo", "new-shop"]
        .map((it) => `<button ${send(`'${it}'`)}>Hide Branch "${it}"</button>`)
        .join(""),
      task: "Hide the branch old-logo",
      steps: [does.click("button", 'Hide Branch "old-logo"')],
      values: { item: "new-shop" },
    },
    "new-shop",
  ],
  [
    "a name among a cell's links picks the row, whose address has no number",
    {
      body: tableOf(
        "<th>Target<th>Expires",
        (who) =>
          `<tr><td>${who} (<a href="/talk">talk</a>)<td><a href="/free/${who.replace(" ", "_")}" ${send(`'${who}'`)}>free</a>`,
        ["Grace Lin", "Dev Patel", "Kate Novak"],
      ),
      task: "Let Grace Lin in again",
      steps: [does.click("link", "free", "Grace")],
      values: { target: "Dev Patel" },
    },
    "Dev Patel",
  ],
  [
    "an option is chosen without what it has in brackets",
    {
      body: `<select id="who" aria-label="Author"><option>Al (al)<option>Nora Quinn (nora)<option>Ruth Adler (ruth)</select>
        <button ${send("who.value")}>Update</button>`,
      task: "Make Nora Quinn the author",
      steps: [does.type("combobox", "Author", "Nora Quinn (nora)"), does.click("button", "Update")],
      values: { author: "Ruth Adler" },
    },
    "Ruth Adler (ruth)",
  ],
  [
    "a numbered month is chosen by the name that the user gave",
    {
      body: `<select id="month" aria-label="Month"><option>02-Feb<option>03-Mar<option>09-Sep</select>
        <button ${send("month.value")}>Update</button>`,
      task: "Plan it for September",
      steps: [does.type("combobox", "Month", "09-Sep"), does.click("button", "Update")],
      values: { month: "March" },
    },
    "03-Mar",
  ],
]) {
  test(name, async (t) => assert.equal((await replayed(t, chore)).value, sent));
}

test("a line that was added after a line end gets one where the text has none", async (t) => {
  const source = (text) =>
    `<textarea id="own" aria-label="Line">${text}</textarea><button ${send("own.value")}>Save</button>`;
  const texts = ["Milk\n", "Milk\nEggs", "Tea\n"];
  const site = await serve(t, {
    "GET /": () => page("List", `${source(texts.shift())}<script>${POST}</script>`),
    "POST /do": () => "",
  });
  const { record, replay } = await setUpRoutines(t);
  const add = (request) =>
    call("browser_type", { ref: request.ref("textbox", "Line"), text: "Eggs", append: true });
  await record("Chore", "Add Eggs", [does.open(site.url("/")), add, does.click("button", "Save")]);
  for (const line of ["Rice", "Jam"]) assertExit(await replay("Chore", withValues({ line })), 0);
  assert.deepEqual(
    site.posts.map(({ value }) => value.replaceAll("\r", "")),
    ["Milk\nEggs", "Milk\nEggs\nRice", "Tea\nJam"],
  );
});
