import { usePageTool } from "../../errands/dokuwiki.js";

const idOf = (title) => title.toLowerCase().replaceAll(" ", "_");
const keyOf = (title, state) => Object.keys(state).find((key) => key.endsWith(`:${idOf(title)}`));

const FILES = Object.fromEntries(
  ["rota-march.pdf", "audit-letter.pdf", "induction.pdf", "quote-template.pdf"].map((name) => [
    name,
    `%PDF-1.4\n% ${name}\n%%EOF\n`,
  ]),
);
/** What these pages said before their last edit. */
const EARLIER = {
  "Mileage rates": "We pay 45p a mile for cars.",
  "Home working": "Up to two days a week, by agreement.",
  "Laptop loans": "Sign the book, and bring it back within a week.",
  "Discount policy": "Above ten percent, ask your manager.",
};
const EDIT = "2";

export const errands = [
  {
    name: "start a page",
    task: ({ title, text }) => `Start a wiki page with the heading "${title}" that says: ${text}`,
    columns: ["title", "text"],
    recorded: ["Bike shed", "The key is at reception."],
    replayed: [
      ["Lost property", "We keep things for a month, then give them away."],
      ["First aid", "There's a kit on every floor."],
      ["Summer party", "It is on 12 July, at the boat club."],
    ],
    async run(page, { title, text }) {
      await page.type("textbox", "Search", title, { pressEnter: true });
      await page.click("link", `:${idOf(title)}`);
      await page.type("textbox", "", `====== ${title} ======\n\n${text}`);
      await page.click("button", "Save");
      await page.see("Last modified");
    },
    changes: ({ title, text }) => ({
      [`page ${idOf(title)}`]: { text: `====== ${title} ======\n\n${text}` },
    }),
  },
  {
    name: "add a point to a page",
    task: ({ title, point }) => `Add "${point}" to the end of the list on the ${title} page.`,
    columns: ["title", "point"],
    recorded: ["Kitchen rules", "Run the dishwasher when it is full"],
    replayed: [
      ["Expense claims", "Tips are not refunded"],
      ["Meeting rooms", "Cancel if you don't need the room"],
      ["Annual leave", "Ask two weeks ahead"],
    ],
    async run(page, { title, point }) {
      await page.click("link", title);
      await usePageTool(page, "Edit this page");
      await page.type("textbox", "", `  * ${point}`, { append: true });
      await page.click("button", "Save");
      await page.see(point);
    },
    changes: ({ title, point }, before) => ({
      [keyOf(title, before)]: { text: `${before[keyOf(title, before)].text}\n  * ${point}` },
    }),
  },
  {
    name: "look up an extension",
    task: ({ person }) => `What's the extension for ${person}?`,
    columns: ["person"],
    recorded: ["Farid Haddad"],
    replayed: [["Keiko Tanaka"], ["Bruno Keller"], ["Priya Nair"]],
    async run(page, { person }) {
      await page.click("link", "Phone list");
      const [, extension] = await page.see(new RegExp(`${person} \\| \\w+ \\| (\\d+)`));
      return `${person} is on extension ${extension}.`;
    },
    changes: () => ({}),
    answer: ({ person }, before) =>
      new RegExp(`${person} \\| \\w+ \\| (\\d+)`).exec(before["page office:phone_list"].text)[1],
  },
  {
    name: "upload a file",
    task: ({ file, folder }) => `Upload ${file} to the wiki's ${folder} folder.`,
    files: FILES,
    columns: ["file", "folder"],
    recorded: ["rota-march.pdf", "support"],
    replayed: [
      ["audit-letter.pdf", "finance"],
      ["induction.pdf", "personnel"],
      ["quote-template.pdf", "sales"],
    ],
    async run(page, { file, folder }) {
      await page.click("link", "Media Manager");
      await page.click("link", folder);
      await page.see(`Files in ${folder}`);
      await page.click("link", "Upload");
      await page.upload("file", /^Select files/, [file]);
      await page.click("button", "Upload");
      await page.find("link", file);
    },
    changes: ({ file, folder }) => ({ [`file ${folder}:${file}`]: { text: FILES[file] } }),
  },
  {
    name: "delete a page",
    task: ({ title }) => `The ${title} page is obsolete. Please delete it.`,
    columns: ["title"],
    recorded: ["Fax machine"],
    replayed: [["Petty cash"], ["Smoking room"], ["Paper timesheets"]],
    async run(page, { title }) {
      await page.click("link", title);
      await usePageTool(page, "Edit this page");
      await page.fill([[["textbox", ""], ""]], ["button", "Save"]);
      await page.see("This page does not exist anymore");
    },
    changes: ({ title }, before) => ({ [keyOf(title, before)]: "gone" }),
  },
  {
    name: "undo the last edit",
    task: ({ title }) => `Someone messed up the ${title} page. Put the previous version back.`,
    columns: ["title"],
    recorded: ["Mileage rates"],
    replayed: [["Laptop loans"], ["Home working"], ["Discount policy"]],
    async run(page, { title }) {
      await page.click("link", title);
      await usePageTool(page, "Old revisions");
      await page.click("link", title, "created");
      await usePageTool(page, "Edit this page");
      await page.click("button", "Save");
      await page.see(/Last modified: .* by alice/);
    },
    changes: ({ title }, before) => ({
      [keyOf(title, before)]: { text: `====== ${title} ======\n\n${EARLIER[title]}` },
    }),
  },
  {
    name: "add a user",
    task: ({ name, login, email, team }) =>
      `Set up a wiki account for ${name}: login ${login}, ${email}, in the groups user and ${team}.
      Have the wiki mail them a password.`,
    columns: ["name", "login", "email", "team"],
    recorded: ["Nadia Petrova", "npetrova", "nadia.p@example.test", "finance"],
    replayed: [
      ["Tom O'Brien", "tobrien", "tom.ob@example.test", "sales"],
      ["Zoë Laurent", "zlaurent", "zoe.l@example.test", "marketing"],
      ["Sam Okafor", "sokafor", "sam.o@example.test", "support"],
    ],
    async run(page, { name, login, email, team }) {
      await page.click("link", "Admin");
      await page.click("link", "User Manager");
      await page.fill(
        [
          [["textbox", "User:"], login],
          [["textbox", "Real Name:"], name],
          [["textbox", "Email:"], email],
          [["textbox", "Groups:"], `user,${team}`],
          [["checkbox", "Notify user:"], true],
        ],
        ["button", "Add"],
      );
      await page.see("User added successfully");
    },
    changes: ({ name, login, email, team }) => ({
      [`user ${login}`]: { fullName: name, email, groups: `${team},user` },
    }),
  },
  {
    name: "let a group edit a namespace",
    task: ({ group, space }) => `Give the ${group} group edit rights on the ${space} namespace.`,
    columns: ["group", "space"],
    recorded: ["facilities", "office"],
    replayed: [
      ["marketing", "sales"],
      ["support", "projects"],
      ["finance", "personnel"],
    ],
    async run(page, { group, space }) {
      await page.click("link", "Admin");
      await page.click("link", "Access Control List Management");
      await page.click("link", space);
      await page.type("textbox", "", group);
      await page.click("button", "Select");
      await page.see("Add new Entry");
      await page.click("radio", "Edit");
      await page.click("button", "Save");
      await page.find("radio", "Edit", `@${group}`);
    },
    changes: ({ group, space }) => ({ [`rule ${space}:* @${group}`]: { level: EDIT } }),
  },
];
