import { join } from "node:path";
import { PASSWORD, USER } from "../../apps/account.js";
import { button, link, the, words } from "../eyes.js";
import { errand } from "../reuse.js";

async function send(person) {
  await person.click(button("Send"));
  await person.see(link(/^Invoice/));
}

const chores = [
  {
    ...errand("roundcube", "write a mail", ["kim@example.test", "Q3 & Q4", "Both look fine."]),
    async perform(person, { to, subject, text }) {
      await person.click(link("Compose"));
      await person.fill(the("#compose_to .recipient-input input"), to);
      await person.fill(the("#compose-subject"), subject, { slips: true });
      await person.key("Tab");
      await person.write(text);
      await send(person);
    },
  },
  {
    ...errand("roundcube", "reply with an attachment", ["INV-1025", "Here it is.", "order.txt"]),
    async perform(person, { invoice, text, file }, { workspace }) {
      await person.fill(the("#mailsearchform"), invoice);
      await person.key("Return");
      await person.click(link(`Invoice ${invoice}`));
      await person.see(words(/Amount due/));
      await person.click(the("#toolbar-menu a.reply"));
      await person.click(the("#composebody"));
      await person.key("ctrl+End", "Return");
      await person.write(text);
      await person.click(button("Attach a file"));
      await person.chooseFile(join(workspace, file));
      await person.see(the("#attachment-list a", new RegExp(file)));
      await send(person);
    },
  },
  {
    ...errand("roundcube", "add a contact", ["Li", "Wei", "li@example.test", "010 5550 0123"]),
    async perform(person, { first, last, email, phone }) {
      await person.click(link("Contacts"));
      await person.click(link("Create"));
      await person.fill(the("input[name=_firstname]"), first);
      await person.fill(the("input[name=_surname]"), last);
      await person.fill(the("input[name^=_email]"), email, { slips: true });
      await person.fill(the("input[name^=_phone]"), phone);
      await person.click(button("Save"));
      await person.see(words(/Successfully saved/));
    },
  },
];

export const roundcube = {
  chores,
  async signIn(person) {
    await person.signIn("_user", USER, PASSWORD);
    await person.see(link(/^Invoice/));
  },
};
