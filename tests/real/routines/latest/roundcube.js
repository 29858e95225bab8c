import { keyed } from "../../judge.js";

const CONTROL = /^(link|button|menuitem|treeitem|option)$/;

const CONTACTS = [
  ...["Agnes Moor", "Bilal Shah", "Carmen Ruiz", "Derek Finch", "Esther Kamau", "Frank Ruiz"],
  ...["Gemma Boyd", "Hassan Noor", "Ingrid Falk", "Jacob Stern", "Keiko Mori", "Lars Eklund"],
];
/** The mails are from each of these in turn, and a later mail has a higher number. */
const SENDERS = ["Acme Billing", "Globex Accounts", "Maria Lopez", "Initech Sales", "Tom Berg"];

const numberOf = (subject) => Number(/\d+$/.exec(subject)[0]) % 1000;

export function seed(app) {
  const inserts = CONTACTS.map((name) => {
    const [first, last] = name.split(" ");
    const email = `${first.toLowerCase()}@example.test`;
    const vcard = [
      ...["BEGIN:VCARD", "VERSION:3.0", `N:${last};${first};;;`, `FN:${name}`],
      ...[`EMAIL;TYPE=INTERNET;TYPE=HOME:${email}`, "END:VCARD"],
    ].join("\n");
    const values = [name, first, last, email, vcard, ` ${name} ${email}`.toLowerCase()];
    return `INSERT INTO contacts (user_id, changed, name, firstname, surname, email, vcard, words)
      VALUES (1, datetime(), ${values.map((value) => `'${value}'`)});`;
  });
  return app.execute(inserts.join("\n"));
}

export async function moreState({ query }) {
  const notes = (await query("SELECT name, vcard FROM contacts WHERE NOT del")).map(
    ({ name, vcard }) => {
      // A vCard folds its long lines and escapes its commas.
      const note = /^NOTE.*?:(.*)/m.exec(vcard.replace(/\r?\n /g, ""))?.[1];
      return { name, text: note?.replace(/\\([,;])/g, "$1") };
    },
  );
  return keyed(
    "note on",
    notes.filter(({ text }) => text),
  );
}

async function openContact(page, name) {
  await page.click(CONTROL, "Contacts");
  await page.click(/^/, name);
}

export const errands = [
  {
    name: "find a sender's latest mail",
    task: ({ sender }) => `What is the subject of the latest mail from ${sender}?`,
    columns: ["sender"],
    recorded: ["Globex Accounts"],
    replayed: [["Initech Sales"], ["Maria Lopez"], ["Acme Billing"]],
    async run(page, { sender }) {
      await page.type("textbox", "Search terms", sender, { pressEnter: true });
      await page.see("messages found");
      await page.read();
      return `It is "${(await page.find("link", /^(Invoice|Lunch plan) /)).name}".`;
    },
    changes: () => ({}),
    answer: ({ sender }, before) =>
      Object.keys(before)
        .filter((key) => key.startsWith("mail in INBOX: "))
        .filter((key) => SENDERS[numberOf(key) % SENDERS.length] === sender)
        .sort((a, b) => numberOf(b) - numberOf(a))[0]
        .replace("mail in INBOX: ", ""),
  },
  {
    name: "keep a note on a contact",
    task: ({ name, note }) => `In my contacts, add this note to ${name}: "${note}"`,
    columns: ["name", "note"],
    recorded: ["Derek Finch", "Prefers a call before ten."],
    replayed: [
      ["Carmen Ruiz", "Met at the trade fair, stand 14."],
      ["Keiko Mori", "Doesn't work on Fridays."],
      ["Agnes Moor", "Send the price list in March."],
    ],
    async run(page, { name, note }) {
      await openContact(page, name);
      await page.click(CONTROL, /^Edit/);
      await page.click(/^(tab|link)$/, "Notes");
      // The field for the notes has no label.
      await page.fill([[["textbox", ""], note]], ["button", "Save"]);
      await page.see("Successfully saved");
    },
    changes: ({ name, note }) => ({ [`note on ${name}`]: { text: note } }),
  },
  {
    name: "delete a contact",
    task: ({ name }) => `We no longer deal with ${name}. Delete that contact.`,
    columns: ["name"],
    recorded: ["Hassan Noor"],
    replayed: [["Frank Ruiz"], ["Lars Eklund"], ["Bilal Shah"]],
    async run(page, { name }) {
      await openContact(page, name);
      await page.click(CONTROL, "Delete");
      await page.see("Do you really want");
      await page.click("button", "Delete");
      await page.see("deleted successfully");
    },
    changes: ({ name }) => ({ [`contact ${name}`]: "gone" }),
  },
];
