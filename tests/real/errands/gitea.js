import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { CONFIG } from "../apps/gitea-seed.js";
import { startGitea } from "../apps/gitea.js";
import { keyed } from "../judge.js";

const PAGE_SIZE = 20;

const ISSUES = `
  SELECT issue.name, issue.content AS body, issue.is_closed AS closed, milestone.name AS milestone,
    (SELECT group_concat(name) FROM (
      SELECT name FROM label JOIN issue_label ON label_id = label.id
      WHERE issue_id = issue.id ORDER BY name)) AS labels,
    (SELECT group_concat(name) FROM user JOIN issue_assignees ON assignee_id = user.id
      WHERE issue_id = issue.id) AS assignees,
    (SELECT group_concat(content) FROM comment WHERE issue_id = issue.id AND type = 0) AS comments
  FROM issue LEFT JOIN milestone ON milestone.id = milestone_id`;
const MILESTONES = `
  SELECT name, content, date(nullif(deadline_unix, 0), 'unixepoch') AS due FROM milestone`;
const RELEASES = `
  SELECT tag_name AS name, title, note, is_draft, is_prerelease, is_tag FROM release`;
const TIMES = `
  SELECT issue.name, time AS seconds FROM tracked_time JOIN issue ON issue.id = issue_id
  WHERE NOT deleted ORDER BY tracked_time.id`;
const DEADLINES = `
  SELECT name, date(deadline_unix, 'unixepoch') AS due FROM issue WHERE deadline_unix > 0`;
const REPOSITORIES = "SELECT name, description, is_private, is_empty FROM repository";
const PULL_REQUESTS = `
  SELECT name, head_branch AS head, base_branch AS base, has_merged AS merged
  FROM pull_request JOIN issue ON issue.id = issue_id ORDER BY issue.id`;
const COLLABORATORS = "SELECT name, mode FROM collaboration JOIN user ON user.id = user_id";

async function stateOf({ query, git }) {
  const files = [];
  for (const name of (await git("ls-tree", "-r", "--name-only", "main")).trim().split("\n")) {
    files.push({ name, text: await git("show", `main:${name}`) });
  }
  return {
    ...keyed("issue", await query(ISSUES)),
    ...keyed("milestone", await query(MILESTONES)),
    ...keyed("release", await query(RELEASES)),
    ...keyed("time on", await query(TIMES)),
    ...keyed("deadline of", await query(DEADLINES)),
    ...keyed("label", await query("SELECT name, description, color FROM label")),
    ...keyed("repository", await query(REPOSITORIES)),
    ...keyed("pull request", await query(PULL_REQUESTS)),
    ...keyed("collaborator", await query(COLLABORATORS)),
    ...keyed("file", files),
    history: { commits: (await git("log", "--all", "--format=%s")).trim().split("\n") },
  };
}

export async function openRepository(page) {
  await page.click("link", "Explore");
  await page.click("link", "shop");
}

export async function openIssues(page) {
  await openRepository(page);
  await page.click("link", /^Issues \d+/);
}

export async function openIssue(page, title) {
  await openIssues(page);
  await page.type("searchbox", /^Search/, title, { pressEnter: true });
  await page.click("link", title);
}

/** The entries of a drawn menu are links, though a read may well call them options. */
export const ENTRY = /^(link|option|menuitem\w*|checkbox)$/;

