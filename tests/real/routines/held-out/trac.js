import { addWikiPages } from "../../errands/trac.js";

const NOTES = {
  KeyHolders: "Bruno has the front door key.",
  PrinterTips: "Tray 2 takes envelopes.",
  SupplierList: "Toner comes from Inkwell.",
  MeetingRooms: "Room 4 seats twelve.",
};

export const seed = (app) => addWikiPages(app, NOTES);

/** The search box goes straight to what a Trac link names, such as `#20`. */
const jumpTo = (page, link) => page.type("textbox", "Search:", link, { pressEnter: true });

const ticketsIn = (state, keep) =>
  Object.keys(state).filter((key) => key.startsWith("ticket ") && keep(state[key]));
const ticketNumbered = (number, state) => ticketsIn(state, (it) => it.number === number)[0];

export const errands = [
  {
    name: "escalate a ticket",
    task: ({ number, priority, milestone }) =>
      `Raise ticket ${number} to ${priority}, and plan it for the milestone ${milestone}.`,
    columns: ["number", "priority", "milestone"],
    recorded: ["12", "blocker", "Office move"],
    replayed: [
      ["25", "major", "Spring audit"],
      ["7", "critical", "Year end"],
      ["29", "critical", "Year end"],
    ],
    async run(page, { number, priority, milestone }) {
      await jumpTo(page, `#${number}`);
      await page.click("link", "Modify Ticket");
      await page.fill(
        [
          [["combobox", "Priority:"], priority],
          [["combobox", "Milestone:"], milestone],
        ],
        ["button", "Submit changes"],
      );
      await page.find("link", priority);
    },
    changes: ({ number, priority, milestone }, before) => ({
      [ticketNumbered(number, before)]: { priority, milestone },
    }),
  },
  {
    name: "find who has a ticket",
    task: ({ summary }) => `Who owns the ticket "${summary}"?`,
    columns: ["summary"],
    recorded: ["Heater is dead in reception"],
    replayed: [
      ["Scanner is missing from room 4"],
      ["Door lock needs a service in sales"],
      ["Monitor hums in the archive"],
    ],
    async run(page, { summary }) {
      await page.type("textbox", "Search:", summary, { pressEnter: true });
      await page.click("link", new RegExp(summary));
      return `It is ${(await page.see(/Owned by:\W+(\w+)/))[1]}'s.`;
    },
    changes: () => ({}),
    answer: ({ summary }, before) => before[`ticket ${summary}`].owner,
  },
  {
    name: "take on a ticket",
    task: ({ number, comment }) => `Accept ticket ${number} for me, and comment "${comment}"`,
    columns: ["number", "comment"],
    recorded: ["18", "I will look at it after lunch."],
    replayed: [
      ["5", "The spare part is on order."],
      ["23", "I'm on that floor tomorrow anyway."],
      ["34", "An engineer comes on Friday, at 9."],
    ],
    async run(page, { number, comment }) {
      await jumpTo(page, `#${number}`);
      await page.type("textbox", /^You may use WikiFormatting/, comment);
      await page.click("link", "Modify Ticket");
      await page.click("radio", "accept");
      await page.click("button", "Submit changes");
      await page.find("link", "accepted");
    },
    changes: ({ number, comment }, before) => ({
      [ticketNumbered(number, before)]: { status: "accepted", owner: "alice" },
      [`comment on ${number}`]: { text: comment },
    }),
  },
  {
    name: "add a component",
    task: ({ name, owner }) => `Add the ticket component "${name}", with ${owner} as its owner.`,
    columns: ["name", "owner"],
    recorded: ["Furniture", "chiara"],
    replayed: [
      ["Car park", "bruno"],
      ["Heating & air", "dmitri"],
      ["Website", "priya"],
    ],
    async run(page, { name, owner }) {
      await page.click("link", "Admin");
      await page.click("link", "Components");
      await page.fill(
        [
          [["textbox", "Name:"], name],
          [["textbox", "Owner:"], owner],
        ],
        ["button", "Add"],
      );
      await page.see("has been added");
    },
    changes: ({ name, owner }) => ({ [`component ${name}`]: { owner } }),
  },
  {
    name: "add a line to a wiki page",
    task: ({ name, line }) => `At the end of the wiki page ${name}, add the line "${line}"`,
    columns: ["name", "line"],
    recorded: ["PrinterTips", "Switch it off before you pull out a jam."],
    replayed: [
      ["KeyHolders", "Chiara has the one for the store."],
      ["MeetingRooms", "Book the canteen for more than 20."],
      ["SupplierList", "Paper comes from Ream & Co."],
    ],
    async run(page, { name, line }) {
      await page.click("link", "TitleIndex");
      await page.click("link", name);
      await page.click("button", "Edit this page");
      await page.type("textbox", "", `\n${line}`, { append: true });
      await page.click("button", "Submit changes");
      await page.find("button", "Edit this page");
    },
    changes: ({ name, line }) => ({
      [`page ${name}`]: { version: 2, text: `${NOTES[name]}\r\n${line}` },
    }),
  },
];
