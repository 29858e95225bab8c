import { chooseFromMore, openSpecialPage, searchFor } from "../../errands/mediawiki.js";
import { PICTURE } from "../../errands/wordpress.js";

const GROUPS = {
  Administrator: "sysop",
  Bureaucrat: "bureaucrat",
  "Interface administrator": "interface-admin",
};
// MediaWiki warns of a file that it already has under another name.
const PICTURES = Object.fromEntries(
  ["Floorplan.png", "Exits.png", "Org chart.png", "Letterhead.png"].map((name) => [
    name,
    Buffer.concat([PICTURE, Buffer.from(name)]),
  ]),
);
const EDITOR = ["textbox", "Wikitext source editor"];

const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

export const errands = [
  {
    name: "create a page",
    task: ({ title, text }) => `Create a wiki page called "${title}" that says: ${text}`,
    columns: ["title", "text"],
    recorded: ["Lost property", "Anything found is kept at reception for a month."],
    replayed: [
      ["Eye tests", "We pay for one every two years."],
      ["Dogs at work", "Ask your team first, and keep them out of the canteen."],
      ["Jury service", "It's paid in full. Send Erin the summons."],
    ],
    async run(page, { title, text }) {
      await searchFor(page, title);
      await page.click("link", title);
      await page.fill([[EDITOR, text]], ["button", "Save page"]);
      await page.find("link", "View history");
    },
    changes: ({ title, text }) => ({
      [`page ${title}`]: { text, editor: "Alice", summary: /^/, protection: "" },
    }),
  },
  {
    name: "add a line to a page",
    task: ({ title, line, summary }) =>
      `Add "${line}" at the end of the ${title} page, with the edit summary "${summary}".`,
    columns: ["title", "line", "summary"],
    recorded: ["Kitchen rules", "Please label your food.", "asked for by the cleaners"],
    replayed: [
      ["Meeting rooms", "Cancel a booking that you don't need.", "too many no-shows"],
      ["Printers", "Toner is in the cupboard by the lift.", "supplies"],
      ["Car park", "Bays 1 to 4 are for electric cars.", "new chargers"],
    ],
    async run(page, { title, line, summary }) {
      await searchFor(page, title);
      await page.click("link", "Edit");
      await page.type(...EDITOR, `\n${line}`, { append: true });
      await page.fill([[["textbox", /^Summary/], summary]], ["button", "Save changes"]);
      await page.see(line);
    },
    changes: ({ title, line, summary }, before) => ({
      [`page ${title}`]: {
        text: new RegExp(`^${escaped(before[`page ${title}`].text)}\\s+${escaped(line)}$`),
        editor: "Alice",
        summary,
      },
    }),
  },
  {
    name: "rename a page",
    task: ({ title, next }) => `Rename the page "${title}" to "${next}", and leave a redirect.`,
    columns: ["title", "next"],
    recorded: ["Home office", "Remote working"],
    replayed: [
      ["Post room", "Mail and parcels"],
      ["Wireless network", "Wi-Fi"],
      ["Bike shed", "Cycle parking"],
    ],
    async run(page, { title, next }) {
      await searchFor(page, title);
      await chooseFromMore(page, "Move");
      // The field is a plain textbox until a script has replaced it.
      await page.see(/combobox "" \S+ name="wpNewTitleMain"/, "New title");
      await page.fill([[["combobox", ""], next]], ["button", "Move page"]);
      await page.see("has been moved");
    },
    changes: ({ title, next }, before) => ({
      [`page ${title}`]: { text: `#REDIRECT [[${next}]]`, editor: "Alice", summary: /moved page/ },
      [`page ${next}`]: before[`page ${title}`],
      [`log of move ${title}`]: { reason: "" },
    }),
  },
  {
    name: "upload a picture",
    task: ({ file, description }) => `Upload ${file} to the wiki, described as "${description}".`,
    files: PICTURES,
    columns: ["file", "description"],
    recorded: ["Floorplan.png", "Desks on the second storey"],
    replayed: [
      ["Exits.png", "Escape routes from the warehouse"],
      ["Org chart.png", "Who reports to whom, as of March"],
      ["Letterhead.png", "For the firm's printed mail"],
    ],
    async run(page, { file, description }) {
      await page.click("link", "Upload file");
      await page.upload("file", /^Source filename/, [file]);
      await page.fill([[["textbox", /^Summary/], description]], ["button", "Upload file"]);
      await page.see("File history");
    },
    changes: ({ file, description }) => ({
      [`file ${file}`]: { size: PICTURES[file].length },
      [`page File:${file}`]: {
        text: `== Summary ==\n${description}`,
        editor: "Alice",
        summary: description,
        protection: "",
      },
    }),
  },
  {
    name: "delete a page",
    task: ({ title, reason }) => `Delete the page "${title}". Give the reason "${reason}".`,
    columns: ["title", "reason"],
    recorded: ["Fax machine", "We no longer have one"],
    replayed: [
      ["Summer party 2019", "Long over"],
      ["Pager rota", "Replaced by the on-call app"],
      ["Old price list", "Out of date, and confusing"],
    ],
    async run(page, { title, reason }) {
      await searchFor(page, title);
      await chooseFromMore(page, "Delete");
      await page.fill([[["textbox", /^Other/], reason]], ["button", "Delete page"]);
      await page.see("has been deleted");
    },
    changes: ({ title, reason }) => ({
      [`page ${title}`]: "gone",
      [`log of delete ${title}`]: { reason },
    }),
  },
  {
    name: "add a user to a group",
    task: ({ user, group, reason }) =>
      `Put ${user} in the wiki's ${group} group, with the reason "${reason}".`,
    columns: ["user", "group", "reason"],
    recorded: ["Dev Patel", "Administrator", "Looks after the IT pages"],
    replayed: [
      ["Erin Walsh", "Bureaucrat", "Sets up new starters"],
      ["Liam Doyle", "Interface administrator", "Maintains our styles"],
      ["Ben Okafor", "Bureaucrat", "Holiday cover"],
    ],
    async run(page, { user, group, reason }) {
      await openSpecialPage(page, /^User rights/);
      await page.type(/box$/, /^Enter a username/, user, { pressEnter: true });
      await page.click("checkbox", new RegExp(`^${group}$`, "i"));
      await page.fill([[["textbox", /^Reason/], reason]], ["button", "Save user groups"]);
      await page.see("changed group membership");
    },
    changes: ({ user, group, reason }) => ({
      [`user ${user}`]: { groups: GROUPS[group] },
      [`log of rights User:${user}`]: { reason },
    }),
  },
  {
    name: "look up an extension",
    task: ({ name }) => `What is ${name}'s extension? It's on the phone list.`,
    columns: ["name"],
    recorded: ["Farid Haddad"],
    replayed: [["Carla Mendes"], ["Maya Rossi"], ["Hugo Brandt"]],
    async run(page, { name }) {
      await page.click("link", "Phone list");
      return `It is ${(await page.see(new RegExp(`${name}\\D+(\\d{4})`), name))[1]}.`;
    },
    changes: () => ({}),
    answer: ({ name }, before) =>
      new RegExp(`${name}\\D+(\\d{4})`).exec(before["page Phone list"].text)[1],
  },
  {
    name: "start a discussion",
    task: ({ title, subject, message }) =>
      `On the discussion page of ${title}, add a topic "${subject}" with the message: ${message}`,
    columns: ["title", "subject", "message"],
    recorded: ["Travel expenses", "Taxis", "Can we claim them after ten at night?"],
    replayed: [
      ["Annual leave", "Half days", "Are these allowed? The page doesn't say."],
      ["Laptop loans", "Longer periods", "A week is too short for trade fairs."],
      ["Backups", "Restoring a file", "Whom do I ask, and how long does it take?"],
    ],
    async run(page, { title, subject, message }) {
      await searchFor(page, title);
      await page.click("link", /^Discussion/);
      await page.click("link", "Add topic");
      await page.fill(
        [
          [["textbox", /^Subject/], subject],
          [EDITOR, message],
        ],
        ["button", /^(Save page|Add topic)/],
      );
      await page.find("link", "View history");
    },
    changes: ({ title, subject, message }) => ({
      [`page Talk:${title}`]: {
        text: `== ${subject} ==\n\n${message}`,
        editor: "Alice",
        summary: /new section/,
        protection: "",
      },
    }),
  },
];
