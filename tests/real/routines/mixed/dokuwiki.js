import { usePageTool } from "../../errands/dokuwiki.js";

const PHONE_LIST = "page office:phone_list";

export const errands = [
  {
    name: "put a newcomer on the phone list",
    task: ({ name, team, extension }) =>
      `Add ${name} to the bottom of the phone list: team ${team}, extension ${extension}.`,
    columns: ["name", "team", "extension"],
    recorded: ["Rosa Whitfield", "finance", "4231"],
    replayed: [
      ["Sean O'Neill", "sales", "4417"],
      ["Amélie Roux", "marketing", "4652"],
      ["Victor Adeyemi", "support", "4344"],
    ],
    async run(page, { name, team, extension }) {
      await page.click("link", "Phone list");
      await usePageTool(page, "Edit this page");
      await page.type("textbox", "", `| ${name} | ${team} | ${extension} |`, { append: true });
      await page.click("button", "Save");
      await page.see(name);
    },
    changes: ({ name, team, extension }, before) => ({
      [PHONE_LIST]: { text: `${before[PHONE_LIST].text}\n| ${name} | ${team} | ${extension} |` },
    }),
  },
  {
    name: "change a user's email",
    task: ({ name, email }) => `Change the email on ${name}'s wiki account to ${email}.`,
    columns: ["name", "email"],
    recorded: ["Elena Marsh", "key.accounts@example.test"],
    replayed: [
      ["Jonas Weber", "j.weber@example.test"],
      ["Priya Nair", "payables@example.test"],
      ["Bruno Keller", "bk@example.test"],
    ],
    async run(page, { name, email }) {
      await page.click("link", "Admin");
      await page.click("link", "User Manager");
      const [, login] = await page.see(new RegExp(`(\\w+) \\| ${name} \\|`), name);
      await page.click("link", login);
      await page.see("Edit user");
      const fields = page.all("textbox", "Email:");
      const { role, row } = fields.find(({ line }) => line.includes("@example.test"));
      await page.fill([[[role, "Email:", row], email]], ["button", "Save Changes"]);
      await page.see("User updated successfully");
    },
    changes: ({ name, email }, before) => ({
      [Object.keys(before).find((key) => before[key].fullName === name)]: { email },
    }),
  },
  {
    name: "delete an old file",
    task: ({ file, folder }) => `${file} in the wiki's ${folder} folder is out of date. Delete it.`,
    columns: ["file", "folder"],
    recorded: ["budget-2022.pdf", "finance"],
    replayed: [
      ["holidays-2021.pdf", "personnel"],
      ["canteen-menu-2023.pdf", "office"],
      ["prices-2020.pdf", "sales"],
    ],
    async run(page, { file, folder }) {
      await page.click("link", "Media Manager");
      await page.click("link", folder);
      await page.click("link", file);
      await page.click("button", "Delete");
      await page.acceptDialog();
      await page.see("has been deleted");
    },
    changes: ({ file, folder }) => ({ [`file ${folder}:${file}`]: "gone" }),
  },
];
