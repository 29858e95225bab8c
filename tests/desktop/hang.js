import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { signal } from "../support/app/programs.js";
import { descendantsOf } from "../support/processes.js";

/** Freezes every process that draws one of the app's pages, for the length of `work`. */
export async function whileWebViewHangs(app, work) {
  const views = [];
  for (const pid of await descendantsOf(app.pid)) {
    if ((await readFile(`/proc/${pid}/comm`, "utf8")).startsWith("WebKitWebProc")) views.push(pid);
  }
  assert.ok(views.length > 0);
  for (const pid of views) signal(pid, "SIGSTOP");
  try {
    return await work();
  } finally {
    for (const pid of views) signal(pid, "SIGCONT");
  }
}
