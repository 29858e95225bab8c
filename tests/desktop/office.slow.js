import assert from "node:assert/strict";
import { chmod, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertHolds, assertLacks } from "../browser/harness.js";
import { ANY, ref } from "../support/mcp.js";
import { until } from "../support/until.js";
import { cellRef, setUpOffice } from "./office.js";

const TWO_STEPS = new URL("two_step_login.py", import.meta.url).pathname;
const SESSIONS = {
  X11: { session: "x11" },
  "sway at scale 2": { session: "sway", size: "1600x900", scale: 2 },
};

for (const [name, options] of Object.entries(SESSIONS)) {
  test(`office work under ${name}`, async (t) => {
    const { computer, workspace, convert, makeSheet, saved, desktop, ...scene } = await setUpOffice(
      t,
      options,
    );
    const at = (file) => join(workspace, file);
    const close = () => computer.ok("key", { key: "Ctrl+Q" });
    await makeSheet("stock", 200);
    await writeFile(at("letter.txt"), "Dear Ada,\nThe parcel left today.\n");
    await convert("letter.txt", "odt");
    await scene.begin();

    await t.test("only an installed app or a document is opened", async () => {
      await writeFile(at("run.sh"), "#!/bin/sh\ntouch ran\n");
      await writeFile(at("go.desktop"), "[Desktop Entry]\nType=Application\nExec=touch ran\n");
      await chmod(at("run.sh"), 0o755);
      await computer.refused("open", { path: "run.sh" }, /might be run/);
      await computer.refused("open", { path: "go.desktop" }, /might be run/);
      await computer.refused("open", { path: "../other.txt" }, /outside the workspace/);
      await computer.refused("open", { app: "mousepad --version" }, /no arguments: .*Mousepad/);
    });

    await t.test("Calc's cells are read by address, and typed into where they are", async () => {
      await computer.ok("open", { path: "stock.ods" });
      const read = await computer.ok("inspect");
      assert.match(read.text, /A3 \[e\d+\] "Item 2" {2}B3 \[e\d+\] "2"/);
      assertHolds(read, "Scroll for others");
      const typed = await computer.ok("type", { ref: cellRef(read, "B3"), text: "=B2+40\tsome\n" });
      assertHolds(typed, "into cell B3", "reads back as it was typed", '"41 (=B2+40)"');
      await computer.ok("type", { ref: cellRef(read, "A5"), text: "TWo (c) iPhone", exact: true });
      await computer.ok("key", { key: "Enter" });
      // Its first letter has Calc suggest the rest of "Item".
      await computer.ok("type", { ref: cellRef(read, "A7"), text: "Ink", exact: true });
      await computer.ok("key", { key: "Enter" });
      const lines = (await saved("stock.ods", "csv")).split("\n");
      assert.deepEqual(
        [lines[2], lines[4], lines[6]],
        ["Item 2,41,some", "TWo (c) iPhone,4,6", "Ink,6,10"],
      );
      assert.match(
        (await computer.ok("key", { key: "Ctrl+End" })).text,
        /A201 \[e\d+\] "Item 200"/,
      );
      await close();
    });

    await t.test(
      "Writer's text is read, autocorrect is reported, and exact text stays",
      async () => {
        assertHolds(await computer.ok("open", { path: "letter.odt" }), "The parcel left today.");
        await computer.ok("key", { key: "Ctrl+End" });
        assertHolds(
          await computer.ok("type", { text: "\nteh rest follows.\n" }),
          '"teh" became "The"',
        );
        await computer.ok("type", { text: 'teh "Zoë" (c)', exact: true });
        assert.match(await saved("letter.odt", "txt"), /The rest follows.\nteh "Zoë" \(c\)\n$/);
        await close();
      },
    );

    await t.test(
      "an editor's whole text is read in pages, and any character is typed",
      async () => {
        const lines = Array.from({ length: 1500 }, (_, index) => `Line ${index + 1} of the notes`);
        await writeFile(at("notes.txt"), lines.join("\n"));
        await computer.ok("open", { path: "notes.txt" });
        let read = await computer.ok("inspect");
        let all = read.text;
        for (let more; (more = /from: (\d+)/.exec(read.text)); all += read.text) {
          read = await computer.ok("inspect", { from: Number(more[1]) });
        }
        assert.deepEqual(all.match(/Line \d+ of the notes/g), lines);
        const text = "Zebra’s yak @ 5 € {größer} 日本語 😀\n";
        await computer.ok("key", { key: "Ctrl+A" });
        assertHolds(await computer.ok("type", { text }), "reads back as it was typed");
        const menu = await computer.ok("click", {
          ref: ref(await computer.ok("inspect"), "menuitem", "File"),
        });
        await computer.ok("click", { ref: ref(menu, "menuitem", "Save") });
        assert.equal(await readFile(at("notes.txt"), "utf8"), text);
        await close();
      },
    );

    await t.test("a long list of files is read where it has been scrolled to", async () => {
      await mkdir(at("many"));
      for (let number = 1000; number < 2000; number++)
        await writeFile(at(`many/f${number}.txt`), "");
      assertHolds(await computer.ok("open", { path: "many" }), "tells nothing of what is in this");
      await computer.ok("key", { key: "Ctrl+2" });
      await computer.ok("key", { key: "Home" });
      const list = await computer.ok("inspect");
      await computer.ok("click", { ref: ref(list, "cell", "f1001.txt") });
      await computer.ok("key", { key: "End" });
      const read = await computer.ok("inspect");
      assertHolds(read, '"f1999.txt"', '"f1995.txt"');
      assertLacks(read, '"f1001.txt"', "too large");
      assertHolds(await computer.ok("type", { text: "qq" }), 'value="qq" focused');
      await close();
    });

    await t.test("typing stops at a password field that an Enter brings up", async () => {
      const login = desktop.start("env", ["/usr/bin/python3", TWO_STEPS]);
      const focus = await until("its window", async () => {
        return /Two steps.* \[(w\d+)\]/.exec((await computer.ok("windows")).text)?.[1];
      });
      await computer.ok("windows", { focus });
      await computer.refused("type", { text: "ada\nguess" }, /4 of 9 .*password field/);
      await login.stop();
    });

    await t.test("a blocked app is not told of for sharing a process with another", async () => {
      await computer.ok("open", { path: "stock.ods" });
      assertLacks(await computer.ok("open", { path: "letter.odt" }), "stock");
      const file = join(scene.home, "config.json");
      const config = await readFile(file, "utf8");
      const policy = { blockedApps: ["libreoffice-calc"] };
      await writeFile(file, JSON.stringify({ ...JSON.parse(config), policy }));
      const closed = await computer.ok("key", { key: "Ctrl+W" });
      assertHolds(closed, "closed");
      assertLacks(closed, "stock", "Item");
      await writeFile(file, config);
    });

    await t.test("an app that hangs is said to", async () => {
      const editor = desktop.start("mousepad", ["--disable-server", at("notes.txt")]);
      const window = await until("its window", async () => {
        return /notes.txt.* \[(w\d+)\]/.exec((await computer.ok("windows")).text)?.[1];
      });
      const read = await computer.ok("inspect", { window });
      process.kill(editor.pid, "SIGSTOP");
      await computer.refused("inspect", { window }, /does not answer/);
      await computer.refused("click", { ref: ref(read, "textbox", ANY) }, /does not answer/);
      process.kill(editor.pid, "SIGCONT");
    });
  });
}
