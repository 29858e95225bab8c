import { ENTRY, openIssue, openIssues, openRepository } from "../../errands/gitea.js";

const FILES = {
  "prices.csv": "item,price\nmug,9.50\n",
  "returns.md": "Goods can be sent back within 30 days.\n",
  "opening hours.txt": "Monday to Friday, 9 to 5.\n",
  "suppliers.csv": "name,town\nAcme,Leeds\n",
};

export const errands = [
  {
    name: "add a label",
    task: ({ name, description, color }) =>
      `In alice/shop, add the label "${name}", described as "${description}", in the colour ${color}.`,
    columns: ["name", "description", "color"],
    recorded: ["blocked", "Waits for someone else", "#b60205"],
    replayed: [
      ["needs review", "Ready for a second look", "#fbca04"],
      ["won't fix", "Known, and left as it is", "#cccccc"],
      ["payments", "Cards & refunds", "#0052cc"],
    ],
    async run(page, { name, description, color }) {
      await openIssues(page);
      await page.click("link", "Labels");
      await page.click("button", "New Label");
      await page.fill(
        [
          [["textbox", /name/i], name],
          [["textbox", /^Description/], description],
          [["textbox", /^(Color|#)/], color],
        ],
        ["button", /^(Create Label|Save)/],
      );
      await page.see(description);
    },
    changes: ({ name, description, color }) => ({ [`label ${name}`]: { description, color } }),
  },
  {
    name: "hand out an issue with a due date",
    task: ({ title, assignee, due }) =>
      `In alice/shop, assign "${title}" to ${assignee}, and make it due on ${due}.`,
    columns: ["title", "assignee", "due"],
    recorded: ["Search is slow on Edge", "bob", "2031-02-14"],
    replayed: [
      ["Totals wrong on Firefox", "carol", "2031-06-30"],
      ["Export hangs on Safari", "dmitri", "2031-11-03"],
      ["Login loops on Android", "carol", "2032-01-09"],
    ],
    async run(page, { title, assignee, due }) {
      await openIssue(page, title);
      await page.click("combobox", "Assignees");
      await page.click(ENTRY, assignee);
      // Gitea saves the assignees when their menu closes.
      await page.click("combobox", "Assignees");
      await page.see("was assigned by");
      await page.fill([[["date", "yyyy-mm-dd"], due]], ["button", "plus", "No due date set"]);
      await page.see("added the due date");
    },
    changes: ({ title, assignee, due }) => ({
      [`issue ${title}`]: { assignees: assignee },
      [`deadline of ${title}`]: { due },
    }),
  },
  {
    name: "upload a document",
    task: ({ file, message }) =>
      `Upload ${file} to alice/shop, and commit it to main with the message "${message}".`,
    files: FILES,
    columns: ["file", "message"],
    recorded: ["prices.csv", "Add this year's price list"],
    replayed: [
      ["returns.md", "Publish the policy on refunds"],
      ["opening hours.txt", "Say when we are open"],
      ["suppliers.csv", "List who delivers, and from where"],
    ],
    async run(page, { file, message }) {
      await openRepository(page);
      await page.click(/^(button|combobox|menu|clickable)$/, /^Add File/);
      await page.click(ENTRY, "Upload File");
      await page.upload("button", /^Drop files/, [file]);
      await page.see("Remove file");
      await page.fill([[["textbox", /^Upload files to/], message]], ["button", "Commit Changes"]);
      await page.find("link", file);
    },
    changes: ({ file, message }, before) => ({
      [`file ${file}`]: { text: FILES[file] },
      history: { commits: [message, ...before.history.commits] },
    }),
  },
  {
    name: "start a private repository",
    task: ({ name, description }) =>
      `Make me a private repository called ${name}, described as "${description}", with a README.`,
    columns: ["name", "description"],
    recorded: ["handbook", "How we work"],
    replayed: [
      ["newsletter", "Drafts, one for each month"],
      ["fair-2031", "Stand & leaflets"],
      ["price_tools", "Scripts for the € list"],
    ],
    async run(page, { name, description }) {
      await page.click(/^(button|combobox|menu|clickable)$/, /^Create/);
      await page.click(ENTRY, "New Repository");
      await page.fill(
        [
          [["textbox", /^Repository Name/], name],
          [["checkbox", /private/i], "true"],
          [["textbox", "Description"], description],
          [["checkbox", /^Initialize Repository/], "true"],
        ],
        ["button", "Create Repository"],
      );
      await page.find("link", "README.md");
    },
    changes: ({ name, description }) => ({
      [`repository ${name}`]: { description, is_private: 1, is_empty: 0 },
    }),
  },
];
