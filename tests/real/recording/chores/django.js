import { PASSWORD, USER } from "../../apps/account.js";
import { button, link, the, words } from "../eyes.js";
import { errand, valuesOf } from "../reuse.js";

const chores = [
  {
    ...errand("django", "add a book", ["Low Water", "Eve Wu", "1987-03-09", "Poetry", "Crime"]),
    async perform(person, { title, author, date, genre, otherGenre }) {
      await person.click(link("Add", the("tr", /^Books/)));
      await person.fill(the("#id_title"), title, { slips: true });
      await person.click(the(".field-author .select2-selection"));
      await person.write(author);
      await person.click(the(".select2-results__option", author));
      await person.fill(the("#id_published"), date);
      for (const name of [genre, otherGenre]) {
        await person.click(the("#id_genres_from option", name));
        await person.click(the("#id_genres_add"));
      }
      await person.click(button(/^(Save|SAVE)$/));
      await person.see(words(/was added successfully/));
    },
  },
  {
    name: "delete a book by a bulk action",
    ...valuesOf(
      ["title"],
      ...[["Volume 53"], ["Volume 4"], ["Volume 19"], ["Volume 1"], ["Volume 60"]],
    ),
    changes: ({ title }) => ({ [`book ${title}`]: "gone" }),
    async perform(person, { title }) {
      await person.click(link("Books"));
      await person.fill(the("#searchbar"), title);
      await person.key("Return");
      await person.click(the("input.action-select", "", the("tr", new RegExp(`${title}\\b`))));
      await person.choose(the("select[name=action]"), "Delete selected books");
      await person.click(button("Go"));
      await person.click(button(/^Yes, I.m sure/));
      await person.see(words(/Successfully deleted 1 book/));
    },
  },
];

export const django = {
  chores,
  profile: "library",
  async signIn(person) {
    await person.signIn("username", USER, PASSWORD);
    await person.see(link("Books"));
  },
};
