import { button, link, the, words } from "../eyes.js";
import { errand } from "../reuse.js";

export const trac = [
  {
    ...errand("trac", "escalate a ticket", ["16", "minor", "Spring audit"], "held-out"),
    async perform(person, { number, priority, milestone }) {
      await person.fill(the("#proj-search"), `#${number}`);
      await person.key("Return");
      await person.click(link("Modify Ticket"));
      await person.choose(the("#field-priority"), priority);
      await person.choose(the("#field-milestone"), milestone);
      await person.click(button("Submit changes"));
      await person.see(the("#changelog .change"));
    },
  },
  {
    ...errand("trac", "add a component", ["Lifts", "omar"], "held-out"),
    async perform(person, { name, owner }) {
      await person.click(link("ADMIN"));
      await person.click(link("Components"));
      await person.fill(the("#addcomponent input[name=name]"), name, { slips: true });
      await person.key("Tab");
      await person.write(owner);
      await person.key("Return");
      await person.see(words(/has been added/));
    },
  },
];
