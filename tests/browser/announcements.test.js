import assert from "node:assert/strict";
import { test } from "node:test";
import { written } from "../fixtures/routes.js";
import { ref } from "../support/mcp.js";
import { assertHolds, assertInOrder, assertLacks } from "./harness.js";
import { assertReads, inFrame, inShadow, repeat, writtenPages } from "./written.js";

const setUp = writtenPages();

const ANNOUNCED = "The page announced:";
const WORDS = "The kiln is full";
const FLOATS = "position:fixed;right:9px;bottom:9px;padding:9px;background:#ddd";
const add = (html, to = "document.body") =>
  `${to}.insertAdjacentHTML("beforeend", ${JSON.stringify(html)})`;
const withButton = (body, script) =>
  `<button id=go>Fire</button>${body}<script>go.onclick = async () => { ${script} }</script>`;

async function press(t, body, script) {
  const scene = await setUp(t);
  const button = ref(await scene.show(withButton(body, script)), "button", "Fire");
  const again = () => scene.reins.ok("click", { ref: button });
  return { ...scene, again, result: await again() };
}

// prettier-ignore
for (const [kind, body, script] of [
  ["an alert that is filled", "<div id=box role=alert></div>", `box.textContent = "${WORDS}"`],
  ["an alert that is unhidden", `<div id=box role=alert hidden>${WORDS}</div>`, "box.hidden = false"],
  ["an alert whose wrapper is unhidden", `<div id=box hidden><div role=alert>${WORDS}</div></div>`, "box.hidden = false"],
  ["a toast that gains a class", `<style>.toast:not(.show){display:none}</style><div id=box class=toast>${WORDS}</div>`, `box.classList.add("show")`],
  ["a toast with no role or telling class", "", add(`<div class="css-1q2w" style="${FLOATS}">${WORDS} <button>Undo</button></div>`)],
  ["a toast in a fixed list", `<section aria-live=polite><ol id=box style="${FLOATS};list-style:none"></ol></section>`, add(`<li><div>${WORDS}</div></li>`, "box")],
  ["a toast in the top layer", `<div id=box popover=manual role=status>${WORDS}</div>`, "box.showPopover()"],
  ["an alert in a shadow root", `<div id=host>${inShadow("<p role=alert></p>")}</div>`, `host.firstChild.shadowRoot.firstChild.textContent = "${WORDS}"`],
  ["an alert in a frame", inFrame("<p id=box role=alert></p>"), `frames[0].box.textContent = "${WORDS}"`],
]) {
  test(`${kind} leads the result`, async (t) => {
    const { result } = await press(t, `<div id=rest></div>${body}`, `${add("<p>Shelf two</p>", "rest")}; ${script}`);
    assertInOrder(result, ANNOUNCED, WORDS, "Shelf two");
  });
}

for (const style of ["display:none", "opacity:0", "color:white", "position:fixed;left:-999px"]) {
  test(`an alert with ${style} is not announced`, async (t) => {
    const { result } = await press(t, "", add(`<p role=alert style="${style}">SECRET</p>`));
    assertLacks(result, "SECRET", ANNOUNCED);
  });
}

test("the hidden part of an alert is left out", async (t) => {
  const alert = `<p role=alert>${WORDS}<span style="font-size:0">SECRET</span></p>`;
  assertReads((await press(t, "", add(alert))).result, WORDS, "SECRET");
});

test("ordinary new content is not announced", async (t) => {
  const script = add("<h2>Error codes</h2><p class=no-errors-yet>Shelf two</p>");
  assertReads((await press(t, "", script)).result, "Shelf two", ANNOUNCED);
});

for (const [kind, toast] of [
  ["an alert", `<p id=box role=alert>${WORDS}</p>`],
  ["a toast with no role", `<div id=box style="${FLOATS}">${WORDS}</div>`],
]) {
  test(`${kind} that came and went between calls is told once`, async (t) => {
    const script = `onCommand("flash", async () => {
      ${add(toast)}; await new Promise((done) => setTimeout(done, 600)); box.remove(); })`;
    const { reins, site } = await press(t, "", script);
    await site.tell("flash");
    assertInOrder(await reins.ok("get_content"), ANNOUNCED, WORDS, 'button "Fire"');
    assertLacks(await reins.ok("get_content"), WORDS);
  });
}

for (const delayMs of [0, 300]) {
  test(`a toast ${delayMs} ms before a redirect is told`, async (t) => {
    const leave = `setTimeout(() => location = "${written("<h1>Firings</h1>")}", ${delayMs})`;
    const { reins, result } = await press(t, "", `${add(`<p role=alert>${WORDS}</p>`)}; ${leave}`);
    const later = await reins.ok("wait_for", { text: "Firings" });
    assertHolds({ text: result.text + later.text }, ANNOUNCED, WORDS);
  });
}

