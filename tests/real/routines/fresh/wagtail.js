import { keyed } from "../../judge.js";

// A collection's path is its parent's with four more characters.
const COLLECTIONS = `
  SELECT child.name, parent.name AS parent FROM wagtailcore_collection AS child
  JOIN wagtailcore_collection AS parent
    ON parent.path = substr(child.path, 1, length(child.path) - 4) ORDER BY child.id`;
const LOCKS = "SELECT title AS name FROM wagtailcore_page WHERE locked";

export const moreState = async ({ query }) => ({
  ...keyed("collection", await query(COLLECTIONS)),
  ...keyed("lock on", await query(LOCKS)),
});

export const errands = [
  {
    name: "add a collection under another",
    task: ({ name, parent }) => `Add the collection "${name}" under ${parent}.`,
    columns: ["name", "parent"],
    recorded: ["Cuttings", "Press"],
    replayed: [
      ["Minutes 2031", "Board papers"],
      ["Teachers' packs", "Schools"],
      ["Maps & trails", "Leaflets"],
    ],
    async run(page, { name, parent }) {
      await page.click("button", "Settings");
      await page.click("link", "Collections");
      await page.click("link", "Add a collection");
      await page.fill(
        [
          [["textbox", /^Name/], name],
          [["combobox", /^Parent/], parent],
        ],
        ["button", "Create"],
      );
      await page.see("created");
    },
    changes: ({ name, parent }) => ({ [`collection ${name}`]: { parent } }),
  },
  {
    name: "lock a page against edits",
    task: ({ title }) => `The page "${title}" has been signed off. Lock it.`,
    columns: ["title"],
    recorded: ["Ticket prices"],
    replayed: [["Opening hours"], ["The great flood"], ["Anchor donated"]],
    async run(page, { title }) {
      await page.type("textbox", "Search term", title, { pressEnter: true });
      await page.click("link", title);
      await page.click("button", "Toggle status");
      await page.click(/^(checkbox|switch|button)$/, /^Lock/);
      await page.see(/locked by you/i);
    },
    changes: ({ title }) => ({ [`lock on ${title}`]: {} }),
  },
  {
    name: "remove a leaver from the people",
    task: ({ name }) => `${name} has left the museum. Delete that entry from the People snippets.`,
    columns: ["name"],
    // None of these is an article's author, which Wagtail would refuse to delete.
    recorded: ["Anna Costa"],
    replayed: [["Colm Adler"], ["Anna Moreau"], ["Anna Brandt"]],
    async run(page, { name }) {
      await page.click("link", "Snippets");
      await page.click("link", "People");
      await page.click("button", `More options for '${name}'`);
      await page.click("link", /^Delete/);
      await page.click("button", /^Yes, delete/);
      await page.see("deleted");
    },
    changes: ({ name }) => ({ [`person ${name}`]: "gone" }),
  },
];
