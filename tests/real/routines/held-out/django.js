import { openBook } from "../../errands/django.js";

export const seed = (app) =>
  app.runPython(`
from django.contrib.auth.models import Group, User
for name in ["Acquisitions", "Events team", "Loans desk", "Volunteers"]:
    Group.objects.create(name=name)
for name in ["Amir Rahman", "Bea Novak", "Carl Jensen", "Dora Silva", "Emil Novak", "Fay Turner",
             "Gus Adeyemi", "Hana Sato", "Ivo Petrov", "June Clarke"]:
    first, last = name.split()
    User.objects.create_user((first[0] + last).lower(), f"{first.lower()}@example.test",
                             first_name=first, last_name=last, is_staff=True)
`);

const booksIn = (state, keep) =>
  Object.keys(state).filter((key) => key.startsWith("book ") && keep(state[key]));

async function openUser(page, username) {
  await page.click("link", "Users");
  await page.click("link", username);
}

export const errands = [
  {
    name: "move a book to another genre",
    task: ({ title, from, to }) => `${title} is listed under ${from}. List it under ${to} instead.`,
    columns: ["title", "from", "to"],
    recorded: ["Volume 18", "Fantasy", "Poetry"],
    replayed: [
      ["Volume 7", "Travel", "History"],
      ["Volume 32", "Cooking", "Science"],
      ["Volume 43", "History", "Crime"],
    ],
    async run(page, { title, from, to }) {
      await openBook(page, title);
      await page.fill([[["listbox", /^Chosen genres/], from]], ["button", /^Remove selected/]);
      await page.fill([[["listbox", /^Available genres/], to]], ["button", /^Choose selected/]);
      await page.click("button", "Save");
      await page.see("was changed successfully");
    },
    changes: ({ title, to }) => ({ [`book ${title}`]: { genres: to } }),
  },
  {
    name: "find the oldest book of a status",
    task: ({ status }) => `Which is the oldest of the books that are marked ${status}?`,
    columns: ["status"],
    recorded: ["Damaged"],
    replayed: [["Lost"], ["Withdrawn"], ["Duplicate"]],
    async run(page, { status }) {
      await page.click("link", "Books");
      await page.click("link", status);
      await page.click("link", "Published");
      await page.see(/Published \(sorted ascending\)/, "Published");
      return `The oldest is ${(await page.find("link", /^Volume \d+$/)).name}.`;
    },
    changes: () => ({}),
    answer: ({ status }, before) =>
      booksIn(before, (book) => book.status === status.toLowerCase())
        .sort((a, b) => before[a].published.localeCompare(before[b].published))[0]
        .replace("book ", ""),
  },
  {
    name: "remove an author with their books",
    task: ({ author }) => `We no longer stock ${author}. Delete the author, books and all.`,
    columns: ["author"],
    recorded: ["Cleo Diaz"],
    replayed: [["Ada Wu"], ["Eve Stoner"], ["Gita Berg"]],
    async run(page, { author }) {
      await page.click("link", "Authors");
      await page.type("textbox", "Search", author, { pressEnter: true });
      await page.click("link", author);
      await page.click(/^(link|button)$/, "Delete");
      await page.click("button", /^Yes, I.m sure/);
      await page.see("was deleted successfully");
    },
    changes: ({ author }, before) =>
      Object.fromEntries(
        [`author ${author}`, ...booksIn(before, (book) => book.author === author)].map((key) => [
          key,
          "gone",
        ]),
      ),
  },
  {
    name: "put a user in a group",
    task: ({ username, group }) => `Put the user ${username} in the group ${group}.`,
    columns: ["username", "group"],
    recorded: ["dsilva", "Loans desk"],
    replayed: [
      ["arahman", "Volunteers"],
      ["enovak", "Acquisitions"],
      ["jclarke", "Events team"],
    ],
    async run(page, { username, group }) {
      await openUser(page, username);
      await page.fill(
        [[["listbox", /^Available groups/], group]],
        ["button", "Choose selected groups"],
      );
      await page.click("button", "Save");
      await page.see("was changed successfully");
    },
    changes: ({ username, group }) => ({ [`member ${username} of ${group}`]: {} }),
  },
  {
    name: "shut a leaver's account",
    task: ({ username }) =>
      `The user ${username} has left us. Make the account inactive, and take away its staff status.`,
    columns: ["username"],
    recorded: ["fturner"],
    replayed: [["bnovak"], ["hsato"], ["cjensen"]],
    async run(page, { username }) {
      await openUser(page, username);
      await page.fill(
        [
          [["checkbox", "Active"], "false"],
          [["checkbox", "Staff status"], "false"],
        ],
        ["button", "Save"],
      );
      await page.see("was changed successfully");
    },
    changes: ({ username }) => ({ [`user ${username}`]: { is_active: 0, is_staff: 0 } }),
  },
];
