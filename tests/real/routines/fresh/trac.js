import { keyed } from "../../judge.js";

const VERSIONS = [
  "Desk image 2021",
  "Desk image 2022",
  "Intranet 3.1",
  "Intranet 4.0",
  "Payroll 7",
];
/** Milestones whose work is over, but for one ticket each. */
const LEFT_OVER = {
  "Badge renewal": "Visitor badges are not printed",
  "Canteen refit": "Till has no socket",
  "Laptop swap": "Two docks are still boxed",
  "Server move": "Old rack needs collecting",
};

export const seed = (app) =>
  app.execute(
    [
      ...VERSIONS.map((name) => `INSERT INTO version VALUES ('${name}', 0, '');`),
      // Otherwise several milestones would have the same number of active tickets.
      "INSERT INTO milestone VALUES ('Desk checks', 0, 0, '');",
      "UPDATE ticket SET milestone = 'Desk checks' WHERE id IN (1, 4, 5, 7);",
      ...Object.entries(LEFT_OVER).map(
        ([name, summary]) => `INSERT INTO milestone VALUES ('${name}', 0, 0, '');
          INSERT INTO ticket (type, time, changetime, component, priority, owner, reporter,
            milestone, status, summary, description)
          SELECT type, time, changetime, component, priority, owner, reporter,
            '${name}', status, '${summary}', description FROM ticket WHERE id = 20;`,
      ),
    ].join("\n"),
  );

export const moreState = async ({ query }) =>
  keyed("version", await query("SELECT name FROM version"));

export const errands = [
  {
    name: "count a milestone's tickets",
    task: ({ milestone }) => `How many tickets are still active in the milestone ${milestone}?`,
    columns: ["milestone"],
    recorded: ["Spring audit"],
    replayed: [["Year end"], ["Desk checks"], ["Office move"]],
    async run(page, { milestone }) {
      await page.click("link", "Roadmap");
      await page.click("link", new RegExp(`${milestone}$`));
      return `There are ${(await page.see(/active: (\d+)/))[1]}.`;
    },
    changes: () => ({}),
    answer: ({ milestone }, before) =>
      `${Object.values(before).filter((it) => it.milestone === milestone && it.status !== "closed").length}`,
  },
  {
    name: "remove an old version",
    task: ({ version }) => `We no longer support ${version}. Remove it from the ticket versions.`,
    columns: ["version"],
    recorded: ["Intranet 3.1"],
    replayed: [["Desk image 2021"], ["Payroll 7"], ["Desk image 2022"]],
    async run(page, { version }) {
      await page.click("link", "Admin");
      await page.click("link", "Versions");
      await page.click("checkbox", /^/, version);
      await page.click("button", "Remove selected items");
      await page.see("have been removed");
    },
    changes: ({ version }) => ({ [`version ${version}`]: "gone" }),
  },
  {
    name: "complete a milestone",
    task: ({ milestone, next }) =>
      `Mark the milestone ${milestone} as completed, and move its open tickets to ${next}.`,
    columns: ["milestone", "next"],
    recorded: ["Canteen refit", "Spring audit"],
    replayed: [
      ["Server move", "Year end"],
      ["Badge renewal", "Office move"],
      ["Laptop swap", "Year end"],
    ],
    async run(page, { milestone, next }) {
      await page.click("link", "Roadmap");
      await page.click("link", new RegExp(`${milestone}$`));
      await page.click("button", "Edit milestone");
      await page.click("checkbox", "Completed:");
      await page.fill([[["combobox", /^/], next]], ["button", "Submit changes"]);
      await page.see("have been retargeted");
    },
    changes: ({ milestone, next }, before) => ({
      [`milestone ${milestone}`]: { completed: /^[1-9]/ },
      [`ticket ${LEFT_OVER[milestone]}`]: { milestone: next },
      [`comment on ${before[`ticket ${LEFT_OVER[milestone]}`].number}`]: { text: /retargeted/ },
    }),
  },
];
