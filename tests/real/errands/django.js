import assert from "node:assert/strict";
import { startDjango } from "../apps/django.js";
import { keyed } from "../judge.js";

const BOOKS = `
  SELECT title AS name, published, status, author.name AS author,
    (SELECT group_concat(name) FROM (
      SELECT name FROM library_genre JOIN library_book_genres ON genre_id = library_genre.id
      WHERE book_id = book.id ORDER BY name)) AS genres
  FROM library_book AS book JOIN library_author AS author ON author.id = author_id`;
const USERS = `
  SELECT username AS name, first_name, last_name, email, is_active, is_staff, is_superuser,
    password NOT LIKE '!%' AS has_password
  FROM auth_user`;
const GROUPS = `
  SELECT name, (SELECT group_concat(codename) FROM (
    SELECT codename FROM auth_permission
    JOIN auth_group_permissions ON permission_id = auth_permission.id
    WHERE group_id = auth_group.id ORDER BY codename)) AS permissions
  FROM auth_group`;
const MEMBERS = `
  SELECT username || ' of ' || auth_group.name AS name FROM auth_user_groups
  JOIN auth_user ON auth_user.id = user_id JOIN auth_group ON auth_group.id = group_id`;

const stateOf = async ({ query }) => ({
  ...keyed("book", await query(BOOKS)),
  ...keyed("author", await query("SELECT name FROM library_author")),
  ...keyed("genre", await query("SELECT name FROM library_genre")),
  ...keyed("user", await query(USERS)),
  ...keyed("group", await query(GROUPS)),
  ...keyed("member", await query(MEMBERS)),
});

export async function openBook(page, title) {
  await page.click("link", "Books");
  await page.type("textbox", "Search", `"${title}"`, { pressEnter: true });
  await page.click("link", title);
}

const errands = [
  {
    name: "add a book",
    task: "Add the book Tides, by Gita Stone, published on 2021-06-15, as Science and Travel.",
    async run(page) {
      await page.click("link", "Add", /^Books/);
      await page.fill([
        [["textbox", "Title:"], "Tides"],
        [["textbox", "Published:"], "2021-06-15"],
        [["listbox", /^Available genres/], "Science, Travel"],
      ]);
      await page.click("button", "Choose selected genres");
      // The list opens with its first 20 authors, and this one is not among them.
      await page.type("combobox", /^Author/, "Gita Stone");
      await page.click("button", "Save");
      await page.see("was added successfully");
    },
    changes: {
      "book Tides": {
        published: "2021-06-15",
        status: "available",
        author: "Gita Stone",
        genres: "Science,Travel",
      },
    },
  },
  {
    name: "delete the lost books",
    task: "Delete all the books whose status is Lost.",
    isQuick: true,
    async run(page) {
      await page.click("link", "Books");
      await page.click("link", "Lost");
      await page.fill(
        [
          [["checkbox", /^Select all objects/], "true"],
          [["combobox", "Action:"], "Delete selected books"],
        ],
        ["button", "Go"],
      );
      await page.click("button", /^Yes, I.m sure/);
      await page.see("Successfully deleted 5 books");
    },
    changes: Object.fromEntries([9, 21, 33, 45, 57].map((n) => [`book Volume ${n}`, "gone"])),
  },
  {
    name: "lend one of several similar books",
    task: "Mark Volume 3 as lent.",
    isQuick: true,
    async run(page) {
      await openBook(page, "Volume 3");
      await page.fill([[["combobox", "Status:"], "Lent"]], ["button", "Save"]);
      await page.see("was changed successfully");
    },
    changes: { "book Volume 3": { status: "lent" } },
  },
  {
    name: "say why a date is refused",
    task: "Set the date of Volume 14 to 1973-02-30. If that is refused, tell me why.",
    isQuick: true,
    async run(page) {
      await openBook(page, "Volume 14");
      await page.fill([[["textbox", "Published:"], "1973-02-30"]], ["button", "Save"]);
      await page.see("Please correct the error below");
      return (await page.see(/Enter a valid \w+/))[0];
    },
    check: async ({ found }) => assert.equal(found, "Enter a valid date"),
  },
  {
    name: "tell a column's sort order",
    task: "Sort the books by date. Which way does the list run, and which book is first?",
    async run(page) {
      await page.click("link", "Books");
      await page.click("link", "Published");
      const [, order] = await page.see(/Published \(sorted (\w+)\)/, "Published");
      return { order, first: (await page.find("link", /^Volume \d+$/)).name };
    },
    async check({ app, found }) {
      const [{ title }] = await app.query("SELECT title FROM library_book ORDER BY published");
      assert.deepEqual(found, { order: "ascending", first: title });
    },
  },
  {
    name: "add two authors in a row",
    task: "Add the authors Inês Araújo and Jo O'Neill.",
    async run(page) {
      await page.click("link", "Add", /^Authors/);
      await page.fill([[["textbox", "Name:"], "Inês Araújo"]], ["button", "Save and add another"]);
      await page.fill([[["textbox", "Name:"], "Jo O'Neill"]], ["button", "Save"]);
      await page.see("was added successfully");
    },
    changes: { "author Inês Araújo": {}, "author Jo O'Neill": {} },
  },
];

export const django = { title: "Django", start: startDjango, stateOf, errands };
