import { PASSWORD, USER } from "../../apps/account.js";
import { button, link, the, words } from "../eyes.js";
import { errand, valuesOf } from "../reuse.js";

const menu = (name) => the(".issue-content-right .ui.dropdown > a", name);
const entry = (text) => the(".issue-content-right .menu .item", new RegExp(`\\b${text}\\b`));

async function startIssue(person, { title, body }) {
  await openIssues(person);
  await person.click(link("New Issue"));
  await person.fill(the("#issue_title"), title, { slips: true });
  await person.fill(the("textarea[name=content]"), body);
}

async function openIssues(person) {
  await person.click(link(`${USER}/shop`, { css: ".dashboard-repos", text: "" }));
  await person.click(link(/^Issues \d+/));
}

async function createIssue(person) {
  await person.click(button("Create Issue"));
  await person.see(the("#issue-title-display"));
}

const chores = [
  {
    ...errand("gitea", "file an issue", [
      ...["Slow start page", "Five seconds, or more.", "enhancement", "question", "v1.0", "dmitri"],
    ]),
    async perform(person, values) {
      await startIssue(person, values);
      await person.click(menu("Labels"));
      await person.click(entry(values.label));
      await person.click(entry(values.otherLabel));
      // The open list lies over the next menu.
      await person.clickInMargin(menu("Labels"));
      await person.click(menu("Milestone"));
      await person.click(entry(values.milestone));
      await person.click(menu("Assignees"));
      await person.click(entry(values.assignee));
      await createIssue(person);
    },
  },
  {
    ...errand("gitea", "close an issue", ["Cart empties on Chrome", "Same as the one before."]),
    async perform(person, { title, comment }) {
      await openIssues(person);
      await person.fill(the("input[name=q]"), title);
      await person.key("Return");
      await person.click(link(title));
      await person.fill(the("textarea[name=content]"), comment, { slips: true });
      await person.click(button("Close with Comment"));
      await person.see(words(/closed this issue/));
    },
  },
];

const rows = Array.from({ length: 20 }, (_, at) => [
  `Order ${4100 + at} ${["is late", "was charged twice", "lacks the € sign", 'says "lost", again'][at % 4]}`,
  `Reported by customer ${700 + at}.`,
]);

/** What a new user would try first. */
const firstTry = {
  name: "sign in, file an issue, run 20 rows",
  isBatch: true,
  ...valuesOf(["title", "body"], ["Parcel never came", "The customer rang today."], ...rows),
  changes: ({ title, body }) => ({
    [`issue ${title}`]: {
      ...{ body, closed: 0 },
      ...{ milestone: null, labels: null, assignees: null, comments: null },
    },
  }),
  async perform(person, values) {
    await startIssue(person, values);
    await createIssue(person);
  },
};

export const gitea = {
  chores: [...chores, firstTry],
  async signIn(person) {
    await person.click(link("Sign In"));
    await person.signIn("user_name", USER, PASSWORD);
    await person.see(the(".dashboard-repos"));
  },
};
