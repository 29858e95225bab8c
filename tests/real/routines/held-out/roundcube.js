import { openInvoice, sent } from "../../errands/roundcube.js";

const CONTROL = /^(link|button|menuitem|treeitem|option)$/;

const CONTACTS = [
  ...["Aisha Khan", "Bruno Ferri", "Clara Voss", "David Osei", "Elena Marin", "Felix Brandt"],
  ...["Grace Liu", "Henrik Dahl", "Irene Walsh", "Jonas Voss", "Karin Holm", "Luis Ortega"],
];
const GROUPS = ["Book club", "Customers", "Family", "Neighbours"];
const RESPONSES = {
  "Payment made": "We have paid this by bank transfer.",
  "Wrong amount": "The total differs from your quote. Please check it.",
  "Order number": "Please send this again with our order number on it.",
  "Passed on": "Our accountant has this now.",
};
/** The mails are from each of these in turn. */
const SENDERS = ["Acme Billing", "Globex Accounts", "Maria Lopez", "Initech Sales", "Tom Berg"];

const addressOf = (name) => `${name.split(" ")[0].toLowerCase()}@example.test`;
const senderOf = (subject) => SENDERS[/\d+$/.exec(subject)[0] % SENDERS.length];

export function seed(app) {
  const insert = (table, row) =>
    `INSERT INTO ${table} (user_id, changed, ${Object.keys(row)})
    VALUES (1, datetime(), ${Object.values(row).map((value) => `'${value}'`)});`;
  const contacts = CONTACTS.map((name, index) => {
    const [firstname, surname] = name.split(" ");
    const email = addressOf(name);
    const vcard = [
      ...["BEGIN:VCARD", "VERSION:3.0", `N:${surname};${firstname};;;`, `FN:${name}`],
      `EMAIL;TYPE=INTERNET;TYPE=HOME:${email}`,
      `TEL;TYPE=home:020 7946 0${210 + index * 37}`,
      "END:VCARD",
    ].join("\n");
    const words = ` ${name} ${email}`.toLowerCase();
    return insert("contacts", { name, firstname, surname, email, vcard, words });
  });
  const groups = GROUPS.map((name) => insert("contactgroups", { name }));
  const responses = Object.entries(RESPONSES).map(([name, data]) =>
    insert("responses", { name, data }),
  );
  return app.execute([...contacts, ...groups, ...responses].join("\n"));
}

async function openContact(page, name) {
  await page.click(CONTROL, "Contacts");
  await page.click(/^/, name);
}

export const errands = [
  {
    name: "answer with a canned response",
    task: ({ invoice, response }) =>
      `Reply to invoice ${invoice} with my canned response "${response}".`,
    columns: ["invoice", "response"],
    recorded: ["INV-1038", "Wrong amount"],
    replayed: [
      ["INV-1016", "Payment made"],
      ["INV-1050", "Passed on"],
      ["INV-1023", "Order number"],
    ],
    async run(page, { invoice, response }) {
      await openInvoice(page, invoice);
      await page.see("Amount due");
      await page.click("button", "Reply");
      await page.click(CONTROL, /responses?$/i);
      await page.click(CONTROL, response);
      await page.click("button", "Send");
      await page.see("Message sent successfully");
    },
    changes: ({ invoice, response }) => ({
      [`mail in INBOX: Invoice ${invoice}`]: { flags: "RS" },
      ...sent(`Re: Invoice ${invoice}`, {
        recipients: `${senderOf(invoice)} <${addressOf(senderOf(invoice))}>`,
        in_reply_to: `<m${invoice.slice(4) - 1000}@example.test>`,
        text: RESPONSES[response],
        attachments: {},
      }),
    }),
  },
  {
    name: "change a contact's address",
    task: ({ name, email }) => `${name} has a new address, ${email}. Change it in my contacts.`,
    columns: ["name", "email"],
    recorded: ["David Osei", "d.o@harbour.example.test"],
    replayed: [
      ["Clara Voss", "cv1984@example.test"],
      ["Luis Ortega", "luis@studio.example.test"],
      ["Grace Liu", "grace.liu@example.test"],
    ],
    async run(page, { name, email }) {
      await openContact(page, name);
      await page.click(CONTROL, /^Edit/);
      await page.fill([[["textbox", /^Email/], email]], ["button", "Save"]);
      await page.see("Successfully saved");
    },
    changes: ({ name, email }) => ({ [`contact ${name}`]: { email } }),
  },
  {
    name: "look up a phone number",
    task: ({ name }) => `What phone number do I have for ${name}?`,
    columns: ["name"],
    recorded: ["Henrik Dahl"],
    replayed: [["Aisha Khan"], ["Jonas Voss"], ["Elena Marin"]],
    async run(page, { name }) {
      await openContact(page, name);
      return `It is ${(await page.see(/020 \d{4} \d{4}/, "Phone"))[0]}.`;
    },
    changes: () => ({}),
    answer: ({ name }, before) => before[`contact ${name}`].phone,
  },
  {
    name: "put a contact in a group",
    task: ({ name, group }) => `Add ${name} to my contact group ${group}.`,
    columns: ["name", "group"],
    recorded: ["Irene Walsh", "Neighbours"],
    replayed: [
      ["Bruno Ferri", "Customers"],
      ["Karin Holm", "Book club"],
      ["Felix Brandt", "Family"],
    ],
    async run(page, { name, group }) {
      await openContact(page, name);
      await page.click(/^(tab|link)$/, "Groups");
      await page.click("checkbox", group);
      await page.see("Successfully added");
    },
    changes: ({ name, group }) => ({ [`member ${name} of ${group}`]: {} }),
  },
  // This comes last, since it takes from the inbox the invoices that the first errand answers.
  {
    name: "archive a sender's mails",
    task: ({ sender }) => `Move all the mails from ${sender} out of my inbox, into Archive.`,
    columns: ["sender"],
    recorded: ["Globex Accounts"],
    replayed: [["Tom Berg"], ["Acme Billing"], ["Maria Lopez"]],
    async run(page, { sender }) {
      await page.type("textbox", "Search terms", sender, { pressEnter: true });
      await page.see("messages found");
      await page.click(CONTROL, "Select");
      await page.click(CONTROL, "All");
      await page.click(CONTROL, /^More/);
      await page.click(CONTROL, /^Move to/);
      await page.click(CONTROL, "Archive");
      await page.see("moved successfully");
    },
    changes: ({ sender }, before) =>
      Object.fromEntries(
        Object.keys(before)
          .filter((key) => key.startsWith("mail in INBOX: ") && senderOf(key) === sender)
          .flatMap((key) => [
            [key, "gone"],
            [key.replace("INBOX", "Archive"), before[key]],
          ]),
      ),
  },
];
