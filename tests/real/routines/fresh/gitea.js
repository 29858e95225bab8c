import { USER } from "../../apps/account.js";
import { openIssues, openRepository } from "../../errands/gitea.js";
import { keyed } from "../../judge.js";

const SHOP = `repos/${USER}/shop`;
const ORGANIZATION = "head-office";
const TEAMS = ["Accounts", "Marketing", "Support", "Warehouse"];
const OLD_LABELS = ["black friday", "old checkout", "on hold", "trial"];
const MEMBERS = `
  SELECT user.name || ' of ' || team.name AS name FROM team_user
  JOIN team ON team.id = team_id JOIN user ON user.id = uid`;

export async function seed({ api }) {
  for (const name of OLD_LABELS) await api("POST", `${SHOP}/labels`, { name, color: "#999999" });
  await api("POST", "orgs", { username: ORGANIZATION });
  for (const name of TEAMS) {
    const team = { name, permission: "read", units: ["repo.code", "repo.issues"] };
    await api("POST", `orgs/${ORGANIZATION}/teams`, team);
  }
}

export async function moreState({ git, query }) {
  const names = await git("for-each-ref", "--format=%(refname:short)", "refs/heads");
  const branches = names
    .trim()
    .split("\n")
    .map((name) => ({ name }));
  return { ...keyed("branch", branches), ...keyed("member", await query(MEMBERS)) };
}

export const errands = [
  {
    name: "delete an unused label",
    task: ({ label }) => `In alice/shop, we no longer use the label "${label}". Delete it.`,
    columns: ["label"],
    recorded: ["old checkout"],
    replayed: [["trial"], ["black friday"], ["on hold"]],
    async run(page, { label }) {
      await openIssues(page);
      await page.click("link", "Labels");
      await page.click(/^(link|button)$/, "Delete", label);
      await page.click("button", /^(Confirm|Yes)/);
      await page.see("has been deleted");
    },
    changes: ({ label }) => ({ [`label ${label}`]: "gone" }),
  },
  {
    name: "put a colleague in a team",
    task: ({ username, team }) =>
      `In the organization head-office, add ${username} to the team ${team}.`,
    columns: ["username", "team"],
    recorded: ["carol", "Support"],
    replayed: [
      ["bob", "Warehouse"],
      ["dmitri", "Accounts"],
      ["bob", "Marketing"],
    ],
    async run(page, { username, team }) {
      await page.click("link", "Explore");
      await page.click("link", "Organizations");
      await page.click("link", ORGANIZATION);
      await page.click("link", team);
      await page.fill([[["textbox", /^Search users/], username]], ["button", "Add Team Member"]);
      await page.find("link", username);
    },
    changes: ({ username, team }) => ({ [`member ${username} of ${team}`]: {} }),
  },
  {
    name: "start a branch",
    task: ({ branch }) => `In alice/shop, make the branch ${branch} from main.`,
    columns: ["branch"],
    recorded: ["spring-prices"],
    replayed: [["fix/postage"], ["release-2.1"], ["new_logo"]],
    async run(page, { branch }) {
      await openRepository(page);
      await page.click("link", /^\d+ Branch/);
      await page.click("button", /^Create new branch from \W+main/);
      await page.fill([[["textbox", /^(?!Search)/], branch]], ["button", "Confirm"]);
      await page.see("has been created");
    },
    changes: ({ branch }) => ({ [`branch ${branch}`]: {} }),
  },
];
