import { nosyWith, numberOf, showIssue } from "../../errands/roundup.js";

export const errands = [
  {
    name: "resolve an issue",
    task: ({ number, note }) => `Resolve issue ${number} with the note "${note}"`,
    columns: ["number", "note"],
    recorded: ["17", "Swapped the cable."],
    replayed: [
      ["29", "Archived last year's mail."],
      ["13", "Recorded a new greeting, and tested it."],
      ["24", "The timer has been reset."],
    ],
    async run(page, { number, note }) {
      await showIssue(page, number);
      await page.fill(
        [
          [["combobox", "Status"], "resolved"],
          [["textbox", "Change Note"], note],
        ],
        ["button", "Submit Changes"],
      );
      await page.see("edited ok");
    },
    // The first note on each is its report.
    changes: ({ number, note }) => ({
      [`issue ${number}`]: { status: "resolved" },
      [`note on ${number} again`]: { text: note },
    }),
  },
  {
    name: "keep someone informed",
    task: ({ login, title }) => `Add ${login} to the nosy list of "${title}".`,
    columns: ["login", "title"],
    recorded: ["priya", "Payroll export times out"],
    replayed: [
      ["keiko", "Newsletter lands in spam"],
      ["liam", "Loading bay gate sticks"],
      ["maria", "Badge reader ignores new cards"],
    ],
    async run(page, { login, title }) {
      await page.click("link", title);
      await page.type("textbox", "Nosy List", `,${login}`, { append: true });
      await page.click("button", "Submit Changes");
      await page.see("edited ok");
    },
    changes({ login, title }, before) {
      const key = `issue ${numberOf(title, before)}`;
      return { [key]: { nosy: nosyWith(login, before[key]) } };
    },
  },
  {
    name: "look up a phone number",
    task: ({ name }) => `What phone number do we have for ${name}?`,
    columns: ["name"],
    recorded: ["Ines Duarte"],
    replayed: [["Jonas Weber"], ["Greta Lindqvist"], ["Omar Aziz"]],
    async run(page, { name }) {
      await page.click("link", "User List");
      return `It is ${(await page.see(new RegExp(`${name} \\|.*\\| ([\\d-]+)`)))[1]}.`;
    },
    changes: () => ({}),
    answer: ({ name }, before) => Object.values(before).find((it) => it.fullName === name).phone,
  },
  {
    name: "remove an attachment",
    task: ({ file, title }) => `${file} was attached to "${title}" by mistake. Take it off.`,
    columns: ["file", "title"],
    recorded: ["customer-list.txt", "Invoice template has the old logo"],
    replayed: [
      ["salaries.txt", "Stock report shows wrong totals"],
      ["home-addresses.txt", "Intranet search finds nothing"],
      ["sick-notes.txt", "Timesheet rejects half days"],
    ],
    async run(page, { file, title }) {
      await page.click("link", title);
      await page.click("button", "remove", file);
      await page.see("edited ok");
    },
    changes: ({ file, title }, before) => ({
      [`file ${file} on ${numberOf(title, before)}`]: "gone",
    }),
  },
];
