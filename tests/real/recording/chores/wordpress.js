import { PASSWORD, USER } from "../../apps/account.js";
import { button, link, the, words } from "../eyes.js";
import { errand, valuesOf } from "../reuse.js";

const POSTS = the("#menu-posts > a");

/** As seed.php deals them out. */
const COMMENTS_ON = {
  "Bagel day": [8, 20],
  "Summer hours": [2, 14, 26],
  "New oven": [9, 21],
  "Spring menu": [0, 12, 24],
  "Winter closing": [7, 19],
};

const chores = [
  {
    ...errand("wordpress", "quick-edit a post", ["Rye bread", "Offers", "Events"]),
    async perform(person, { title, from, to }) {
      await person.click(POSTS);
      await person.hover(the("a.row-title", title));
      await person.click(the(`button[aria-label="Quick edit “${title}” inline"]`));
      for (const name of [from, to]) await person.click(the("input", "", the("label", name)));
      await person.choose(the("select[name=_status]"), "Draft");
      await person.click(button("Update"));
      await person.see(the("strong", new RegExp(`${title}\\W+Draft`)));
    },
  },
  {
    name: "trash a post",
    ...valuesOf(
      ["title"],
      ...[["Bagel day"], ["Summer hours"], ["New oven"], ["Spring menu"], ["Winter closing"]],
    ),
    // WordPress hides a trashed post's comments with it.
    changes: ({ title }) => ({
      [`post ${title}`]: { status: "trash" },
      ...Object.fromEntries(
        COMMENTS_ON[title].map((number) => [
          `comment Comment number ${number}.`,
          { approved: "post-trashed" },
        ]),
      ),
    }),
    async perform(person, { title }) {
      await person.click(POSTS);
      await person.hover(the("a.row-title", title));
      await person.click(the(`a[aria-label="Move “${title}” to the Trash"]`));
      await person.see(words(/1 post moved to the Trash/));
    },
  },
  {
    name: "write a post in the block editor",
    ...valuesOf(
      ["title", "first", "second"],
      ["Open day", "Come and see the ovens.", "Doors open at nine."],
      ["Spelt is back", "From Tuesday on.", "Order ahead."],
      ["Market days", "Find us by the fountain, early.", "Bring a bag."],
      ["We are hiring", "Early risers wanted.", "Ask for Tom."],
      ["Crêpes on Sunday", "Sweet or savoury.", "While they last!"],
    ),
    changes: ({ title, first, second }) => ({
      [`post ${title}`]: {
        ...{ type: "post", status: "publish", terms: "Uncategorized" },
        content: [first, second].map((text) => ["paragraph", text]),
      },
    }),
    // The editor saves a draft by itself.
    halfWay: ({ title }) => ({ [`post ${title}`]: { status: "draft" } }),
    async perform(person, { title, first, second }) {
      await person.hover(POSTS);
      await person.click(link("Add New", the("#menu-posts")));
      // The editor greets its user the first time, and so in no replay.
      await person.click(the("button[aria-label='Close dialog']"));
      await person.fill(the("[aria-label='Add title']"), title);
      await person.key("Return");
      await person.write(first, { slips: true });
      await person.key("Return");
      await person.write(second);
      await person.click(button("Publish"));
      await person.click(button("Publish", the(".editor-post-publish-panel")));
      await person.see(words(/is now live/));
    },
  },
];

export const wordpress = {
  chores,
  profile: "bakery",
  async signIn(person) {
    await person.signIn("log", USER, PASSWORD);
    await person.see(POSTS);
  },
};
