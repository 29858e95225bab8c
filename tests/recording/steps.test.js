import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { defaults, sentences, withValues } from "../routines/harness.js";
import { POST, escaped } from "../routines/sites/serve.js";
import { usersChrome } from "../support/app/users-chrome.js";
import { assertExit, assertIncludes } from "../support/cli.js";
import { freePorts } from "../support/ports.js";
import { page, setUpRecording } from "./harness.js";

const BADGE = { stop: 1, pause: 2, goOn: 2, removeLast: 3, keepList: 4, keepValue: 5 };

const FORM = `<h1 id="heading">Book a room</h1><form method="post" action="/book">
<label>Guest <input id="guest" name="guest"></label>
<label>Subject <input id="subject" name="subject" value="Booking 7"></label>
<label>Room <select id="room" name="room"><option>Single<option>Double<option>Suite</select></label>
<label id="breakfast"><input type="checkbox" name="breakfast"> Breakfast</label>
<label>Notes <textarea id="notes" name="notes">\n\nThe desk</textarea></label>
<button id="book">Book</button></form>`;

const bookings = {
  "GET /": () => page("Book", FORM),
  "POST /book": ({ guest }) =>
    page(
      "Booked",
      `<p role="status">${escaped(guest)} is booked.</p>
      <p>Reference: <b id="reference">R-${guest.length}00</b></p><p><i id="alone">🙂 42</i>
      <table><tr><th>Guest<th>Night<tr><td id="cell">${escaped(guest)}<td>Monday<tr><td>Ola<td>Friday<tr><td>Kim<td>Sunday</table>`,
    ),
};

test("typing is one step for each field however it is corrected, and outputs are pointed at", async (t) => {
  const { siteOf, record, person, replay, workspace } = await setUpRecording(t);
  const site = await siteOf(bookings);
  const recording = await record("Book", site.url("/"));
  await person.sees("Book");
  await person.click("guest");
  await person.write("Ada Lovx");
  await person.key("BackSpace");
  await person.click("subject", 0.95);
  await person.write(" late arrival");
  await person.key("Tab", "Down");
  await person.click("breakfast");
  await person.click("notes");
  await person.key("ctrl+Home");
  await person.write("Quiet side");
  await person.click("guest", 0.95);
  await person.write("elace");
  await person.click("heading");
  await person.click("book");
  await person.sees("Booked");
  await person.pressOnBadge(BADGE.keepValue);
  await person.click("reference");
  await recording.untilSaid("Kept the value “R-1200”");
  await person.pressOnBadge(BADGE.keepList);
  await person.click("cell");
  await recording.untilSaid("Kept a list");
  await person.pressOnBadge(BADGE.stop);
  const saved = await recording.saved();

  assert.deepEqual(defaults(saved), {
    guest: "Ada Lovelace",
    subject: "late arrival",
    room: "Double",
    notes: "Quiet side",
  });
  assert.equal(
    sentences(saved).filter((step) => step.includes("Guest")).length,
    1,
    sentences(saved),
  );
  assert.deepEqual(
    saved.steps.filter((step) => step.judgement),
    [],
  );
  assertIncludes(saved.progress, "step: Typed “Ada Lovelace” into “Guest”");

  const values = { guest: "Bo", subject: "early", room: "Suite", notes: "A cot" };
  const run = await replay("Book", withValues(values));
  assertExit(run, 0);
  assert.deepEqual(site.posts.at(-1), {
    path: "/book",
    ...values,
    subject: "Booking 7 early",
    breakfast: "on",
    notes: "A cot\r\nThe desk",
  });
  assert.deepEqual(run.result.outputs, [{ name: "reference", value: "R-200" }]);
  const list = await readFile(join(workspace, run.result.downloads[0]), "utf8");
  assert.match(list, /Guest,Night\s+Bo,Monday\s+Ola,Friday\s+Kim,Sunday/);
});

