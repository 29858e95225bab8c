import { showIssue } from "../../errands/roundup.js";

const REPORTERS = {
  "Lift door closes too fast": "jonas",
  "Mailbox is nearly full": "greta",
  "Laptop battery swells": "hugo",
  "Visitor tablet freezes": "ines",
};

export const errands = [
  {
    name: "change an issue's priority",
    task: ({ number, priority }) => `Change the priority of issue ${number} to ${priority}.`,
    columns: ["number", "priority"],
    recorded: ["10", "critical"],
    replayed: [
      ["18", "urgent"],
      ["22", "wish"],
      ["31", "feature"],
    ],
    async run(page, { number, priority }) {
      await showIssue(page, number);
      await page.fill([[["combobox", "Priority"], priority]], ["button", "Submit Changes"]);
      await page.see("edited ok");
    },
    changes: ({ number, priority }) => ({ [`issue ${number}`]: { priority } }),
  },
  {
    name: "record a move to another department",
    task: ({ login, team, phone }) =>
      `The user ${login} has moved to ${team}, and is now on ${phone}. Update their details.`,
    columns: ["login", "team", "phone"],
    recorded: ["hugo", "Marketing", "555-4690"],
    replayed: [
      ["liam", "Facilities", "555-4133"],
      ["maria", "Finance", "555-4277"],
      ["keiko", "Sales", "555-4461"],
    ],
    async run(page, { login, team, phone }) {
      await page.click("link", "User List");
      await page.click("link", login);
      await page.fill(
        [
          [["textbox", "Phone"], phone],
          [["textbox", "Organisation"], team],
        ],
        ["button", "Submit Changes"],
      );
      await page.see("edited ok");
    },
    changes: ({ login, team, phone }) => ({ [`user ${login}`]: { organisation: team, phone } }),
  },
  {
    name: "find who reported an issue",
    task: ({ title }) => `Who reported "${title}"?`,
    columns: ["title"],
    recorded: ["Lift door closes too fast"],
    replayed: [["Mailbox is nearly full"], ["Laptop battery swells"], ["Visitor tablet freezes"]],
    async run(page, { title }) {
      await page.click("link", title);
      return `It was ${(await page.see(/Created on .*? by (\w+)/))[1]}.`;
    },
    changes: () => ({}),
    answer: ({ title }) => REPORTERS[title],
  },
];
