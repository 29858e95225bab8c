import { openInvoice } from "../../errands/roundcube.js";

const CONTROL = /^(link|button|menuitem|treeitem|option)$/;

const DESKS = ["accounts", "bookings", "jobs", "orders"];
/** The people in each file of cards. */
const CARDS = {
  "fair.vcf": ["Nadia Haddad", "Owen Blake"],
  "suppliers.vcf": ["Petra Novak", "Quentin Roy", "Rosa Vidal"],
  "auditor.vcf": ["Samir Joshi"],
  "new clients.vcf": ["Tilda Berg", "Umar Farouk"],
};

const addressOf = (name) => `${name.split(" ")[0].toLowerCase()}@example.test`;
const cardOf = (name) =>
  [
    ...["BEGIN:VCARD", "VERSION:3.0", `N:${name.split(" ").reverse().join(";")};;;`, `FN:${name}`],
    ...[`EMAIL;TYPE=INTERNET;TYPE=WORK:${addressOf(name)}`, "END:VCARD", ""],
  ].join("\r\n");

export const seed = (app) =>
  app.execute(
    DESKS.map(
      (desk) => `INSERT INTO identities (user_id, changed, name, email, signature)
        VALUES (1, datetime(), 'Alice Hart', '${desk}@example.test', 'Regards, Alice');`,
    ).join("\n"),
  );

export const errands = [
  {
    name: "mark an invoice as unread",
    task: ({ invoice }) => `I still have to deal with invoice ${invoice}. Mark it as unread.`,
    columns: ["invoice"],
    recorded: ["INV-1041"],
    replayed: [["INV-1013"], ["INV-1055"], ["INV-1026"]],
    async run(page, { invoice }) {
      await openInvoice(page, invoice);
      await page.see("Amount due");
      await page.click(CONTROL, /^Mark/);
      await page.click(CONTROL, "As unread");
    },
    changes: ({ invoice }) => ({ [`mail in INBOX: Invoice ${invoice}`]: { flags: "" } }),
  },
  {
    name: "change an address's signature",
    task: ({ email, signature }) =>
      `Change the signature of my identity ${email} to "${signature}"`,
    columns: ["email", "signature"],
    recorded: ["bookings@example.test", "The front desk is open from 9 to 5."],
    replayed: [
      ["orders@example.test", "Please quote your order number."],
      ["accounts@example.test", "Billing & payments, extension 214."],
      ["jobs@example.test", "We'll answer within a week."],
    ],
    async run(page, { email, signature }) {
      await page.click(CONTROL, "Settings");
      await page.click(CONTROL, "Identities");
      await page.click(/^/, new RegExp(email));
      await page.fill([[["textbox", /^Signature/], signature]], ["button", "Save"]);
      await page.see("Successfully saved");
    },
    changes: ({ email, signature }) => ({ [`identity ${email}`]: { signature } }),
  },
  {
    name: "import contacts from a file",
    task: ({ file }) => `Import ${file} into my contacts.`,
    files: Object.fromEntries(
      Object.entries(CARDS).map(([file, names]) => [file, names.map(cardOf).join("")]),
    ),
    columns: ["file"],
    recorded: ["fair.vcf"],
    replayed: [["suppliers.vcf"], ["auditor.vcf"], ["new clients.vcf"]],
    async run(page, { file }) {
      await page.click(CONTROL, "Contacts");
      await page.click(CONTROL, /^Import/);
      await page.upload("file", /^/, [file]);
      await page.click("button", "Import", "Cancel");
      await page.see("Successfully imported");
    },
    changes: ({ file }) =>
      Object.fromEntries(
        CARDS[file].map((name) => [
          `contact ${name}`,
          { email: addressOf(name), phone: undefined },
        ]),
      ),
  },
];