/** Each issue's number by its title. A number belongs to the last title before it. */
function issuesIn(text) {
  const numbers = new Map();
  let title;
  for (const [found, number] of text.matchAll(/[A-Z][a-z ]+ on [A-Z][a-z]+(?: 17)?|#(\d+)/g)) {
    if (!number) title = found;
    else if (title && !numbers.has(title)) numbers.set(title, number);
  }
  return numbers;
}

const errands = [
  {
    name: "file an issue",
    task: `In alice/shop, file the issue "Receipt blank on Firefox" with the text "Since Monday.",
      the labels bug and urgent, the milestone v1.1, and carol as its assignee.`,
    async run(page) {
      await openIssues(page);
      await page.click("link", "New Issue");
      await page.fill([
        [["textbox", "Title"], "Receipt blank on Firefox"],
        [["textbox", "Leave a comment"], "Since Monday."],
      ]);
      await page.click("combobox", "Labels");
      await page.click(ENTRY, "bug");
      await page.click(ENTRY, "urgent");
      await page.click("combobox", "Milestone");
      await page.click(ENTRY, "v1.1");
      await page.click("combobox", "Assignees");
      await page.click(ENTRY, "carol");
      await page.click("button", "Create Issue");
      await page.see(/Receipt blank on Firefox #\d+/);
    },
    changes: {
      "issue Receipt blank on Firefox": {
        body: "Since Monday.",
        closed: 0,
        milestone: "v1.1",
        labels: "bug,urgent",
        assignees: "carol",
        comments: null,
      },
    },
  },
  {
    name: "close one of several similar issues",
    task: `In alice/shop, close "Login loops on Safari" with the comment "Fixed in 1.4."`,
    async run(page) {
      await openIssue(page, "Login loops on Safari");
      await page.type("textbox", "Leave a comment", "Fixed in 1.4.");
      await page.click("button", "Close with Comment");
      await page.see("closed this issue");
    },
    changes: { "issue Login loops on Safari": { closed: 1, comments: "Fixed in 1.4." } },
  },
  {
    name: "change a file in the web editor",
    task: "In config.yml of alice/shop, set the cache's timeout to 900, and commit that to main.",
    async run(page) {
      await openRepository(page);
      await page.click("link", "config.yml");
      await page.click("link", "Edit File");
      const CODE = /^\s*textbox.* \[(e\d+)\](?=.* code\b).* value=("(?:[^"\\]|\\.)*")/m;
      const [, ref, value] = await page.see(CODE, "timeout");
      const { name } = page.all("textbox", /^/).find((field) => field.ref === ref);
      const text = JSON.parse(value).replace(/(cache:[^]*timeout:) \d+/, "$1 900");
      await page.type("textbox", name, text);
      await page.click("button", "Commit Changes");
      await page.see("timeout: 900");
    },
    changes: {
      "file config.yml": { text: CONFIG.replace("600", "900") },
      history: { commits: ["Update config.yml", "Add config", "Initial commit"] },
    },
  },
  {
    name: "list the issues in a CSV file",
    task: "Write the number and title of each open issue of alice/shop to issues.csv.",
    async run(page) {
      await openIssues(page);
      const count = parseInt((await page.find("link", /^\d+ Open/)).name);
      const rows = [];
      while (rows.length < count) {
        if (rows.length > 0) await page.click("link", "Next");
        const expected = Math.min(PAGE_SIZE, count - rows.length);
        await page.readUntil("the page's issues", () => issuesIn(page.text()).size >= expected);
        for (const [title, number] of issuesIn(page.text())) rows.push(`${number},${title}\n`);
      }
      await page.write("issues.csv", `number,title\n${rows.join("")}`);
    },
    async check({ app, workspace }) {
      const open = await app.query(`SELECT "index", name FROM issue WHERE NOT is_closed`);
      const [, ...rows] = (await readFile(join(workspace, "issues.csv"), "utf8"))
        .trim()
        .split("\n");
      assert.deepEqual(rows.sort(), open.map(({ index, name }) => `${index},${name}`).sort());
    },
  },
  {
    name: "give a link's address",
    task: "What is the permanent address of README.md in alice/shop?",
    async run(page) {
      await openRepository(page);
      await page.click("link", "README.md");
      await page.read({ query: "Permalink", links: true });
      return (await page.see(/link "Permalink" .*href="([^"]+)"/, "Permalink"))[1];
    },
    async check({ app, found }) {
      const commit = (await app.git("rev-parse", "main")).trim();
      assert.equal(
        new URL(found, app.url).href,
        `${app.url}alice/shop/src/commit/${commit}/README.md`,
      );
    },
  },
  {
    name: "swap an issue's label",
    task: `In alice/shop, take the label enhancement off "Checkout fails on Safari 17", and add docs.`,
    async run(page) {
      await openIssue(page, "Checkout fails on Safari 17");
      await page.click("combobox", "Labels");
      await page.click(ENTRY, "enhancement");
      await page.click(ENTRY, "docs");
      // Gitea saves the labels when their menu closes.
      await page.click("combobox", "Labels");
      await page.see("added the docs");
    },
    changes: { "issue Checkout fails on Safari 17": { labels: "docs" } },
  },
  {
    name: "add a milestone with a date",
    task: "In alice/shop, add the milestone v2.1, due on 2031-05-20.",
    async run(page) {
      await openIssues(page);
      await page.click("link", "Milestones", /^(?!Navigation)/);
      await page.click("link", "New Milestone");
      await page.fill(
        [
          [["textbox", "Title"], "v2.1"],
          [[/^/, /^Due Date/], "2031-05-20"],
        ],
        ["button", "Create Milestone"],
      );
      await page.see("has been created");
    },
    changes: { "milestone v2.1": { content: "", due: "2031-05-20" } },
  },
];

export const gitea = { title: "Gitea", start: startGitea, stateOf, errands };
