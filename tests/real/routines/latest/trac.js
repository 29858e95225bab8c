import { addWikiPages } from "../../errands/trac.js";
import { keyed } from "../../judge.js";

const NOTES = {
  PostRoom: "Parcels leave at four.",
  FirstAid: "The box is beside the lift.",
  BikeShed: "Reception has the key.",
  CoffeeFund: "Two euros a week.",
};
const PERMISSIONS = "SELECT action || ' for ' || username AS name FROM permission";

export const seed = (app) => addWikiPages(app, NOTES);

export const moreState = async ({ query }) => keyed("permission", await query(PERMISSIONS));

export const errands = [
  {
    name: "copy a colleague in on a ticket",
    task: ({ colleague, number }) => `Put ${colleague} on the Cc list of ticket ${number}.`,
    columns: ["colleague", "number"],
    recorded: ["priya", "21"],
    replayed: [
      ["omar", "16"],
      ["maria", "31"],
      ["stefan", "9"],
    ],
    async run(page, { colleague, number }) {
      // The search box goes straight to a ticket that is named by its number.
      await page.type("textbox", "Search:", `#${number}`, { pressEnter: true });
      await page.click("link", "Modify Ticket");
      await page.fill([[["textbox", /^Cc/], colleague]], ["button", "Submit changes"]);
      await page.see(colleague);
    },
    changes: ({ colleague, number }, before) => ({
      [Object.keys(before).find((key) => before[key].number === number)]: { cc: colleague },
    }),
  },
  {
    name: "rename a wiki page",
    task: ({ name, newName }) =>
      `Rename the wiki page ${name} to ${newName}, and leave no redirection behind.`,
    columns: ["name", "newName"],
    recorded: ["PostRoom", "OutgoingMail"],
    replayed: [
      ["FirstAid", "HealthAndSafety"],
      ["CoffeeFund", "KitchenKitty"],
      ["BikeShed", "CycleParking"],
    ],
    async run(page, { name, newName }) {
      await page.click("link", "TitleIndex");
      await page.click("link", name);
      await page.click("button", "Rename page");
      await page.fill(
        [
          [["textbox", /^New name/], newName],
          [["checkbox", /^Leave a redirection/], "false"],
        ],
        ["button", "Rename page"],
      );
      await page.see("has been renamed");
    },
    changes: ({ name, newName }, before) => ({
      [`page ${name}`]: "gone",
      [`page ${newName}`]: before[`page ${name}`],
    }),
  },
  {
    name: "grant a permission",
    task: ({ colleague, permission }) => `Grant ${colleague} the permission ${permission}.`,
    columns: ["colleague", "permission"],
    recorded: ["chiara", "MILESTONE_CREATE"],
    replayed: [
      ["bruno", "WIKI_DELETE"],
      ["dmitri", "TICKET_ADMIN"],
      ["priya", "REPORT_CREATE"],
    ],
    async run(page, { colleague, permission }) {
      await page.click("link", "Admin");
      await page.click("link", "Permissions");
      await page.fill(
        [
          [["textbox", "Subject:"], colleague],
          [["combobox", "Action:"], permission],
        ],
        ["button", "Add"],
      );
      await page.see("has been granted");
    },
    changes: ({ colleague, permission }) => ({ [`permission ${permission} for ${colleague}`]: {} }),
  },
];
