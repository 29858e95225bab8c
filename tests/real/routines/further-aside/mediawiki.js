import { chooseFromMore, openSpecialPage, searchFor } from "../../errands/mediawiki.js";

const DAYS = { "1 week": 7, "3 days": 3, "2 weeks": 14, "1 day": 1 };

export const errands = [
  {
    name: "undo the last edit",
    task: ({ title }) => `The latest edit to the ${title} page is wrong. Undo it.`,
    columns: ["title"],
    recorded: ["Fire drill"],
    replayed: [["Sick leave"], ["VPN"], ["Visitors"]],
    async run(page, { title }) {
      await searchFor(page, title);
      await page.click("link", "View history");
      await page.click("link", "undo");
      await page.click("button", "Save changes");
      await page.see("Your edit was saved");
    },
    // In the seeded data, that edit added the last sentence.
    changes: ({ title }, before) => ({
      [`page ${title}`]: {
        text: before[`page ${title}`].text.replace(/(?<=\.) [^.]+\.$/, ""),
        editor: "Alice",
        summary: /^Undo revision/,
      },
    }),
  },
  {
    name: "protect a page",
    task: ({ title, reason }) =>
      `Protect the page "${title}" so that only administrators can change it. Reason: ${reason}`,
    columns: ["title", "reason"],
    recorded: ["Code of conduct", "Approved by the board"],
    replayed: [
      ["Data protection", "Checked by our lawyer"],
      ["Pay dates", "Fixed for the year"],
      ["Gifts and hospitality", "The auditors' wording"],
    ],
    async run(page, { title, reason }) {
      await searchFor(page, title);
      await chooseFromMore(page, "Protect");
      await page.click(/^(combobox|button)$/, /Allow all users/);
      await page.click("option", "Allow only administrators");
      await page.fill([[["textbox", /^Other.*reason/], reason]], ["button", "Confirm"]);
      await page.find("link", "View history");
    },
    changes: ({ title, reason }) => ({
      [`page ${title}`]: { protection: "edit=sysop until infinity, move=sysop until infinity" },
      [`log of protect ${title}`]: { reason },
    }),
  },
  {
    name: "block a user",
    task: ({ user, period, reason }) =>
      `Block ${user} from editing for ${period}, with the reason "${reason}".`,
    columns: ["user", "period", "reason"],
    recorded: ["Jonas Berg", "1 week", "Laptop was stolen"],
    replayed: [
      ["Kate Novak", "3 days", "Account may be shared"],
      ["Hugo Brandt", "2 weeks", "On garden leave"],
      ["Maya Rossi", "1 day", "Until IT has checked her PC"],
    ],
    async run(page, { user, period, reason }) {
      await openSpecialPage(page, "Block user");
      await page.type("combobox", /^UserName/, user);
      await page.click("option", user);
      await page.click("combobox", /^Other time/);
      await page.click("option", period);
      await page.fill([[["textbox", "", "Reason:"], reason]], ["button", "Block this user"]);
      await page.see("has been blocked");
    },
    changes: ({ user, period, reason }) => ({
      [`block of ${user}`]: { sitewide: 1, days: DAYS[period] },
      [`log of block User:${user}`]: { reason },
    }),
  },
  {
    name: "find a page's last editor",
    task: ({ title }) => `Who last edited the ${title} page?`,
    columns: ["title"],
    recorded: ["Travel expenses"],
    replayed: [["Annual leave"], ["Backups"], ["First aid"]],
    async run(page, { title }) {
      await searchFor(page, title);
      await page.click("link", "View history");
      const firstEntry = /\d\d:\d\d, \d+ \w+ \d{4}\W+([A-Z]\w+ [A-Z]\w+)/;
      return `It was ${(await page.see(firstEntry, "talk"))[1]}.`;
    },
    changes: () => ({}),
    answer: ({ title }, before) => before[`page ${title}`].editor,
  },
];
