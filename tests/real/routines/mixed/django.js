import { openBook } from "../../errands/django.js";

const GROUPS = [
  "Book fair crew",
  "Cataloguers",
  "Front desk",
  "Mobile library",
  "Stocktakers",
  "Summer helpers",
];

export const seed = (app) =>
  app.runPython(`
from django.contrib.auth.models import Group, Permission
for name in ${JSON.stringify(GROUPS)}:
    Group.objects.create(name=name).permissions.add(Permission.objects.get(codename="view_book"))
`);

export const errands = [
  {
    name: "add a genre",
    task: ({ name }) => `We need a new genre, "${name}". Please add it.`,
    columns: ["name"],
    recorded: ["Biography"],
    replayed: [["Graphic novels"], ["Children's books"], ["Art & design"]],
    async run(page, { name }) {
      await page.click("link", "Add", /^Genres/);
      await page.fill([[["textbox", "Name:"], name]], ["button", "Save"]);
      await page.see("was added successfully");
    },
    changes: ({ name }) => ({ [`genre ${name}`]: {} }),
  },
  {
    name: "look up a publication date",
    task: ({ title }) => `When was ${title} published?`,
    columns: ["title"],
    recorded: ["Volume 27"],
    replayed: [["Volume 52"], ["Volume 4"], ["Volume 18"]],
    async run(page, { title }) {
      await openBook(page, title);
      const { line } = await page.find("textbox", "Published:");
      return `It was published on ${/value="([\d-]+)"/.exec(line)[1]}.`;
    },
    changes: () => ({}),
    // The list and the form write a date differently, and only the year tells the books apart.
    answer: ({ title }, before) => before[`book ${title}`].published.slice(0, 4),
  },
  {
    name: "delete a group",
    task: ({ group }) => `Nobody uses the group ${group} any more. Delete it.`,
    columns: ["group"],
    recorded: ["Summer helpers"],
    replayed: [["Book fair crew"], ["Stocktakers"], ["Mobile library"]],
    async run(page, { group }) {
      await page.click("link", "Groups");
      await page.click("link", group);
      await page.click(/^(link|button)$/, "Delete");
      await page.click("button", /^Yes, I.m sure/);
      await page.see("was deleted successfully");
    },
    changes: ({ group }) => ({ [`group ${group}`]: "gone" }),
  },
];
