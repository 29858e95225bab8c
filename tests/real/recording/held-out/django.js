import { link, the, words } from "../eyes.js";
import { errand } from "../reuse.js";

export const django = [
  {
    ...errand("django", "shut a leaver's account", ["ipetrov"], "held-out"),
    name: "shut an account by keyboard",
    async perform(person, { username }) {
      await person.click(link("Users"));
      await person.fill(the("#searchbar"), username);
      await person.key("Return");
      await person.see(words(/^1 result/));
      await person.tabTo(link(username));
      await person.key("Return");
      await person.tabTo(the("#id_is_active"));
      await person.key("space", "Tab", "space", "Return");
      await person.see(words(/was changed successfully/));
    },
  },
];
