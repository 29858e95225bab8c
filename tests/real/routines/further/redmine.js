import { openProject, openUsers, searchFor } from "../../errands/redmine.js";

const FILES = {
  "quote.txt": "Two vans and four porters: 1,480 euros.\n",
  "error log.txt": "09:02 tunnel closed\n10:02 tunnel closed\n",
  "rates.csv": "band,rate\nA,4.5\nB,6\n",
  "sizes.txt": "4.2 m by 3.1 m\n",
};

async function openIssue(page, subject) {
  await searchFor(page, subject);
  await page.click("link", new RegExp(`: ${subject}$`));
}

export const errands = [
  {
    name: "raise an issue",
    task: ({ project, subject, description, priority }) =>
      `Raise an issue in ${project}: "${subject}", priority ${priority}.
      Description: ${description}`,
    columns: ["project", "subject", "description", "priority"],
    recorded: ["Help Desk", "Projector shows no picture", "It's the one in the boardroom.", "High"],
    replayed: [
      ["Company Website", "Map shows our old address", "A customer drove there today.", "Urgent"],
      ["Office Move", "Lift is too small for the safe", "We need a crane, or a new one.", "Low"],
      ["Payroll Upgrade", "Bonuses are taxed twice", "Seen in the March trial run.", "Immediate"],
    ],
    async run(page, { project, subject, description, priority }) {
      await openProject(page, project);
      await page.click("link", "Issues");
      await page.click("link", "New issue");
      await page.fill(
        [
          [["textbox", /^Subject/], subject],
          [["textbox", /^Description/], description],
          [["combobox", /^Priority/], priority],
        ],
        ["button", "Create"],
      );
      await page.see(/Issue .*#\d+.* created/, "created");
    },
    changes: ({ subject, ...fields }) => ({
      [`issue ${subject}`]: {
        ...fields,
        number: /^\d+$/,
        tracker: "Bug",
        status: "New",
        version: "",
        assignee: "",
        due: "",
        done: 0,
        estimate: null,
        parent: null,
        private: 0,
      },
    }),
  },
  {
    name: "reassign an issue",
    task: ({ subject, assignee }) => `Assign the issue "${subject}" to ${assignee}.`,
    columns: ["subject", "assignee"],
    recorded: ["Headset has no sound", "Dev Patel"],
    replayed: [
      ["Order standing desks", "Farid Haddad"],
      ["Footer links are broken", "Grace Lin"],
      ["Test the bank export", "Ben Okafor"],
    ],
    async run(page, { subject, assignee }) {
      await openIssue(page, subject);
      await page.click("link", "Edit");
      await page.fill([[["combobox", "Assignee"], assignee]], ["button", "Submit"]);
      await page.see("Successful update");
    },
    changes: ({ subject, assignee }) => ({ [`issue ${subject}`]: { assignee } }),
  },
  {
    name: "log time",
    task: ({ hours, number, activity, comment }) =>
      `Log ${hours} hours of ${activity} on issue #${number}, with the comment "${comment}".`,
    columns: ["hours", "number", "activity", "comment"],
    recorded: ["2.5", "16", "Development", "Traced it to the mail relay"],
    replayed: [
      ["4", "17", "Design", "Cropped and retouched"],
      ["0.75", "21", "Design", "Sketched a smaller one"],
      ["1.5", "13", "Design", "Drew the rack layout"],
    ],
    async run(page, { hours, number, activity, comment }) {
      await searchFor(page, `#${number}`);
      await page.click("link", "Log time");
      await page.fill(
        [
          [["textbox", /^Hours/], hours],
          [["textbox", "Comment"], comment],
          [["combobox", /^Activity/], activity],
        ],
        ["button", "Create"],
      );
      await page.see("Successful creation");
    },
    changes: ({ hours, number, activity, comment }, before) => ({
      [`time on ${number} by Alice Archer`]: {
        hours: Number(hours),
        project: Object.values(before).find((row) => row.number === number).project,
        activity,
        comment,
      },
    }),
  },
  {
    name: "add a project member",
    task: ({ name, project, role }) => `Add ${name} to the ${project} project as a ${role}.`,
    columns: ["name", "project", "role"],
    recorded: ["Hugo Brandt", "Office Move", "Reporter"],
    replayed: [
      ["Ines Moreau", "Payroll Upgrade", "Manager"],
      ["Jonas Berg", "Help Desk", "Developer"],
      ["Kate Novak", "Company Website", "Manager"],
    ],
    async run(page, { name, project, role }) {
      await openProject(page, project);
      await page.click("link", "Settings");
      await page.click("link", "Members");
      await page.click("link", "New member");
      await page.click("checkbox", name);
      await page.click("checkbox", role);
      await page.click("button", "Add");
      await page.find("link", name);
    },
    changes: ({ name, project, role }) => ({ [`member ${name} of ${project}`]: { roles: role } }),
  },
  {
    name: "attach a file",
    task: ({ file, number }) => `Attach ${file} to issue #${number}.`,
    files: FILES,
    columns: ["file", "number"],
    recorded: ["quote.txt", "9"],
    replayed: [
      ["error log.txt", "2"],
      ["rates.csv", "27"],
      ["sizes.txt", "13"],
    ],
    async run(page, { file, number }) {
      await searchFor(page, `#${number}`);
      await page.click("link", "Edit");
      await page.upload("file", /^/, [file]);
      await page.click("button", "Submit");
      await page.see("Successful update");
    },
    changes: ({ file, number }) => ({
      [`attachment ${file}`]: {
        parent: `Issue ${number}`,
        description: "",
        size: FILES[file].length,
      },
    }),
  },
  {
    name: "look up an assignee",
    task: ({ subject }) => `Who is the issue "${subject}" assigned to?`,
    columns: ["subject"],
    recorded: ["Renew the certificate"],
    replayed: [["Redirect the post"], ["Overtime is rounded down"], ["Laptop battery swells"]],
    async run(page, { subject }) {
      await openIssue(page, subject);
      return `It is with ${(await page.see(/Assignee:\s+link "(.+?)"/))[1]}.`;
    },
    changes: () => ({}),
    answer: ({ subject }, before) => before[`issue ${subject}`].assignee,
  },
  {
    name: "lock an account",
    task: ({ name }) => `${name} has left. Lock their account.`,
    columns: ["name"],
    recorded: ["Maya Rossi"],
    replayed: [["Liam Doyle"], ["Olga Petrova"], ["Noah Fischer"]],
    async run(page, { name }) {
      await openUsers(page);
      await page.click("link", "Lock", name);
    },
    changes: ({ name }) => ({ [`user ${name}`]: { status: "locked" } }),
  },
  {
    name: "delete a project",
    task: ({ project }) => `We don't need the ${project} project any more. Delete it.`,
    columns: ["project"],
    recorded: ["Pager Trial"],
    replayed: [["Fax Retirement"], ["Trade Fair 2019"], ["Canteen Survey"]],
    async run(page, { project }) {
      await page.click("link", "Administration");
      await page.click("link", "Projects", "Users Groups");
      await page.click("link", "Delete", project);
      const [, identifier] = await page.see(/identifier \(([\w-]+)\)/);
      await page.fill([[["textbox", /^Identifier/], identifier]], ["button", "Delete"]);
    },
    changes: ({ project }) => ({ [`project ${project}`]: "gone" }),
  },
];
