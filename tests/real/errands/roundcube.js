import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { startRoundcube } from "../apps/roundcube.js";
import { keyed } from "../judge.js";

const MAILS = `
  SELECT mailbox || ': ' || subject AS name, flags, recipients, in_reply_to, body, attachments
  FROM mails`;
const IDENTITIES = "SELECT email AS name, name AS sender, signature FROM identities WHERE NOT del";
const MEMBERS = `
  SELECT contacts.name || ' of ' || contactgroups.name AS name FROM contactgroupmembers
  JOIN contacts USING (contact_id) JOIN contactgroups USING (contactgroup_id)`;
const SUBJECT = /(?:Invoice INV-|Lunch plan )\d+/g;
const RECEIPT = "Paid in full.\n";

async function stateOf({ query }) {
  const mails = (await query(MAILS)).map(({ body, attachments, ...mail }) => ({
    ...mail,
    // A reply quotes the mail that it answers, under a line that holds a local time.
    text: body.replace(/^(On .* wrote:|>.*)$/gm, "").trim(),
    attachments: JSON.parse(attachments),
  }));
  const contacts = (await query("SELECT name, email, vcard FROM contacts WHERE NOT del")).map(
    ({ vcard, ...contact }) => ({ ...contact, phone: /^TEL.*?:(.*)/m.exec(vcard)?.[1] }),
  );
  return {
    ...keyed("mail in", mails),
    ...keyed("contact", contacts),
    ...keyed("folder", await query("SELECT name FROM folders")),
    ...keyed("response", await query("SELECT name, data AS text FROM responses WHERE NOT del")),
    ...keyed("group", await query("SELECT name FROM contactgroups WHERE NOT del")),
    ...keyed("member", await query(MEMBERS)),
    ...keyed("identity", await query(IDENTITIES)),
  };
}

/** A mail that is sent reaches the SMTP server, and a copy is kept. */
export const sent = (subject, mail) => ({
  [`mail in outgoing: ${subject}`]: { ...mail, flags: "" },
  [`mail in Sent: ${subject}`]: { ...mail, flags: "S" },
});

export const moved = (subject, to) => ({
  [`mail in INBOX: ${subject}`]: "gone",
  [`mail in ${to}: ${subject}`]: {
    flags: "S",
    recipients: "alice@example.test",
    in_reply_to: "",
    text: "See you at noon.",
    attachments: {},
  },
});

const search = (page, words) => page.type("textbox", "Search terms", words, { pressEnter: true });

export async function openInvoice(page, number) {
  await search(page, number);
  await page.click("link", `Invoice ${number}`);
}

const errands = [
  {
    name: "download a mail's attachment",
    task: "Download the file that came with invoice INV-1021.",
    async run(page) {
      await openInvoice(page, "INV-1021");
      await page.download("link", /INV-1021\.csv/);
    },
    async check({ workspace }) {
      const file = await readFile(join(workspace, "downloads", "INV-1021.csv"), "utf8");
      assert.equal(file, "invoice,amount\nINV-1021,247.50\n");
    },
  },
  {
    name: "reply with an attachment",
    task: `Reply to invoice INV-1033 with "Paid today.", and attach receipt.txt.`,
    files: { "receipt.txt": RECEIPT },
    async run(page) {
      await openInvoice(page, "INV-1033");
      await page.see("Amount due");
      await page.click("button", "Reply");
      await page.type("textbox", /body/i, "\nPaid today.", { append: true });
      await page.upload("button", "Attach a file", ["receipt.txt"]);
      await page.find("link", /receipt\.txt/);
      await page.click("button", "Send");
      await page.see("Message sent successfully");
    },
    changes: {
      "mail in INBOX: Invoice INV-1033": { flags: "RS" },
      ...sent("Re: Invoice INV-1033", {
        recipients: "Initech Sales <initech@example.test>",
        in_reply_to: "<m33@example.test>",
        text: "Paid today.",
        attachments: { "receipt.txt": RECEIPT },
      }),
    },
  },
  {
    name: "tell which mails are unread",
    task: "Which of my 12 newest mails are unread?",
    async run(page) {
      const subjects = () => [...new Set(page.text().match(SUBJECT))].slice(0, 12);
      await page.readUntil("12 mails", () => subjects().length === 12);
      const isBold = (subject) =>
        page.all("link", subject).some(({ line }) => /\] .*\bbold\b/.test(line)) ||
        page
          .text()
          .match(/\*\*.+?\*\*/g)
          ?.some((bold) => bold.includes(subject));
      return subjects().filter(isBold);
    },
    async check({ app, found }) {
      const unread = await app.query(
        "SELECT subject FROM mails WHERE mailbox = 'INBOX' AND flags NOT LIKE '%S%'",
      );
      assert.deepEqual(found.toSorted(), unread.map(({ subject }) => subject).sort());
    },
  },
  {
    name: "read an amount from a mail",
    task: "How much is due on invoice INV-1040?",
    async run(page) {
      await openInvoice(page, "INV-1040");
      return (await page.see(/Amount due: ([\d.]+ \w+)/))[1];
    },
    check: async ({ found }) => assert.equal(found, "380.50 EUR"),
  },
  {
    name: "delete two mails at once",
    task: "Delete the mails Lunch plan 42 and Lunch plan 47.",
    async run(page) {
      await search(page, "Lunch plan 4");
      await page.click("link", "Lunch plan 42");
      await page.clickWith({ modifiers: ["Control"] }, "link", "Lunch plan 47");
      await page.click("button", "Delete");
      await page.see("moved to Trash successfully");
    },
    changes: { ...moved("Lunch plan 42", "Trash"), ...moved("Lunch plan 47", "Trash") },
  },
  {
    name: "flag a mail from a menu",
    task: "Flag invoice INV-1051.",
    async run(page) {
      await openInvoice(page, "INV-1051");
      await page.click(/^(link|button)$/, /^Mark/);
      await page.click(/^(link|button)$/, "As flagged");
    },
    changes: { "mail in INBOX: Invoice INV-1051": { flags: "FS" } },
  },
  {
    name: "pass on what a toast says",
    task: "Is there a mail about INV-2000?",
    async run(page) {
      await search(page, "INV-2000");
      return (await page.see(/^The page announced:\n(.*)/m, "Search returned"))[1];
    },
    check: async ({ found }) => assert.match(found, /Search returned no matches/),
  },
  {
    name: "write a new mail",
    task: `Write to tom@example.test, with the subject "Friday" and the text "Noon suits me."`,
    async run(page) {
      await page.click("button", "Compose");
      await page.type(/^(textbox|combobox)$/, /^To\b/, "tom@example.test");
      await page.fill(
        [
          [["textbox", "Subject"], "Friday"],
          [["textbox", /body/i], "Noon suits me."],
        ],
        ["button", "Send"],
      );
      await page.see("Message sent successfully");
    },
    changes: sent("Friday", {
      recipients: "tom@example.test",
      in_reply_to: "",
      text: "Noon suits me.",
      attachments: {},
    }),
  },
];

export const roundcube = { title: "Roundcube", start: startRoundcube, stateOf, errands };