for (const [way, script] of [
  ["rewritten", `box.innerHTML = "<div class=error>${WORDS}</div>"`],
  ["set again", `box.role = "alert"; box.textContent = "${WORDS}"`],
]) {
  test(`the same error is told after a second try (${way})`, async (t) => {
    const { result, again } = await press(t, "<div id=box></div>", script);
    for (const told of [result, await again()]) assertInOrder(told, ANNOUNCED, WORDS);
  });
}

for (const message of [
  `<div class="alert alert-danger">${WORDS}</div>`,
  `<ul class=errorlist><li>${WORDS}</ul>`,
  `<div style="height:150vh"></div><label>Shelf <input aria-invalid=true aria-describedby=why></label><p id=why class=field-error>${WORDS}</p>`,
]) {
  test(`an error on the page after a form leads it (${/class="?([\w-]+)/.exec(message)[1]})`, async (t) => {
    const { reins, show } = await setUp(t);
    const next = written(`<h1>Book a firing</h1>${message}`);
    await show(`<form method=post action="${next}"><button>Book</button></form>`);
    assertInOrder(
      await reins.ok("click", { selector: "button" }),
      ANNOUNCED,
      WORDS,
      "Book a firing",
    );
  });
}

test("plain text that came and went is shown for a moment", async (t) => {
  const script = `onCommand("flash", async () => { note.textContent = "Draft kept";
    await new Promise((done) => setTimeout(done, 600)); note.textContent = ""; })`;
  const { reins, site } = await press(t, "<p id=note></p>", script);
  await site.tell("flash");
  assertHolds(await reins.ok("get_content"), 'Shown for a moment: "Draft kept"');
});

test("a clock is never announced", async (t) => {
  const clocks = `<p role=status></p><p style="${FLOATS}"></p><p></p><script>
    let ticks = 10;
    const tick = () => document.querySelectorAll("p").forEach((p) => p.textContent = "Now 09:14:" + ticks);
    tick(); setInterval(() => tick(ticks++), 250);
    onCommand("wait", () => new Promise((done) => setTimeout(done, 700)))</script>`;
  const { site, result, again } = await press(t, clocks, "");
  await site.tell("wait");
  for (const told of [result, await again()]) assertLacks(told, ANNOUNCED, "for a moment");
});

for (const [way, tip] of Object.entries({
  "a style sheet": `<style>#tip{display:none}#cone:hover~#tip{display:block}</style><p id=tip>Melts at 1222</p>`,
  "generated content": `<style>#cone:hover::after{content:"Melts at 1222";position:absolute}</style>`,
  "a script": `<script>cone.onmouseenter = () => ${add('<p role=tooltip style="position:fixed;top:40%">Melts at 1222</p>')}</script>`,
})) {
  test(`a hover far down a large page gives what ${way} revealed`, async (t) => {
    const { reins, show } = await setUp(t);
    const filler = repeat(700, (n) => `<p>Glaze <a href=#g${n}>test ${n}</a></p>`);
    await show(`${filler}<button id=cone>Cone six</button>${tip}${filler}`);
    const result = await reins.ok("hover", { selector: "#cone" });
    assertHolds(result, "Melts at 1222");
    assert.ok(result.text.length < 1000, `What was only scrolled to is not news:\n${result.text}`);
  });
}

// prettier-ignore
for (const [kind, body, script, holds, lacks] of [
  ["a pressed state", "", `go.ariaPressed = true`, /Changed:\nbutton "Fire".* pressed/],
  ["a state of another control", "<button id=other>Cool</button>", "other.disabled = true", /Changed:\nbutton "Cool".* disabled/],
  ["text that becomes struck", "<p id=job>Wedge clay</p>", `job.style.textDecoration = "line-through"`, "~~Wedge clay~~"],
  ["a tick that a class shows", `<style>.checked::before{content:"\\2713"}</style>`, `go.className = "checked"`, /checked|✓/, "Nothing changed"],
  ["a class that only restyles", "<style>.lit{background:orange}</style>", `go.className = "lit"`, /Drawn differently:\nbutton "Fire".* gained class "lit"/],
  ["nothing", "", "", "Nothing changed."],
  ["writeText", "", `await navigator.clipboard.writeText("KILN-77")`, 'The page copied "KILN-77"'],
  ["write", "", `await navigator.clipboard.write([new ClipboardItem({ "text/plain": new Blob(["KILN-77"], { type: "text/plain" }) })])`, 'The page copied "KILN-77"'],
  ["execCommand on a passing field", "", `${add('<textarea id=f style="position:fixed;left:-999px">KILN-77</textarea>')}; f.select(); document.execCommand("copy"); f.remove()`, 'The page copied "KILN-77"'],
  ["execCommand with setData", "<p id=p>Other words</p>", `document.oncopy = (e) => { e.clipboardData.setData("text/plain", "KILN-77"); e.preventDefault() }; getSelection().selectAllChildren(p); document.execCommand("copy")`, 'The page copied "KILN-77"', 'copied "Other'],
  ["no password that the page copied", "<input id=f type=password value=SECRET-pass aria-label=Key>", "await navigator.clipboard.writeText(f.value)", [], "SECRET"],
  ["a selection", "<p id=p>Bisque first<span style='font-size:0'> SECRET</span></p>", "getSelection().selectAllChildren(p)", 'Selected: "Bisque first"', "SECRET"],
  ["a panel that opens by timers", `<div id=p style="height:0;overflow:hidden">${repeat(5, (n) => `<p>Stage ${n}`)}</div>`, `let h = 0; const timer = setInterval(() => { p.style.height = (h += 12) + "px"; if (h > 200) clearInterval(timer) }, 13)`, "Stage 5"],
  ["a panel that opens by frames", `<div id=p style="height:0;overflow:hidden">${repeat(5, (n) => `<p>Stage ${n}`)}</div>`, `for (let h = 0; h < 210; h += 14) { p.style.height = h + "px"; await new Promise(requestAnimationFrame) }`, "Stage 5"],
]) {
  test(`a click reports ${kind}`, async (t) => {
    assertReads((await press(t, body, script)).result, holds, lacks);
  });
}

