import assert from "node:assert/strict";
import { test } from "node:test";
import { written } from "../fixtures/routes.js";
import { cursor, ref } from "../support/mcp.js";
import { assertHolds, within } from "./harness.js";
import { assertReads, inFrame, inShadow, refInNote, repeat, writtenPages } from "./written.js";

const setUp = writtenPages();

const MARKS = [/~~|\*\*|\^/, /\{[a-z ]+: /, /\(on \w+\)/, /\[(icon|dot|bar|image)/];
const NOTE = /^\(.*\.\)$/m;
const SR_ONLY = "position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)";
const svg = (attributes, inside = "") =>
  `<svg width="16" height="16" ${attributes}>${inside}<path d="M0 0h16v16z"/></svg>`;
const boats = (attributes, cell = (name) => name) =>
  `<table>${["Heron", "Otter", "Pike"].map((name) => `<tr ${name === "Otter" ? attributes : ""}><td>${cell(name)}<td>moored`).join("")}</table>`;

/** Each is a title, a body, what the read holds and what it lacks. */
// prettier-ignore
const KINDS = {
  "struck text": [
    ["by a tag", `<p>Tent <del>£90</del> £70, stove <s>£30</s> £25, <strike>mat</strike>`, "Tent ~~£90~~ £70, stove ~~£30~~ £25, ~~mat~~"],
    ["from an ancestor", `<div style="text-decoration:line-through"><p><em>Wax</em> the hull</div><p>Rig`, [/~~Wax.*hull~~/, /^Rig$/m]],
    ["by a ticked box before it", `<style>:checked+span{text-decoration:line-through}</style><p><input type=checkbox checked aria-label=Done><span>Buy rope</span>`, "~~Buy rope~~"],
    ["in a shadow root", `<s>${inShadow("Ferry at nine", "closed")}</s>`, "~~Ferry at nine~~"],
    ["in a frame", inFrame("<p>Fare <s>12</s> 9"), "Fare ~~12~~ 9"],
    ["as a whole link", `<a href=#a style="text-decoration:line-through">Ticket 12</a>`, /link "Ticket 12" \[e\d+\] struck/],
    ["as a whole button", `<button><s>14:30</s></button>`, /button "14:30" \[e\d+\].* (struck|text="~~)/],
    ["as part of a link", `<a href=#a>Oars <s>£40</s> £32</a>`, 'text="Oars ~~£40~~ £32"'],
    ["in the row of a control", `<ul><li>Oars <s>£40</s> £32 <button>Add</button><li>Buoy £9 <button>Add</button></ul>`, 'in "Oars ~~£40~~ £32"'],
    ["by a line that is drawn over it", `<style>.was{position:relative}.was::after{content:"";position:absolute;left:0;right:0;top:50%;border-top:1px solid red}</style><p>Tent <span class=was>£90</span> £70`, "~~£90~~ £70"],
    ["but not an inline block within it", `<p><s>Old <span style="display:inline-block">New</span></s>`, "~~Old~~ New"],
    ["but not a del that is drawn plain", `<p><del style="text-decoration:none">Open daily</del> <u>till six</u>`, "Open daily till six", "~~"],
  ],
  "raised text": [
    ["cents in a sup", `<p>Map $24<sup>95</sup>`, "$24.95"],
    ["cents in a smaller font", `<p>Map <span style="font-size:28px">$24</span><span style="font-size:13px;vertical-align:top">95</span>`, "$24.95"],
    ["cents in a flex box", `<div style="display:flex"><span>$</span><span style="font-size:30px">24</span><span>95</span></div>`, /\$ ?24\.95/],
    ["cents after a point of their own", `<p>$24.<sup>95</sup>`, "$24.95"],
    ["cents before the currency", `<p>Karte 24<sup>95</sup> €`, /24[.,^]95/],
    ["cents with a copy for screen readers", `<p><span style="${SR_ONLY}">$24.95</span><span aria-hidden=true><span style="font-size:13px">$</span><span style="font-size:28px">24<span style="opacity:0;position:absolute">.</span></span><span style="font-size:13px;position:relative;top:-.75em">95</span></span>`, "$24.95", "2495"],
    ["cents in the name of a button", `<button>Pay $24<sup>95</sup></button>`, "$24.95", "2495"],
    ["cents in the row of a control", `<ul><li>Map $24<sup>95</sup> <button>Add</button><li>Pin $3<sup>50</sup> <button>Add</button></ul>`, 'in "Map $24.95"'],
    ["a power and an index", `<p>About 10<sup>6</sup> litres of CO<sub>2</sub>`, "10^6 litres of CO_2"],
    ["a sup that a reset moves by position", `<style>sup{vertical-align:baseline;position:relative;top:-.5em;font-size:75%}</style><p>2<sup>8</sup> values`, "2^8"],
    ["a footnote after a year", `<p>Built in 1911<span style="position:relative;top:-.5em;font-size:70%">4</span>`, "1911^4"],
    ["but not a sign", `<p>Keelson<sup>®</sup> paint`, "Keelson® paint"],
  ],
  emphasis: [
    ["a bold row", boats(`style="font-weight:700"`), ["**Otter | moored**", /^Heron \| moored$/m]],
    ["a strong in one row", boats("", (name) => name === "Otter" ? "<strong>Otter</strong>" : name), "**Otter**"],
    ["a bold link in one row", boats(`style="font-weight:600"`, (name) => `<a href=#${name}>${name}</a>`), /link "Otter" \[e\d+\] bold/, /"Pike" \[e\d+\] bold/],
    ["a bold row made of divs", `<div>${repeat(3, (n) => `<div class="row ${n === 2 ? "font-bold" : ""}" style="display:flex;gap:9px"><span>Sender ${n}</span><span>Topic ${n}</span></div>`)}</div><style>.font-bold{font-weight:700}</style>`, /\*\*Sender 2/, /\*\*Sender [13]/],
    ["a bold row whose host has a shadow root", `<div>${repeat(3, (n) => `<mail-row style="display:block;font-weight:${n === 2 ? 700 : 400}"><template shadowrootmode=open><div>Letter ${n}</div></template></mail-row>`)}</div>`, "**Letter 2**"],
    ["an italic item", `<ul><li>Sent one<li style="font-style:italic">Draft two<li>Sent three</ul>`, "*Draft two*"],
    ["a red amount", `<table><tr><td>May<td>12.00<tr><td>June<td style="color:#c00">80.00<tr><td>July<td>9.00</table>`, "June | {red: 80.00}"],
    ["a red amount in oklch", `<table><tr><td>May<td>12.00<tr><td>June<td style="color:oklch(.577 .245 27.3)">80.00<tr><td>July<td>9.00</table>`, "{red: 80.00}"],
    ["red among green", `<table><tr><td>May<td style="color:green">1.2%<tr><td>June<td style="color:#c00">0.8%<tr><td>July<td style="color:green">2.0%</table>`, "{red: 0.8%}"],
    ["a tinted row", boats(`style="background:#fff3cd"`), /Otter \| moored \(on yellow\)/],
    ["a row that is tinted through its cells", `<style>.warn>*{background:#fff3cd}</style>${boats("class=warn")}`, "{on yellow: Otter | moored}"],
    ["but not stripes", `<style>tr:nth-child(odd){background:#def}</style><table>${repeat(6, (n) => `<tr><td>Berth ${n}<td>free`)}</table>`, "Berth 1 | free", MARKS],
    ["but not a header", `<table><tr><th>Boat<th>State<tr><td>Heron<td>out<tr><td>Pike<td>in</table>`, "Boat | State", MARKS],
    ["but not prose", `<article><h1>Knots</h1><p>A <b>bowline</b> makes a <i>fixed</i> loop.<p>A hitch is <span style="color:red">not</span> a bend.<p><strong>Note:</strong> dress it well.<p>Then pull.</article>`, "A bowline makes a fixed loop.", MARKS],
    ["but not the lead words of every item", `<ul><li><b>Fast.</b> It planes.<li><b>Dry.</b> It drains.<li><b>Light.</b> It lifts.</ul>`, "Fast. It planes.", MARKS],
  ],
  lists: [
    ["start and value", `<ol start=7><li>Cast off<li value=20>Steer<li>Moor</ol>`, "7. Cast off\n20. Steer\n21. Moor"],
    ["reversed", `<ol reversed><li>Bronze<li>Silver<li>Gold</ol>`, "3. Bronze\n2. Silver\n1. Gold"],
    ["letters and numerals", `<ol type=a><li>Port<li>Bow</ol><ol style="list-style:upper-roman" start=4><li>Aft</ol>`, ["b. Bow", "IV. Aft"]],
    ["a hidden item is not counted", `<ol><li>Bail<li hidden>SECRET<li>Row</ol>`, "2. Row", "SECRET"],
    ["items that begin with a paragraph", `<ol start=3><li><p>Bail</p><li><p>Row</p></ol>`, ["3. Bail", "4. Row"]],
    ["items that are links", `<ol start=3><li><a href=#a>Bail</a><li><a href=#b>Row</a></ol>`, /4\.[^]*Row/],
    ["CSS counters", `<style>ol{list-style:none;counter-reset:c}li{counter-increment:c}li::before{content:counters(c,".") " "}</style><ol><li>Terms<li>Fees<ol><li>Berths<li>Cranes</ol></ol>`, ["2 Fees", "2.2 Cranes"]],
    ["counters on headings", `<style>body{counter-reset:s 4}h2::before{counter-increment:s;content:"Rule " counter(s) ": "}</style><h2>Lights</h2><h2>Horns</h2>`, "Rule 6: Horns"],
    ["a marker's own content", `<style>li::marker{content:"Leg " counter(list-item) ": "}</style><ol><li>Out<li>Back</ol>`, "Leg 2: Back"],
    ["nesting", `<ul><li>Sails<ul><li>Jib<ul><li>Storm</ul></ul><li>Spars</ul>`, [/^ {2}\W*Jib/m, /^ {4}\W*Storm/m, /^(- )?Spars/m]],
    ["no numbers where none are drawn", `<ol style="list-style:none"><li>Home<li>Boats</ol>`, "Boats", /\d\. Boats/],
  ],
  "generated content": [
    ["a sign and a unit", `<style>i::before{content:"−"}i::after{content:" °C"}</style><p>Low <i>4</i>`, "Low −4 °C"],
    ["an attribute", `<style>td::before{content:attr(data-label) ": "}</style><table><tr><td data-label=Draught>1.4</table>`, "Draught: 1.4"],
    ["an empty element", inShadow(`<style>.full::after{content:"Fully booked"}</style><p>Friday <span class=full></span>`), "Friday Fully booked"],
    ["not an icon font or a clearfix", `<style>p::before{content:"\\f101"}p::after{content:" ";display:table}</style><p>Tides`, "Tides", /\p{Co}/u],
    ...["display:none", "visibility:hidden", "opacity:0", "font-size:0", "color:transparent", "color:white", "position:absolute;left:-9999px", SR_ONLY, "display:inline-block;transform:scale(0)", "display:block;height:0;overflow:hidden"].map(
      (style) => [`not with ${style.slice(0, 34)}`, `<style>p::before{content:"SECRET";${style}}</style><p>Tides`, "Tides", "SECRET"]),
  ],
  cells: [
    ["a rowspan", `<table><tr><th>Tide<th>Quay<th>Slip<tr><td>High<td rowspan=2>Dredger<td>Yawl<tr><td>Low<td>Skiff</table>`, "Low | (as above: Dredger) | Skiff"],
    ["a rowspan at each end", `<table><tr><td rowspan=3>North<td>A<td rowspan=2>Shut<tr><td>B<tr><td>C<td>Open</table>`, ["(as above: North) | B | (as above: Shut)", "(as above: North) | C | Open"]],
    ["a colspan", `<table><tr><td>a<td>b<td>c<tr><td colspan=2>Regatta<td>Lunch</table>`, "Regatta | (same cell) | Lunch"],
    ["empty cells", `<table><tr><th>Item<th>Debit<th>Credit<tr><td>Fuel<td>&nbsp;<td>40<tr><td><td><td>7</table>`, [/Fuel \| +\| 40/, /^ *\| +\| 7/m]],
    ["a cell whose text is hidden", `<table><tr><th>Item<th>Debit<th>Credit<tr><td>Fuel<td style="visibility:hidden">SECRET<td>40</table>`, /Fuel \| +\| 40/, "SECRET"],
    ["flex rows", `<style>.r{display:flex}.r>*{width:90px}</style><div class=r><div>Item</div><div>Debit</div><div>Credit</div></div><div class=r><div>Fuel</div><div></div><div>40</div></div>`, /Fuel \| +\| 40/],
    ["flex rows with an empty wrapper", `<style>.r{display:flex}.r>*{width:90px}</style><div class=r><div><span>Item</span></div><div><span>Debit</span></div><div><span>Credit</span></div></div><div class=r><div><span>Fuel</span></div><div><span></span></div><div><span>40</span></div></div>`, /Fuel \| +\| 40/],
    ["a flat grid", `<div style="display:grid;grid-template-columns:repeat(3,90px)"><b>Item</b><b>Debit</b><b>Credit</b><div>Fuel</div><div></div><div>40</div><div>Rope</div><div style="grid-column:3">7</div></div>`, [/Fuel \| +\| 40/, /Rope \| +\| 7/]],
    ["a sorted column", `<table><tr><th aria-sort=ascending>Length<th aria-sort=none>Beam<tr><td>4<td>2</table>`, "Length (sorted ascending) | Beam\n"],
    ["a sorted column by class", `<table><tr><th class="sorting">Length<th class="sorting sorting_desc">Beam<tr><td>4<td>2</table>`, "Beam (sorted descending)"],
    ["a sorted column with a button", `<table><tr><th aria-sort=descending><button>Length</button><th><button>Beam</button><tr><td>4<td>2</table>`, /Length.*sorted descending/],
  ],
  figures: [
    ["labelled icons", `<table><tr><td>Showers<td>${svg('role=img aria-label="Yes"')}<td>${svg("", "<title>No</title>")}</table>`, "Showers | [image: Yes] | [image: No]"],
    ["an icon in a wrapper with a title", `<p>Build 7 <span title="Failed">${svg("aria-hidden=true")}</span>`, "[image: Failed]"],
    ["icons by class", `<table><tr><td>Power<td>${svg('class="lucide lucide-check"')}<tr><td>Water<td>${svg('class="lucide lucide-x"')}</table>`, ["Power | [icon: check?]", "Water | [icon: x?]"]],
    ["an icon font", `<style>.fa{display:inline-block;width:16px}.fa-check::before{content:"\\f00c"}.fa-times::before{content:"\\f00d"}</style><ul><li><i class="fa fa-check"></i> Power<li><i class="fa fa-times"></i> Water</ul>`, ["[icon: check?] Power", "[icon: times?] Water"]],
    ["dots", `<ul>${["#22c55e", "#ef4444"].map((colour, n) => `<li><span style="display:inline-block;width:9px;height:9px;border-radius:50%;background:${colour}"></span> Pump ${n}`).join("")}</ul>`, ["[dot: green] Pump 0", "[dot: red] Pump 1"]],
    ["dots that are pseudo-elements", `<style>li::before{content:"";display:inline-block;width:9px;height:9px;border-radius:50%;background:green}.down::before{background:red}</style><ul><li>Pump 0<li class=down>Pump 1</ul>`, "[dot: red] Pump 1"],
    ["progress", `<p>Tank <progress value=61 max=100></progress><p>Load <meter value=3 max=5></meter><div role=progressbar aria-valuenow=12 style="height:8px;background:#ccc"></div>`, ["[progress: 61 of 100]", "[progress: 3 of 5]", "[progress: 12 of 100]"]],
    ["a bar's empty rest", `<table width="200"><tr><td style="width:5%;height:8px;background:teal"><td style="width:95%;background:#eee"></table>`, "[bar: 5%]", "95%"],
    ["a bar", `<p>Fuel</p><div style="width:200px;background:#eee"><div style="width:35%;height:8px;background:teal"></div></div>`, "[bar: 35%]"],
    ["not a rule across the page", `<p>Above</p><div style="width:100%;height:1px;background:#ccc"></div><p>Below`, "Below", MARKS],
    ["not decoration", `<h2>${svg('class="icon-anchor"')} Harbour</h2><ul>${repeat(3, (n) => `<li>${svg('class="icon-chevron"')} Pier ${n}`)}</ul><button>${svg('class="icon-save"')} Keep</button>`, "Pier 3", MARKS],
    ["not a hidden label", `<p>Tides ${svg('role=img aria-label=SECRET style="opacity:0"')}<span title=SECRET></span><progress hidden aria-label=SECRET></progress>`, "Tides", "SECRET"],
  ],
  indentation: [
    ["in a pre", `<pre><code><span>if</span> wet:\n    <span>bail</span>()\n\tdry()\nrow()</code></pre>`, "if wet:\n    bail()\n\tdry()\nrow()"],
    ["in a table of lines", `<table style="font-family:monospace">${["if wet:", "    bail()", "row()"].map((line, n) => `<tr><td>${n + 1}<td style="white-space:pre">${line}`).join("")}</table>`, /2 \| {5}bail\(\)/],
    ["in a block for each line", `<div style="font-family:monospace;white-space:pre-wrap"><div>crew:</div><div>  <span>mate</span>: Ida</div></div>`, "crew:\n  mate: Ida"],
    ["not that of the source", `<p>\n      Slack\n      water</p>`, /^Slack water$/m],
  ],
  "text under text": [
    ["is left out", `<div style="position:relative"><div>In stock</div><div style="position:absolute;inset:0;background:white">Sold out</div></div>`, "Sold out", "In stock"],
    ["in one cell of a grid", `<div style="display:grid"><div style="grid-area:1/1;z-index:2;background:#eee">Front face</div><div style="grid-area:1/1;z-index:1;background:#eee">Rear face</div></div>`, "Front face", "Rear face"],
    ["on the back of a card", `<div style="position:relative;height:40px;transform-style:preserve-3d"><div style="position:absolute;inset:0;backface-visibility:hidden">Front face</div><div style="position:absolute;inset:0;backface-visibility:hidden;transform:rotateY(180deg)">Rear face</div></div>`, "Front face", "Rear face"],
    ["but not text above a backdrop", `<div style="position:relative"><div style="position:absolute;inset:0;background:#cde"></div><p style="position:relative">Summer sailings</div>`, "Summer sailings"],
    ["but not under a clear layer", `<div style="position:relative"><p>Deck plan</p><div style="position:absolute;inset:0;text-align:right">New</div></div>`, ["Deck plan", "New"]],
    ["but not what scrolls under a fixed bar", `<p>First notice</p><div style="height:2000px"></div><div style="position:fixed;inset:auto 0 0;height:90px;background:white">Cookie bar</div><p style="position:absolute;top:calc(100vh - 70px)">Second notice`, "Second notice"],
  ],
  notes: [
    ["on text that fades in", `<h1 style="height:120vh">Yard</h1><div data-aos=fade-up style="opacity:0"><p>SECRET</div>`, "(More appears on scrolling", "SECRET"],
    ["on clipped text", `<div style="height:60px;overflow:hidden">${repeat(12, (n) => `<p>Clause ${n}`)}</div>`, "(More is out of view here", "Clause 12"],
    ["on a canvas", `<h1>Depths</h1><canvas id=c width=400 height=200></canvas><script>c.getContext("2d").fillText("4 m",9,9)</script>`, "(A drawing [e"],
    ["not on a plain long page", `<div style="overflow:hidden">${repeat(60, (n) => `<p>Entry ${n}`)}</div><div hidden>SECRET</div>`, "Entry 60", [NOTE, "SECRET"]],
    ["not with the hidden words of a row", `<style>.more{visibility:hidden}li:hover .more{visibility:visible}</style><ul>${repeat(3, (n) => `<li>Boat ${n} <span class=more><button>Sell<span hidden> SECRET</span></button><button style="display:none">SECRET</button></span>`)}</ul>`, "Sell", "SECRET"],
  ],
};

for (const [kind, cases] of Object.entries(KINDS)) {
  for (const [title, body, holds, lacks] of cases) {
    test(`${kind}: ${title}`, async (t) => {
      const { show } = await setUp(t);
      assertReads(await show(body), holds, lacks);
    });
  }
}

test("a text area that is read by its ref keeps its indentation", async (t) => {
  const { reins, show } = await setUp(t);
  const text = "crew:\n  - mate:\n\t\tIda\n\n    end";
  const page = await show(`<textarea aria-label=Roster>${text}</textarea>`);
  assertHolds(await reins.ok("get_content", { ref: ref(page, "textbox", "Roster") }), text);
});

test("the ref in a note on scrolling brings the text", async (t) => {
  const { reins, show } = await setUp(t);
  const page = await show(`<h1 style="height:250vh">Yard</h1>
    <div id=late style="opacity:0;transition:.1s"><p>Crane hire on Mondays</div>
    <script>new IntersectionObserver(([e]) => e.isIntersecting && (late.style.opacity = 1)).observe(late)</script>`);
  assertHolds(await reins.ok("scroll", { ref: refInNote(page, "on scrolling") }), "Crane hire");
});

// The HTML parser stops nesting at 512 levels.
const nested = (depth) => `<p>Surface</p><div id=well></div><p>Shore</p><script>
  let at = well;
  for (let n = 0; n < ${depth}; n++) at = at.appendChild(document.createElement("div"));
  at.textContent = "Seabed";</script>`;

test("text 400 levels deep is read", async (t) => {
  const { show } = await setUp(t);
  assertReads(await show(nested(400)), "Surface\nSeabed\nShore");
});

test("1,500 levels give a note whose ref reads on", async (t) => {
  const { reins, show } = await setUp(t);
  let read = await show(nested(1500));
  assertHolds(read, "nested too deeply", "Shore");
  for (let left = 4; left > 0 && !read.text.includes("Seabed"); left--) {
    read = await reins.ok("get_content", { ref: refInNote(read, "too deeply") });
  }
  assertHolds(read, "Seabed");
});

for (const [title, body] of [
  ["60,000 elements", repeat(20_000, (n) => `<p><b>Sounding</b> <i>${n}</i>`)],
  ["one text of 2 MB", `<p>${"fathom ".repeat(300_000)}`],
  ["vast spans", `<table>${repeat(300, (n) => `<tr><td colspan=1000 rowspan=900>Cell ${n}`)}`],
]) {
  test(`a page of ${title} gives a bounded read in seconds`, async (t) => {
    const { reins, site } = await setUp(t);
    await reins.ok("navigate", { url: site.url(written(body)), timeoutMs: 30_000 });
    const read = await within(4000, () => reins.ok("get_content"));
    assert.ok(read.text.length < 12_000, `It has ${read.text.length} characters`);
    assert.ok(cursor(read), read.text.slice(-300));
  });
}

test("a query finds names and generated text after 5,000 rows", async (t) => {
  const { reins, site } = await setUp(t);
  const row = (n) =>
    `<tr><td>Lot ${n}<td><button id=b${n} aria-label="Withdraw bid ${n}">×</button>`;
  const body = `<style>.late::after{content:"Reserve not met"}</style>
    <table style="table-layout:fixed;width:400px">${repeat(5000, row)}</table>
    <span id=verb>Close</span> <span id=noun hidden>auction</span>
    <button aria-labelledby="verb noun">×</button><button>${svg('class="icon-printer"')}</button>
    <p>Result <span class=late></span><p hidden>Bidder list SECRET`;
  await reins.ok("navigate", { url: site.url(written(body)), timeoutMs: 30_000 });
  const find = (query) => reins.ok("get_content", { query, timeoutMs: 30_000 });

  await reins.ok("click", { ref: ref(await find("Withdraw bid 4871"), "button", /bid 4871$/) });
  assert.deepEqual(await site.seen("click"), ["b4871"]);
  assertReads(await find("Close auction"), 'button "Close auction"');
  assertReads(await find("printer"), /button "printer" \[e\d+\] guessed/);
  assertReads(await find("Reserve not met"), "Result Reserve not met");
  assertReads(await find("Bidder list"), "Text that matches is hidden", "SECRET");
  assertReads(await find("Gavel"), "Nothing matches", "is hidden");
});

test("a query finds a price as the read gave it", async (t) => {
  const { reins, show } = await setUp(t);
  await show("<p>Map $24<sup>95</sup><p>Pin $3");
  assertReads(await reins.ok("get_content", { query: "$24.95" }), "Map $24.95");
});
