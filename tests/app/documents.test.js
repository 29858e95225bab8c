import assert from "node:assert/strict";
import { chmod, readFile, utimes, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { setUp, stepsOf } from "../support/app/index.js";
import { puppetOf } from "../support/app/puppet.js";
import { assertIncludes } from "../support/cli.js";
import { writeFiles } from "../support/extensions.js";
import { fixtures, treeOf, valuesOf } from "../support/files.js";
import { until } from "../support/until.js";

const INVOICES = ["invoice-plain.pdf", "invoice-ruled.pdf", "invoice-tagged.pdf"];

test("documents in the app", async (t) => {
  const { start, model, workspace, desktop } = await setUp(t, {
    config: { approvalMode: "cautious" },
  });
  await writeFiles(join(workspace, "inbox"), await fixtures(...INVOICES));
  await writeFiles(desktop.env.HOME, {
    "bin/xdg-open": '#!/bin/sh\necho "$1" >> "$HOME/opened"\n',
  });
  await chmod(join(desktop.env.HOME, "bin/xdg-open"), 0o755);
  const PATH = join(desktop.env.HOME, "bin") + delimiter + process.env.PATH;
  const app = await start({ ...model.env, PATH });
  const agent = puppetOf(app, model);
  const step = stepsOf(t);

  async function approved(tool, input, title) {
    const done = agent.ok(tool, input);
    const { text } = await app.card(title);
    await app.answer(title, "Allow once");
    await done;
    return text;
  }

  await step("invoices become a spreadsheet", async () => {
    await agent.start("Read these invoices and make me a spreadsheet");
    const rows = ["Invoice,Total"];
    for (const name of INVOICES) {
      const { text } = await agent.ok("local_read", { path: `inbox/${name}` });
      rows.push(`${/INV-\d+/.exec(text)},"${/\| Total \|[ |]*([\d,.]+)/.exec(text)[1]}"`);
    }
    const content = rows.join("\n");
    assertIncludes(
      await approved("local_write", { path: "summary.xlsx", content }, /Create summary.xlsx/),
      "INV-5910",
    );
    await approved(
      "local_write",
      { path: "letter.pdf", content: `# Sums\n\n${"Paid.\n\n".repeat(50)}` },
      /Create letter.pdf/,
    );
    await agent.finish("Made.");
    assert.deepEqual(valuesOf(join(workspace, "summary.xlsx"))[2], ["INV-5910", 18510.6]);
  });

  await step("what was written is previewed and opened, and cannot be deleted there", async () => {
    await app.send("/artifacts");
    await app.click("button", "Preview summary.xlsx");
    await app.find("cell", "18510.60");
    assert.deepEqual(await app.all("button", "Delete"), []);
    await app.click("button", "Open");
    const opened = () => readFile(join(desktop.env.HOME, "opened"), "utf8").catch(() => "");
    await until("the file to open", async () => (await opened()).endsWith("/summary.xlsx\n"));
    await app.closeDialog();

    await app.click("button", "Preview letter.pdf");
    await app.find("img", "Page 1");
    await app.click("button", "Next page");
    await app.find("img", "Page 2");
    await app.closeDialog();

    await writeFile(join(workspace, "letter.pdf"), "%PDF-1.7\n");
    await app.click("button", "Preview letter.pdf");
    await app.find("alert", /It is damaged/);
    await app.closeDialog();
    assert.deepEqual(await app.all("button", /^Delete (all|\d)/), []);
  });

  await step("a folder is tidied under one card, and one Undo restores it", async () => {
    for (const [month, name] of INVOICES.entries()) {
      await utimes(join(workspace, "inbox", name), 0, new Date(2025, month, 15));
    }
    const before = await treeOf(workspace);
    await agent.start("Tidy my inbox by month");
    const { text } = await agent.ok("local_list", { path: "inbox" });
    const found = [...text.matchAll(/(inbox\S+) \(\d+ bytes, (\d+-\d+)/g)];
    const [first, ...more] = found.map(([, from, month]) => ({
      from: [from],
      to: `inbox/${month}/`,
    }));
    const card = await approved("local_move", { ...first, more }, /Move 3 files/);
    assertIncludes(card, "inbox/invoice-tagged.pdf → inbox/2025-03/invoice-tagged.pdf");
    await agent.finish("Tidied.");
    assert.ok("inbox/2025-02/invoice-ruled.pdf" in (await treeOf(workspace)));

    await app.click("button", "Undo: Moved 3 files");
    await app.gone("button", "Undo: Moved 3 files");
    assert.deepEqual(await treeOf(workspace), before);
  });
});
