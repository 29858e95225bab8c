import { PASSWORD, USER } from "../../apps/account.js";
import { ENTRY, openIssue, openIssues, openRepository } from "../../errands/gitea.js";

const NEWCOMERS = ["erin", "farid", "greta", "hiro"];
const BRANCHES = ["gift-wrap", "faster-search", "vat-rates", "new-footer"];
/** The branch of each open pull request, by its title. */
const PULL_REQUESTS = {
  "Describe the backups": "backups",
  "List the couriers": "couriers",
  "Explain how to deploy": "deploying",
  "Note the holiday rota": "rota",
};
const CLOSED_ISSUES = [5, 12, 19, 27, 34, 46, 52];
const MODES = { read: 1, write: 2 };

const notesOf = (branch) => `Notes on ${branch}.\n`;

export async function seed({ api }) {
  const shop = `repos/${USER}/shop`;
  for (const username of NEWCOMERS) {
    const email = `${username}@example.test`;
    await api("POST", "admin/users", { username, email, password: PASSWORD });
  }
  for (const branch of [...BRANCHES, ...Object.values(PULL_REQUESTS)]) {
    const file = { content: btoa(notesOf(branch)), new_branch: branch };
    await api("POST", `${shop}/contents/${branch}.md`, file);
  }
  for (const [title, head] of Object.entries(PULL_REQUESTS)) {
    await api("POST", `${shop}/pulls`, { title, head, base: "main" });
  }
  for (const number of CLOSED_ISSUES) {
    await api("PATCH", `${shop}/issues/${number}`, { state: "closed" });
  }
  await api("POST", `${shop}/milestones`, { title: "v3.0" });
  for (const { id } of await api("GET", `${shop}/milestones`)) {
    await api("PATCH", `${shop}/milestones/${id}`, { due_on: `2031-0${id}-01T12:00:00Z` });
  }
}

async function openPullRequests(page) {
  await openRepository(page);
  await page.click("link", /^Pull Requests \d+/);
}

export const errands = [
  {
    name: "open a pull request",
    task: ({ branch, title, text }) =>
      `In alice/shop, open a pull request from ${branch} into main, titled "${title}", with the
      description "${text}"`,
    columns: ["branch", "title", "text"],
    recorded: ["gift-wrap", "Offer wrapping at the till", "Customers asked for it in December."],
    replayed: [
      ["faster-search", "Speed up product look-ups", "Takes half the time now."],
      ["vat-rates", "Update the tax table", "The new rates apply from 1 April."],
      ["new-footer", "Tidy the bottom of each page", "Bob's design, with smaller icons."],
    ],
    async run(page, { branch, title, text }) {
      await openPullRequests(page);
      await page.click("link", "New Pull Request");
      await page.click(/^(button|combobox|menu|clickable)$/, /pull from/);
      await page.click(ENTRY, new RegExp(`${branch}$`));
      await page.click("button", "New Pull Request");
      await page.fill(
        [
          [["textbox", "Title"], title],
          [["textbox", "Leave a comment"], text],
        ],
        ["button", "Create Pull Request"],
      );
      await page.see("wants to merge");
    },
    changes: ({ branch, title, text }) => ({
      [`pull request ${title}`]: { head: branch, base: "main", merged: 0 },
      [`issue ${title}`]: {
        body: text,
        closed: 0,
        milestone: null,
        labels: null,
        assignees: null,
        comments: null,
      },
    }),
  },
  {
    name: "merge a pull request",
    task: ({ title }) => `In alice/shop, merge the pull request "${title}".`,
    columns: ["title"],
    recorded: ["List the couriers"],
    replayed: [["Note the holiday rota"], ["Describe the backups"], ["Explain how to deploy"]],
    async run(page, { title }) {
      await openPullRequests(page);
      await page.click("link", title);
      await page.click("button", /^Create merge commit/);
      await page.click("button", /^Create merge commit/);
      await page.see("successfully merged");
    },
    changes: ({ title }) => ({
      [`pull request ${title}`]: { merged: 1 },
      [`issue ${title}`]: { closed: 1 },
      [`file ${PULL_REQUESTS[title]}.md`]: { text: notesOf(PULL_REQUESTS[title]) },
      // Git lists the commits of one second in no fixed order, so only the newest is compared.
      history: { commits: new RegExp(`^Merge pull request '${title}'`) },
    }),
  },
  {
    name: "let someone read a repository",
    task: ({ username }) => `Add ${username} to alice/shop as a collaborator who can only read.`,
    columns: ["username"],
    recorded: ["farid"],
    replayed: [["hiro"], ["erin"], ["greta"]],
    async run(page, { username }) {
      await openRepository(page);
      await page.click("link", "Settings");
      await page.click("link", "Collaborators");
      await page.fill([[["textbox", /^Search users/], username]], ["button", "Add Collaborator"]);
      await page.see("has been added");
      await page.click(/^(button|combobox|menu|clickable)$/, /^Write/, username);
      await page.click(ENTRY, "Read");
    },
    changes: ({ username }) => ({ [`collaborator ${username}`]: { mode: MODES.read } }),
    // Gitea lets each new collaborator write at first.
    halfWay: ({ username }) => ({ [`collaborator ${username}`]: { mode: MODES.write } }),
  },
  {
    name: "reopen an issue",
    task: ({ title, comment }) => `In alice/shop, reopen "${title}", and say "${comment}"`,
    columns: ["title", "comment"],
    recorded: ["Search is slow on Android", "It is back since Tuesday."],
    replayed: [
      ["Checkout fails on Edge", "Two more customers rang about this."],
      ["Images missing on Firefox", "The fix didn't reach the live site."],
      ["Coupon rejected on Chrome", "Still happens with SPRING10."],
    ],
    async run(page, { title, comment }) {
      await openIssues(page);
      await page.click("link", /^\d+ Closed/);
      await page.click("link", title);
      await page.type("textbox", "Leave a comment", comment);
      await page.click("button", "Reopen with Comment");
      await page.see("reopened this issue");
    },
    changes: ({ title, comment }) => ({ [`issue ${title}`]: { closed: 0, comments: comment } }),
  },
  {
    name: "put off a milestone",
    task: ({ milestone, due }) => `In alice/shop, move the due date of ${milestone} to ${due}.`,
    columns: ["milestone", "due"],
    recorded: ["v1.1", "2031-07-15"],
    replayed: [
      ["v1.0", "2031-04-30"],
      ["v3.0", "2032-02-02"],
      ["v2.0", "2031-10-20"],
    ],
    async run(page, { milestone, due }) {
      await openIssues(page);
      await page.click("link", "Milestones", /^(?!Navigation)/);
      await page.click("link", "Edit", milestone);
      await page.fill([[[/^/, /^Due Date/], due]], ["button", "Update Milestone"]);
      await page.see("has been updated");
    },
    changes: ({ milestone, due }) => ({ [`milestone ${milestone}`]: { due } }),
  },
  {
    name: "look up who met a fault",
    task: ({ title }) => `In alice/shop, what is the number of the customer who saw "${title}"?`,
    columns: ["title"],
    recorded: ["Totals wrong on Edge"],
    replayed: [
      ["Login loops on Firefox"],
      ["Export hangs on Android"],
      ["Emails doubled on Chrome"],
    ],
    async run(page, { title }) {
      await openIssue(page, title);
      return `It was customer ${(await page.see(/Seen by customer (\d+)/))[1]}.`;
    },
    changes: () => ({}),
    answer: ({ title }, before) => /\d+/.exec(before[`issue ${title}`].body)[0],
  },
];
