import { USER } from "../../apps/account.js";
import { nosyWith, numberOf, showIssue } from "../../errands/roundup.js";

const FILES = {
  "vpn-log.txt": "09:00 connected\n10:00 timed out\n",
  "engineer-report.txt": "The door sensor is worn.\n",
  "serial-numbers.txt": "LT-20418\nLT-20433\n",
  "bounce.txt": "550 Message rejected\n",
};

const nextNumber = (state) =>
  Object.keys(state).filter((key) => key.startsWith("issue ")).length + 1;

export const errands = [
  {
    name: "report an issue",
    task: ({ title, priority, note }) =>
      `Log a new issue "${title}" with priority ${priority}, and this note: ${note}`,
    columns: ["title", "priority", "note"],
    recorded: ["Coffee machine trips the fuse", "urgent", "It happened twice this morning."],
    replayed: [
      ["Standing desk for room 12", "wish", "Asked for by the new designer."],
      ["Server room is overheating", "critical", "It's at 34 degrees, and rising."],
      ["Franking machine prints the wrong date", "bug", "It is one day behind."],
    ],
    async run(page, { title, priority, note }) {
      await page.click("link", "Create New");
      await page.fill(
        [
          [["textbox", "Title"], title],
          [["combobox", "Priority"], priority],
          [["textbox", "Change Note"], note],
        ],
        ["button", "Submit New Entry"],
      );
      await page.see(/issue \d+ created/);
    },
    changes: ({ title, priority, note }, before) => ({
      [`issue ${nextNumber(before)}`]: {
        title,
        priority,
        status: "unread",
        assignee: "",
        nosy: USER,
        keywords: "",
        superseder: "",
      },
      [`note on ${nextNumber(before)}`]: { text: note },
    }),
  },
  {
    name: "assign an issue",
    task: ({ title, login }) => `Assign "${title}" to ${login} and mark it in-progress.`,
    columns: ["title", "login"],
    recorded: ["Radiator leaks by the stairs", "bruno"],
    replayed: [
      ["Wifi drops in the canteen", "dmitri"],
      ["Payroll export times out", "elena"],
      ["Headset crackles on calls", "chiara"],
    ],
    async run(page, { title, login }) {
      await page.click("link", title);
      await page.fill(
        [
          [["combobox", "Assigned To"], login],
          [["combobox", "Status"], "in-progress"],
        ],
        ["button", "Submit Changes"],
      );
      await page.see("edited ok");
    },
    changes({ title, login }, before) {
      const key = `issue ${numberOf(title, before)}`;
      const nosy = nosyWith(login, before[key]);
      return { [key]: { assignee: login, status: "in-progress", nosy } };
    },
  },
  {
    name: "attach a file",
    task: ({ file, number }) => `Attach ${file} to issue ${number}.`,
    files: FILES,
    columns: ["file", "number"],
    recorded: ["vpn-log.txt", "10"],
    replayed: [
      ["engineer-report.txt", "12"],
      ["serial-numbers.txt", "14"],
      ["bounce.txt", "15"],
    ],
    async run(page, { file, number }) {
      await showIssue(page, number);
      await page.upload("file", "File", [file]);
      await page.click("button", "Submit Changes");
      await page.see("edited ok");
    },
    changes: ({ file, number }) => ({ [`file ${file} on ${number}`]: { text: FILES[file] } }),
  },
  {
    name: "find who has an issue",
    task: ({ title }) => `Who is working on "${title}"?`,
    columns: ["title"],
    recorded: ["Conference phone echoes"],
    replayed: [
      ["Visitor tablet freezes"],
      ["Archive folder is read-only"],
      ["Colour copies come out streaky"],
    ],
    async run(page, { title }) {
      await page.click("link", title);
      const { line } = await page.find("combobox", "Assigned To");
      return `It is assigned to ${/value="(\w+)"/.exec(line)[1]}.`;
    },
    changes: () => ({}),
    answer: ({ title }, before) => before[`issue ${numberOf(title, before)}`].assignee,
  },
  {
    name: "add a user",
    task: ({ name, login, email, team }) =>
      `Add ${name} from ${team} to the tracker, with the login ${login} and the address ${email}.
      Leave the password empty.`,
    columns: ["name", "login", "email", "team"],
    recorded: ["Nadia Petrova", "npetrova", "nadia.p@example.test", "Finance"],
    replayed: [
      ["Tom O'Brien", "tobrien", "tom.ob@example.test", "Sales"],
      ["Zoë Laurent", "zlaurent", "zoe.l@example.test", "Marketing"],
      ["Sam Okafor", "sokafor", "sam.o@example.test", "Warehouse"],
    ],
    async run(page, { name, login, email, team }) {
      await page.click("link", "Add User");
      await page.fill(
        [
          [["textbox", "Name"], name],
          [["textbox", "Login Name"], login],
          [["textbox", "Organisation"], team],
          [["textbox", "E-mail address"], email],
        ],
        ["button", "Submit New Entry"],
      );
      await page.see(/user \d+ created/);
    },
    changes: ({ name, login, email, team }) => ({
      [`user ${login}`]: {
        fullName: name,
        email,
        phone: "",
        organisation: team,
        roles: "User",
        timezone: "",
        otherEmails: "",
      },
    }),
  },
  {
    name: "retire a user",
    task: ({ name }) => `${name} has left the company. Retire their account.`,
    columns: ["name"],
    recorded: ["Liam Byrne"],
    replayed: [["Omar Aziz"], ["Keiko Tanaka"], ["Maria Santos"]],
    async run(page, { name }) {
      await page.click("link", "User List");
      await page.click("button", "retire", name);
      await page.see("has been retired");
    },
    changes: ({ name }, before) => ({
      [Object.keys(before).find((key) => before[key].fullName === name)]: "gone",
    }),
  },
  {
    name: "rename a keyword",
    task: ({ keyword, renamed }) => `Rename the keyword ${keyword} to ${renamed}.`,
    columns: ["keyword", "renamed"],
    recorded: ["phones", "telephony"],
    replayed: [
      ["building", "premises"],
      ["printers", "printing"],
      ["access", "permissions"],
    ],
    async run(page, { keyword, renamed }) {
      await page.click("link", "Edit Existing");
      await page.click("link", keyword);
      await page.fill([[["textbox", "Keyword"], renamed]], ["button", "Submit Changes"]);
      await page.see("edited ok");
    },
    changes: ({ keyword, renamed }, before) => ({
      [`keyword ${keyword}`]: "gone",
      [`keyword ${renamed}`]: before[`keyword ${keyword}`],
    }),
  },
  {
    name: "close a duplicate",
    task: ({ number, original }) =>
      `Issue ${number} is a duplicate of ${original}. Set that as its superseder and resolve it.`,
    columns: ["number", "original"],
    recorded: ["25", "10"],
    replayed: [
      ["26", "9"],
      ["27", "15"],
      ["28", "16"],
    ],
    async run(page, { number, original }) {
      await showIssue(page, number);
      await page.fill(
        [
          [["textbox", "Superseder"], original],
          [["combobox", "Status"], "resolved"],
        ],
        ["button", "Submit Changes"],
      );
      await page.see("edited ok");
    },
    changes: ({ number, original }) => ({
      [`issue ${number}`]: { status: "resolved", superseder: original },
    }),
  },
];
