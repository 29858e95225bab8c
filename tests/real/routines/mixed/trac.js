import { addWikiPages } from "../../errands/trac.js";

const FILES = {
  "bays.txt": "1 to 4: guests\n5 to 20: staff\n",
  "checklist.txt": "Badge\nLaptop\nLocker key\n",
  "toner codes.csv": "floor,code\n1,TN-241\n2,TN-247\n",
  "wardens.txt": "Ground floor: Bruno\nFirst floor: Chiara\n",
};
const NOTES = {
  CarPark: "Permits are issued at reception.",
  NewStarters: "Tell us a week ahead.",
  PrinterSupplies: "Order before the last box is opened.",
  FireDrill: "Meet at the gate.",
};

export const seed = (app) => addWikiPages(app, NOTES);

const keyOf = (number, state) => Object.keys(state).find((key) => state[key].number === number);

export const errands = [
  {
    name: "reopen a ticket",
    task: ({ number, comment }) => `Reopen ticket ${number}, with the comment "${comment}"`,
    columns: ["number", "comment"],
    recorded: ["39", "It went down again this morning."],
    replayed: [
      ["2", "The noise is back."],
      ["40", "Still happens, even with the new cable."],
      ["1", "The repair didn't last."],
    ],
    async run(page, { number, comment }) {
      await page.type("textbox", "Search:", `#${number}`, { pressEnter: true });
      await page.type("textbox", /^(?!Search)/, comment);
      await page.click("link", "Modify Ticket");
      await page.click("radio", /^reopen/);
      await page.click("button", "Submit changes");
      await page.see("reopened");
    },
    changes: ({ number, comment }, before) => ({
      [keyOf(number, before)]: { status: "reopened", resolution: "" },
      [`comment on ${number}`]: { text: comment },
    }),
  },
  {
    name: "pass a ticket to a colleague",
    task: ({ summary, owner }) => `Reassign the ticket "${summary}" to ${owner}.`,
    columns: ["summary", "owner"],
    recorded: ["Scanner cuts out in the canteen", "chiara"],
    replayed: [
      ["Heater is dead in reception", "bruno"],
      ["Printer needs a service in sales", "dmitri"],
      ["Door lock is missing from room 4", "bruno"],
    ],
    async run(page, { summary, owner }) {
      await page.click("link", "View Tickets");
      await page.click("link", /Active Tickets$/);
      await page.click("link", summary);
      await page.click("link", "Modify Ticket");
      await page.click("radio", /^reassign/);
      await page.fill([[["textbox", "to"], owner]], ["button", "Submit changes"]);
      await page.see(/changed from/);
    },
    changes: ({ summary, owner }) => ({ [`ticket ${summary}`]: { owner } }),
  },
  {
    name: "attach a file to a wiki page",
    task: ({ file, name }) => `Attach ${file} to the wiki page ${name}.`,
    files: FILES,
    columns: ["file", "name"],
    recorded: ["bays.txt", "CarPark"],
    replayed: [
      ["checklist.txt", "NewStarters"],
      ["toner codes.csv", "PrinterSupplies"],
      ["wardens.txt", "FireDrill"],
    ],
    async run(page, { file, name }) {
      await page.click("link", "TitleIndex");
      await page.click("link", name);
      await page.click("button", "Attach file");
      await page.upload("file", /^File/, [file]);
      await page.click("button", "Add attachment");
      await page.find("link", file);
    },
    changes: ({ file, name }) => ({
      [`attachment ${file}`]: { parent: `wiki ${name}`, description: "", size: FILES[file].length },
    }),
  },
];
