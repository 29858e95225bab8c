import { button, link, the, words } from "../eyes.js";
import { errand } from "../reuse.js";

const FOURTH = ["Karin Holm", "kh@north.example.test"];

export const roundcube = [
  {
    ...errand("roundcube", "flag an invoice for later", ["INV-1033"], "more-tuning"),
    async perform(person, { invoice }) {
      await person.fill(the("#mailsearchform"), invoice);
      await person.key("Return");
      await person.click(link(`Invoice ${invoice}`));
      await person.see(words(/Amount due/));
      for (const mark of ["As flagged", "As unread"]) {
        await person.click(link("Mark"));
        await person.click(link(mark));
      }
      await person.see(the("tr.flagged.unread"));
    },
  },
  {
    ...errand("roundcube", "change a contact's address", FOURTH, "held-out"),
    async perform(person, { name, email }) {
      await person.click(link("Contacts"));
      await person.click(the("td.name", name));
      await person.click(button(/^Edit/));
      await person.click(the("input[name^=_email]"));
      await person.key("ctrl+a");
      await person.write(email);
      await person.click(button("Save"));
      await person.see(words(/Successfully saved/));
    },
  },
];
