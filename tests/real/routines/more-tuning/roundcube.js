import { openInvoice } from "../../errands/roundcube.js";

const CONTROL = /^(link|button|menuitem|treeitem|option)$/;

export const errands = [
  {
    name: "flag an invoice for later",
    task: ({ invoice }) => `Flag invoice ${invoice}, and mark it as unread.`,
    columns: ["invoice"],
    recorded: ["INV-1045"],
    replayed: [["INV-1013"], ["INV-1025"], ["INV-1041"]],
    async run(page, { invoice }) {
      await openInvoice(page, invoice);
      await page.see("Amount due");
      await page.click(CONTROL, /^Mark/);
      await page.click(CONTROL, "As flagged");
      await page.click(CONTROL, /^Mark/);
      await page.click(CONTROL, "As unread");
    },
    changes: ({ invoice }) => ({ [`mail in INBOX: Invoice ${invoice}`]: { flags: "F" } }),
  },
  {
    name: "leave a mail in the drafts",
    task: ({ to, subject, text }) =>
      `Draft a mail to ${to}, with the subject "${subject}" and the text "${text}" Do not send it.`,
    columns: ["to", "subject", "text"],
    recorded: ["landlord@example.test", "Heating", "The radiator in room 2 is cold."],
    replayed: [
      ["printer@example.test", "Leaflets, second run", "Could you do 500 more?"],
      ["team@example.test", "Q3 figures", "They're in the shared folder."],
      ["rene@example.test", "Café on Thursday", "I have booked a table for four."],
    ],
    async run(page, { to, subject, text }) {
      await page.click("button", "Compose");
      await page.type(/^(textbox|combobox)$/, /^To\b/, to);
      await page.fill(
        [
          [["textbox", "Subject"], subject],
          [["textbox", /body/i], text],
        ],
        [CONTROL, /^Save( as draft)?$/],
      );
      await page.see("saved to Drafts");
    },
    changes: ({ to, subject, text }) => ({
      [`mail in Drafts: ${subject}`]: {
        flags: /^D?S$/,
        recipients: to,
        in_reply_to: "",
        text,
        attachments: {},
      },
    }),
  },
  {
    name: "make a contact group",
    task: ({ group }) => `Add the group ${group} to my address book.`,
    columns: ["group"],
    recorded: ["Suppliers"],
    replayed: [["Board members"], ["Press & radio"], ["Trainees 2031"]],
    async run(page, { group }) {
      await page.click(CONTROL, "Contacts");
      await page.click(CONTROL, /options|actions/i);
      await page.click(CONTROL, "Add group");
      await page.fill([[["textbox", /^(Group )?name/i], group]], ["button", "Save"]);
      await page.see("Group created successfully");
    },
    changes: ({ group }) => ({ [`group ${group}`]: {} }),
  },
  {
    name: "add an address to send from",
    task: ({ sender, email, signature }) =>
      `Let me also send mail as "${sender}", from ${email}, with the signature "${signature}".`,
    columns: ["sender", "email", "signature"],
    recorded: ["Accounts Office", "pay@example.test", "Open Monday to Thursday"],
    replayed: [
      ["Front Desk", "hello@example.test", "Call us on 020 7946 0100"],
      ["Sales & Export", "quotes@example.test", "Prices hold for 30 days"],
      ["Büro Köln", "koeln@example.test", "Mit freundlichen Grüßen"],
    ],
    async run(page, { sender, email, signature }) {
      await page.click(CONTROL, "Settings");
      await page.click(CONTROL, "Identities");
      await page.click(CONTROL, "Create");
      await page.fill(
        [
          [["textbox", "Display Name"], sender],
          [["textbox", "Email"], email],
          [["textbox", "Signature"], signature],
        ],
        ["button", "Save"],
      );
      await page.see("Successfully saved");
    },
    changes: ({ sender, email, signature }) => ({ [`identity ${email}`]: { sender, signature } }),
  },
];
