import { link, the, words } from "../eyes.js";
import { errand, valuesOf } from "../reuse.js";

const UNUSED = ["Competitions", "Jobs", "Old offers", "Press", "Workshops"];

export const wordpress = [
  {
    ...errand("wordpress", "mark a comment as spam", ["Comment number 2."], "more-tuning"),
    async perform(person, { text }) {
      await person.click(the("#menu-comments > a"));
      await person.fill(the("#comment-search-input"), text);
      await person.key("Return");
      await person.see(words(/^Search results for/));
      await person.hover(the("td.comment p", text));
      await person.click(link("Spam"));
      await person.see(words(/marked as spam/));
    },
  },
  {
    name: "delete a category, and confirm",
    ...valuesOf(["name"], ...UNUSED.map((name) => [name])),
    seed: (app) =>
      app.runPhp(`foreach (${JSON.stringify(UNUSED)} as $name) wp_insert_term($name, 'category');`),
    changes: ({ name }) => ({ [`category ${name}`]: "gone" }),
    async perform(person, { name }) {
      await person.hover(the("#menu-posts > a"));
      await person.click(link("Categories"));
      await person.hover(the("a.row-title", name));
      await person.click(the(`a[aria-label="Delete “${name}”"]`));
      await person.confirm();
      await person.see(the("a.row-title", "News"));
    },
  },
];
