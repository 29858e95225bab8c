import { PASSWORD, USER } from "../../apps/account.js";
import { ENTRY, openRepository } from "../../errands/gitea.js";
import { keyed } from "../../judge.js";

const SHOP = `repos/${USER}/shop`;
const PROPOSALS = {
  "gift-wrap": "Offer gift wrapping",
  "vat-rates": "Update the VAT rates",
  "size-guide": "Add a size guide",
  "returns-form": "Shorten the returns form",
};
const OLD_BRANCHES = ["xmas-banner", "old-logo", "try-new-fonts", "hotfix/postage"];
const LEAVERS = ["erik", "fatima", "gwen", "hassan"];

const USERS = `
  SELECT name, email, full_name, is_active, is_admin, is_restricted, prohibit_login
  FROM user WHERE type = 0`;
const REVIEWS = `
  SELECT issue.name || ' by ' || user.name AS name, review.type FROM review
  JOIN issue ON issue.id = issue_id JOIN user ON user.id = reviewer_id ORDER BY review.id`;
const REQUESTED = 4;

export async function seed({ api }) {
  for (const name of OLD_BRANCHES) await api("POST", `${SHOP}/branches`, { new_branch_name: name });
  for (const [head, title] of Object.entries(PROPOSALS)) {
    const commit = { content: btoa(`${title}\n`), message: title, new_branch: head };
    await api("POST", `${SHOP}/contents/${head}.md`, commit);
    await api("POST", `${SHOP}/pulls`, { head, base: "main", title });
  }
  for (const username of LEAVERS) {
    const email = `${username}@example.test`;
    await api("POST", "admin/users", { username, email, password: PASSWORD });
  }
}

export async function moreState({ git, query }) {
  const names = await git("for-each-ref", "--format=%(refname:short)", "refs/heads");
  const branches = names.match(/.+/g).map((name) => ({ name }));
  return {
    ...keyed("branch", branches),
    ...keyed("user", await query(USERS)),
    ...keyed("review of", await query(REVIEWS)),
  };
}

export const errands = [
  {
    name: "ask for a review",
    task: ({ reviewer, title }) =>
      `In alice/shop, ask ${reviewer} to review the pull request "${title}".`,
    columns: ["reviewer", "title"],
    recorded: ["carol", "Update the VAT rates"],
    replayed: [
      ["bob", "Add a size guide"],
      ["dmitri", "Offer gift wrapping"],
      ["bob", "Shorten the returns form"],
    ],
    async run(page, { reviewer, title }) {
      await openRepository(page);
      await page.click("link", /^Pull Requests/);
      await page.click("link", title);
      await page.click("combobox", "Reviewers");
      await page.click(ENTRY, reviewer);
      // Gitea saves the reviewers when their menu closes.
      await page.click("combobox", "Reviewers");
      await page.see(/requested (a )?review/);
    },
    changes: ({ reviewer, title }) => ({
      [`review of ${title} by ${reviewer}`]: { type: REQUESTED },
    }),
  },
  {
    name: "delete an old branch",
    task: ({ branch }) => `We're done with the branch ${branch} in alice/shop. Delete it.`,
    columns: ["branch"],
    recorded: ["old-logo"],
    replayed: [["xmas-banner"], ["hotfix/postage"], ["try-new-fonts"]],
    async run(page, { branch }) {
      await openRepository(page);
      await page.click("link", /^\d+ Branch/);
      await page.click("button", new RegExp(`^Delete Branch \\W+${branch}`));
      await page.click("button", /^(Confirm|Yes)/);
      await page.see("has been deleted");
    },
    changes: ({ branch }) => ({ [`branch ${branch}`]: "gone" }),
  },
  {
    name: "disable a leaver's sign-in",
    task: ({ username }) => `${username} has left. Keep the account, but disable its sign-in.`,
    columns: ["username"],
    recorded: ["fatima"],
    replayed: [["hassan"], ["erik"], ["gwen"]],
    async run(page, { username }) {
      await page.click(/^/, /^Profile and Settings/);
      await page.click(ENTRY, "Site Administration");
      await page.click(/^/, /^Identity & Access/);
      await page.click("link", "User Accounts");
      await page.click("link", "Edit", username);
      await page.fill(
        [[["checkbox", /^Disable Sign-In/], "true"]],
        ["button", "Update User Account"],
      );
      await page.see("has been updated");
    },
    changes: ({ username }) => ({ [`user ${username}`]: { prohibit_login: 1 } }),
  },
];