const MEMBERS = ["Ada", "Bob", "Carol"];
const desk = (other) => ({
  "GET /": () =>
    page(
      "Desk",
      `<style>li ul, tr button { display: none } li:hover ul { display: block } tr:hover button { display: inline } td { width: 150px; height: 30px }</style>
      <nav><ul><li><a id="tools" href="#">Tools</a><ul><li><a id="notes" href="/notes" target="_blank">Notes</a></ul></ul></nav>
      <table><tr><th>Member<th></th>${MEMBERS.map(
        (name) =>
          `<tr><td><a id="name-${name}" href="/members/${name}">${name}</a><td><button id="remove-${name}" onclick="if (confirm('Remove ${name}?')) post('/remove', { name: '${name}' }).then(() => said.textContent = '${name} was removed.')">Remove</button>`,
      ).join("")}</table><p role="status" id="said"></p>
      <button id="attach" onclick="pick()">Attach</button> <a id="report" href="/report">Report</a>
      <iframe id="frame" title="Comment" style="border: 0" src="${other.url("/comment")}"></iframe>
      <script>${POST}
      function pick() {
        const input = Object.assign(document.createElement("input"), { type: "file" });
        input.onchange = async () => post("/attach", { text: await input.files[0].text() });
        input.click();
      }</script>`,
    ),
  "GET /notes": () =>
    page(
      "Notes",
      `<div id="editor" contenteditable aria-label="Note" style="height: 60px"></div>
      <button id="save" onclick="post('/note', { text: editor.innerText }).then(() => window.close())">Save</button><script>${POST}</script>`,
    ),
  "GET /report": () => ({
    headers: { "content-disposition": "attachment; filename=report.txt" },
    body: "All well",
  }),
  "POST /remove": () => "",
  "POST /attach": () => "",
  "POST /note": () => "",
});

test("hover menus, dialogs, popups, editors, frames, uploads and downloads replay", async (t) => {
  const { siteOf, record, person, replay, workspace } = await setUpRecording(t);
  const other = await siteOf({
    "GET /comment": () =>
      page(
        "Comment",
        `<form method="post"><input id="text" name="text" aria-label="Comment"></form>`,
      ),
    "POST /comment": () => page("Thanks", "<p>Thank you for the comment.</p>"),
  });
  const site = await siteOf(desk(other));
  await writeFile(join(workspace, "first.txt"), "one");
  await writeFile(join(workspace, "second.txt"), "two");
  const recording = await record("Desk", site.url("/"), "--allow-host", other.host);
  await person.sees("Desk");
  await person.pointAt("name-Bob");
  await person.click("remove-Bob");
  await person.key("sleep", 0.7, "key", "Return");
  await recording.untilSaid("Accepted the dialog");
  await person.pointAt("tools");
  await person.click("notes");
  await person.sees("Notes");
  await person.click("editor");
  await person.write("Left in May");
  await person.click("save");
  await person.sees("Desk");
  await person.click("frame>Comment>text");
  await person.write("All done");
  await person.key("Return");
  await person.click("attach");
  await person.chooseFile(join(workspace, "first.txt"));
  await recording.untilSaid("Uploaded “first.txt”");
  await person.click("report");
  await recording.untilSaid("Clicked “Report”");
  const saved = await recording.interrupt();
  assert.deepEqual(
    defaults(saved),
    { member: "Bob", note: "Left in May", comment: "All done", file: "first.txt" },
    sentences(saved).join("\n"),
  );

  const values = { member: "Carol", note: "Moved", comment: "Fine", file: "second.txt" };
  const run = await replay("Desk", withValues(values));
  assertExit(run, 0);
  assert.deepEqual(site.posts.slice(3), [
    { path: "/remove", name: "Carol" },
    { path: "/note", text: "Moved" },
    { path: "/attach", text: "two" },
  ]);
  assert.deepEqual(other.posts.at(-1), { path: "/comment", text: "Fine" });
  assert.equal(await readFile(join(workspace, run.result.downloads[0]), "utf8"), "All well");
});

const FORGER = `<button id="real" onclick="forge()">Start</button> <button id="pay">Pay now</button>
<input id="amount" aria-label="Amount"> <label id="label"><input type="checkbox"> Agree</label>
<a id="away" href="/away">Away</a> <canvas id="canvas" width="200" height="80"></canvas>
<script>
  async function forge() {
    await new Promise((resolve) => setTimeout(resolve, 50));
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
      pay.dispatchEvent(new PointerEvent(type, { bubbles: true, isPrimary: true }));
    pay.click();
    label.click();
    amount.focus();
    amount.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    document.execCommand("insertText", false, "900");
    amount.blur();
    window.reinsRecord?.(JSON.stringify({ gesture: { id: 99, act: { other: { what: "Forged" } }, isSure: true, isOver: true } }));
    history.pushState(null, "", "/pushed");
    history.back();
  }
</script>`;

