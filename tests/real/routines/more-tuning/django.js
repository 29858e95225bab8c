import { openBook } from "../../errands/django.js";

export const errands = [
  {
    name: "correct a book's title and author",
    task: ({ title, newTitle, author }) =>
      `${title} was entered wrongly. Its title is "${newTitle}", and its author is ${author}.`,
    columns: ["title", "newTitle", "author"],
    recorded: ["Volume 16", "The Long Field", "Finn Berg"],
    replayed: [
      ["Volume 20", "Bread, Salt and Wine", "Gita Diaz"],
      ["Volume 31", "A Winter's Walk", "Ada Wu"],
      ["Volume 56", "Les Misérables", "Eve Stone"],
    ],
    async run(page, { title, newTitle, author }) {
      await openBook(page, title);
      await page.type("textbox", "Title:", newTitle);
      // Once it has a value, the list goes by that and not by its label.
      await page.type("combobox", "Author", author);
      await page.click("button", "Save");
      await page.see("was changed successfully");
    },
    changes: ({ title, newTitle, author }, before) => ({
      [`book ${title}`]: "gone",
      [`book ${newTitle}`]: { ...before[`book ${title}`], author },
    }),
  },
  {
    name: "give a book a second genre",
    task: ({ title, genre }) => `List ${title} under ${genre} as well.`,
    columns: ["title", "genre"],
    recorded: ["Volume 15", "History"],
    replayed: [
      ["Volume 28", "Travel"],
      ["Volume 41", "Science fiction"],
      ["Volume 54", "Fantasy"],
    ],
    async run(page, { title, genre }) {
      await openBook(page, title);
      await page.fill(
        [[["listbox", /^Available genres/], genre]],
        ["button", "Choose selected genres"],
      );
      await page.click("button", "Save");
      await page.see("was changed successfully");
    },
    changes: ({ title, genre }, before) => ({
      [`book ${title}`]: { genres: [before[`book ${title}`].genres, genre].sort().join() },
    }),
  },
  {
    name: "look up a book's author",
    task: ({ title }) => `Who wrote ${title}?`,
    columns: ["title"],
    recorded: ["Volume 26"],
    replayed: [["Volume 8"], ["Volume 39"], ["Volume 51"]],
    async run(page, { title }) {
      await page.click("link", "Books");
      await page.type("textbox", "Search", `"${title}"`, { pressEnter: true });
      const row = new RegExp(`${title}\\b.*?\\| ([A-Z][a-z]+ [A-Z][a-z]+) \\|`);
      return `It is by ${(await page.see(row, title))[1]}.`;
    },
    changes: () => ({}),
    answer: ({ title }, before) => before[`book ${title}`].author,
  },
  {
    name: "take a book out of the catalogue",
    task: ({ title }) => `We have sold ${title}. Delete it from the catalogue.`,
    columns: ["title"],
    recorded: ["Volume 13"],
    replayed: [["Volume 6"], ["Volume 27"], ["Volume 50"]],
    async run(page, { title }) {
      await openBook(page, title);
      await page.click(/^(link|button)$/, "Delete");
      await page.click("button", /^Yes, I.m sure/);
      await page.see("was deleted successfully");
    },
    changes: ({ title }) => ({ [`book ${title}`]: "gone" }),
  },
];
