import { openProject, openUsers, searchFor } from "../../errands/redmine.js";

export const errands = [
  {
    name: "close an issue",
    task: ({ number, note }) => `Close issue #${number} with the note "${note}"`,
    columns: ["number", "note"],
    recorded: ["14", "Set up for twelve months."],
    replayed: [
      ["4", "The new one is on the desk."],
      ["18", "Done, and it's valid until next June."],
      ["26", "Both sessions were held."],
    ],
    async run(page, { number, note }) {
      await searchFor(page, `#${number}`);
      await page.click("link", "Edit");
      await page.fill([[["combobox", /^Status/], "Closed"]]);
      await page.fill([[["textbox", /^Notes|^$/], note]], ["button", "Submit"]);
      await page.see("Successful update");
    },
    changes: ({ number, note }, before) => ({
      [Object.keys(before).find((key) => before[key].number === number)]: { status: "Closed" },
      [`note on ${number}`]: { text: note, private: 0 },
    }),
  },
  {
    name: "create an account",
    task: ({ first, last, login, email }) =>
      `Set up an account for ${first} ${last}, login ${login}, email ${email}.
      Let Redmine generate the password.`,
    columns: ["first", "last", "login", "email"],
    recorded: ["Priya", "Nair", "pnair", "sales2@example.test"],
    replayed: [
      ["Quentin", "Roy", "qroy", "quentin@example.test"],
      ["Róisín", "O'Neill", "roneill", "roisin.oneill@example.test"],
      ["Sam", "van Dijk", "svandijk", "sam.vd@example.test"],
    ],
    async run(page, { first, last, login, email }) {
      await openUsers(page);
      await page.click("link", "New user");
      await page.fill(
        [
          [["textbox", /^Login/], login],
          [["textbox", /^First name/], first],
          [["textbox", /^Last name/], last],
          [["textbox", /^Email/], email],
          [["checkbox", "Generate password"], true],
        ],
        ["button", "Create"],
      );
      await page.see(/User .* created/, "created");
    },
    changes: ({ first, last, login, email }) => ({
      [`user ${first} ${last}`]: { login, email, admin: 0, status: "active" },
    }),
  },
  {
    name: "add a version",
    task: ({ project, version, due }) => `Add a version "${version}" to ${project}, due on ${due}.`,
    columns: ["project", "version", "due"],
    recorded: ["Company Website", "Autumn relaunch", "2031-09-15"],
    replayed: [
      ["Payroll Upgrade", "Parallel run", "2031-06-30"],
      ["Office Move", "Keys handed over", "2031-11-03"],
      ["Help Desk", "Windows rollout", "2032-01-12"],
    ],
    async run(page, { project, version, due }) {
      await openProject(page, project);
      await page.click("link", "Settings");
      await page.click("link", "Versions");
      await page.click("link", "New version");
      await page.fill(
        [
          [["textbox", /^Name/], version],
          [[/^/, /^Due date/], due],
        ],
        ["button", "Create"],
      );
      await page.see("Successful creation");
    },
    changes: ({ project, version, due }) => ({
      [`version ${version}`]: { project, status: "open", due, description: "" },
    }),
  },
  {
    name: "total a project's hours",
    task: ({ project }) => `How much time has been spent on ${project} so far?`,
    columns: ["project"],
    recorded: ["Office Move"],
    replayed: [["Help Desk"], ["Payroll Upgrade"], ["Company Website"]],
    async run(page, { project }) {
      await openProject(page, project);
      return `${(await page.see(/Spent time: ([\d:.]+) hours/))[1]} hours.`;
    },
    changes: () => ({}),
    answer({ project }, before) {
      const entries = Object.values(before).filter((row) => row.hours && row.project === project);
      const total = entries.reduce((sum, { hours }) => sum + hours, 0);
      return `${Math.floor(total)}:${`${(total % 1) * 60}`.padStart(2, "0")}`;
    },
  },
];
