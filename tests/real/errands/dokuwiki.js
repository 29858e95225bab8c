import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { startDokuWiki } from "../apps/dokuwiki.js";
import { keyed } from "../judge.js";

async function linesOf(file) {
  const lines = (await readFile(file, "utf8")).split("\n");
  return lines.filter((line) => line && !line.startsWith("#"));
}

/** The files under a folder, each named by its id in the wiki. */
async function filesIn(folder) {
  const files = [];
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const name = relative(folder, path).replaceAll("/", ":");
    files.push({ name, text: await readFile(path, "utf8") });
  }
  return files;
}

async function stateOf({ site }) {
  const pages = (await filesIn(join(site, "data/pages"))).map(({ name, text }) => ({
    name: name.replace(/\.txt$/, ""),
    text: text.trim().replace(/\n{3,}/g, "\n\n"),
  }));
  const users = (await linesOf(join(site, "conf/users.auth.php"))).map((line) => {
    const [name, , fullName, email, groups] = line.split(":");
    return { name, fullName, email, groups: groups.split(",").sort().join() };
  });
  const rules = (await linesOf(join(site, "conf/acl.auth.php"))).map((line) => {
    const [scope, who, level] = line.split(/\s+/);
    return { name: `${scope} ${who}`, level };
  });
  return {
    ...keyed("page", pages),
    ...keyed("file", await filesIn(join(site, "data/media"))),
    ...keyed("user", users),
    ...keyed("rule", rules),
  };
}

export const dokuwiki = { title: "DokuWiki", start: startDokuWiki, stateOf };

/**
 * Clicks one of the icons beside a page. The pointer brings out its label, which changes its name,
 * so the first click may be refused with the advice to read again.
 */
export async function usePageTool(page, label) {
  try {
    await page.click("link", new RegExp(`^${label}`));
  } catch (error) {
    if (!error.message.includes("Refused (stale)")) throw error;
    await page.read({ query: label });
    await page.click("link", new RegExp(`^${label}`));
  }
}