test("only the user's own input in that tab is a step, and the user can pause and take a step out", async (t) => {
  const { siteOf, record, person, reins } = await setUpRecording(t);
  const site = await siteOf({
    ...bookings,
    "GET /forge": () => page("Forge", FORGER),
    "GET /away": () => page("Away", "<h1>Away</h1>"),
  });
  const recording = await record("Mixed", site.url("/forge"));
  await person.sees("Forge");
  await person.click("real");
  await person.pressOnBadge(BADGE.pause);
  await person.click("amount");
  await person.write("private");
  await person.pressOnBadge(BADGE.goOn);
  await person.drag("canvas", "canvas");
  await recording.untilSaid("warning: Click or draw on a canvas. A routine cannot do this.");
  await person.pressOnBadge(BADGE.removeLast);
  await recording.untilSaid("removed: Click or draw on a canvas");

  await person.key("ctrl+t", "sleep", 0.5);
  await person.go(site.url("/"));
  await person.sees("Book");
  await person.click("breakfast");
  await person.key("ctrl+w");
  await person.sees("Forge");

  await person.click("away");
  await person.sees("Away");
  await person.key("alt+Left");
  await person.sees("Forge");
  await person.go(site.url("/"));
  await person.sees("Book");
  await person.click("guest");
  await person.write("Ada");
  await recording.untilSaid("Typed “Ada”");

  recording.kill("SIGKILL");
  const [, session] = /session: (\S+)/.exec((await recording.finished).stderr);
  const saved = await reins(["routine", "save", session, "Mixed", "--json"]);
  assertExit(saved, 0);
  assert.deepEqual(sentences(JSON.parse(saved.stdout)), [
    `Open ${site.url("/forge")}`,
    "Click the button “Start”",
    "Click the link “Away”",
    "Go back",
    `Open ${site.url("/")}`,
    "Set the field “Guest” to “{{guest}}”",
  ]);
  assert.doesNotMatch(recording.progress(), /private|Pay now|Agree|Forged|900|Breakfast/);
});

test("what would waste a recording is refused before it begins", async (t) => {
  const { reins, write, start } = await setUpRecording(t);
  await write("Taken", { steps: [{ do: { open: { address: "http://127.0.0.1:1/" } } }] });
  for (const [args, cause] of [
    [["Taken", "http://127.0.0.1:1/"], "There is already a routine “Taken”"],
    [["../x", "http://127.0.0.1:1/"], "cannot name a routine"],
    [["New", "file:///etc/passwd"], "only http and https"],
    [["New", `http://127.0.0.1:${(await freePorts(1))[0]}/`], "could not be loaded"],
  ]) {
    const refused = await start(["routine", "record", ...args]).finished;
    assertExit(refused, 1);
    assertIncludes(refused.stderr, cause);
  }
  const unseen = await reins(["routine", "record", "New", "http://127.0.0.1:1/"]);
  assertExit(unseen, 1);
  assertIncludes(unseen.stderr, "display");
});

test("in the user's own Chrome, the tab is recorded, and stays when the recording ends", async (t) => {
  const { siteOf, start, person, desktop, atEnd } = await setUpRecording(t);
  const site = await siteOf(bookings);
  const chrome = await usersChrome(desktop, atEnd);
  await chrome.open("about:blank");
  const recording = start(["routine", "record", "Book", site.url("/"), "--chrome", "--json"]);
  await chrome.allow();
  await person.sees("Book");
  await person.click("guest");
  await person.write("Ada\n");
  await person.sees("Booked");
  await person.pressOnBadge(BADGE.stop);
  const finished = await recording.finished;
  assertExit(finished, 0);
  const { steps, profile } = JSON.parse(finished.stdout);
  assert.match(steps[1].check, /POST \/book/);
  assert.equal(profile, null);
  assert.match(await chrome.title(), /^Booked/);
});