test("a double click gives the word that it selected", async (t) => {
  const { reins, show } = await setUp(t);
  await show("<p>Use <span id=word>porcelain</span> here</p>");
  assertHolds(await reins.ok("click", { selector: "#word", clicks: 2 }), 'Selected: "porcelain"');
});

for (const [kind, field, message] of [
  ["an empty field", "<input required>", /fill (out|in) this field/],
  ["a bad address", "<input type=email value=ida>", /include an '@'/],
  ["the page's own rule", `<input id=f><script>f.setCustomValidity("Too hot")</script>`, /Too hot/],
]) {
  test(`the browser's message about ${kind} is given`, async (t) => {
    const { reins, show } = await setUp(t);
    await show(`<form><label>Potter ${field}</label><button>Book</button></form>`);
    const result = await reins.call("click", { selector: "button" });
    assertReads(result, ['did not send the form. It says of "Potter"', message]);
  });
}

test("a page that only checks its fields gets no message from the browser", async (t) => {
  const form = "<form id=f novalidate><input required aria-label=Potter></form>";
  assertLacks((await press(t, form, "f.checkValidity()")).result, "did not send");
});

for (const [kind, link] of [
  ["breaks off", `href="/broken-attachment/log.csv"`],
  ["is not found", `href="/missing.csv" download`],
]) {
  test(`a download that ${kind} is an error`, async (t) => {
    const { reins, show } = await setUp(t);
    await show(`<a ${link}>Log</a>`);
    await reins.refused("click", { selector: "a" }, /cancelled|broke off|could not/);
  });
}

for (const [kind, field, text] of [
  ["maxlength", "maxlength=5", "Stoneware"],
  ["a number field", "type=number", "twelve"],
  ["a number field that keeps the digits", "type=number", "12 kg"],
  ["a filter", `oninput="value = value.replace(/[^a-z]/g, '')"`, "mix42"],
  ["a field that resets itself", `oninput="value = ''"`, "Stoneware"],
]) {
  test(`text that is dropped by ${kind} is an error`, async (t) => {
    const { reins, show } = await setUp(t);
    await show(`<input aria-label=Clay ${field}>`);
    await reins.refused("type", { selector: "input", text }, /not kept|number/);
  });
}

// prettier-ignore
for (const [kind, handler, text, holds] of [
  ["a completion", `if (value === "Stone") { value = "Stoneware"; this.setSelectionRange(5, 9) }`, "Stone", "Stoneware"],
  ["a mask", `value = value.replace(/\\D/g, "").replace(/(\\d{4})(?=\\d)/g, "$1 ")`, "12345678", "1234 5678"],
  ["capitals", "value = value.toUpperCase()", "ab1", "AB1"],
  ["a tag field", `if (value.endsWith(",")) { tags.append(value.slice(0, -1)); value = "" }`, "raku,", "raku"],
]) {
  test(`${kind} is not an error`, async (t) => {
    const { reins, show } = await setUp(t);
    await show(`<div><span id=tags></span><input aria-label=Clay oninput='${handler}'></div>`);
    assertHolds(await reins.ok("type", { selector: "input", text }), holds);
  });
}

test("a message that slides in as its page loads is in the first read", async (t) => {
  const { show } = await setUp(t);
  const page = await show(`<style>@keyframes in { from { opacity: 0; top: -200px } }
    ul { position: relative; top: 0; animation: in 0.5s steps(1) }</style>
    <div role="status"><ul><li>The page has been published.</ul></div><h1>Events</h1>`);
  assertReads(page, "The page has been published.");
});
