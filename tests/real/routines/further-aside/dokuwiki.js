const projectOf = (title) => `page projects:${title.toLowerCase().replaceAll(" ", "_")}`;

const LAST_EDITORS = {
  "Purchase orders": "jonas",
  "Guest wifi": "dmitri",
  "House style": "keiko",
  "Fire safety": "bruno",
};

export const errands = [
  {
    name: "update a project's status",
    task: ({ project, status }) =>
      `On the ${project} page, replace what's under Status with "${status}"`,
    columns: ["project", "status"],
    recorded: ["Warehouse move", "The lease is signed."],
    replayed: [
      ["New website", "Testing starts on Monday."],
      ["Customer survey", "We have 85 replies, and need more."],
      ["Payroll upgrade", "On hold until the audit is over."],
    ],
    async run(page, { project, status }) {
      await page.click("link", project);
      await page.click("button", "Edit", /^Status/);
      await page.type("textbox", "", `===== Status =====\n\n${status}\n\n`);
      await page.click("button", "Save");
      await page.see(status);
    },
    changes: ({ project, status }, before) => ({
      [projectOf(project)]: {
        text: before[projectOf(project)].text.replace(/(?<= Status =====\n\n).*/, status),
      },
    }),
  },
  {
    name: "delete an access rule",
    task: ({ group, space }) =>
      `The ${group} group no longer needs its access rule for the ${space} namespace. Delete it.`,
    columns: ["group", "space"],
    recorded: ["sales", "finance"],
    replayed: [
      ["support", "personnel"],
      ["facilities", "support"],
      ["finance", "marketing"],
    ],
    async run(page, { group, space }) {
      await page.click("link", "Admin");
      await page.click("link", "Access Control List Management");
      await page.click("checkbox", "Delete", `${space}:* @${group}`);
      await page.click("button", "Update");
      await page.see("Current ACL Rules");
    },
    changes: ({ group, space }) => ({ [`rule ${space}:* @${group}`]: "gone" }),
  },
  {
    name: "find a page's last editor",
    task: ({ title }) => `Who last changed the ${title} page?`,
    columns: ["title"],
    recorded: ["Purchase orders"],
    replayed: [["Guest wifi"], ["House style"], ["Fire safety"]],
    async run(page, { title }) {
      await page.click("link", title);
      return `It was ${(await page.see(/Last modified: .* by (\w+)/))[1]}.`;
    },
    changes: () => ({}),
    answer: ({ title }) => LAST_EDITORS[title],
  },
  {
    name: "add a user to a group",
    task: ({ login, group }) => `Add the user ${login} to the ${group} group as well.`,
    columns: ["login", "group"],
    recorded: ["hugo", "marketing"],
    replayed: [
      ["greta", "finance"],
      ["liam", "support"],
      ["chiara", "personnel"],
    ],
    async run(page, { login, group }) {
      await page.click("link", "Admin");
      await page.click("link", "User Manager");
      await page.click("link", login);
      const field = ["textbox", "Groups:", "Edit user"];
      const [, groups] = /value="(.*?)"/.exec((await page.find(...field)).line);
      await page.fill([[field, `${groups},${group}`]], ["button", "Save Changes"]);
      await page.see("User updated successfully");
    },
    changes: ({ login, group }, before) => ({
      [`user ${login}`]: {
        groups: [...before[`user ${login}`].groups.split(","), group].sort().join(),
      },
    }),
  },
];
