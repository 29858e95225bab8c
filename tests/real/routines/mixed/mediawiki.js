import assert from "node:assert/strict";
import { PASSWORD, USER } from "../../apps/account.js";
import { openSpecialPage, searchFor } from "../../errands/mediawiki.js";

const BLOCKED = ["Ben Okafor", "Carla Mendes", "Grace Lin", "Jonas Berg", "Maya Rossi"];
const LAST_EDITED = {
  "Ines Moreau": "Travel expenses",
  "Liam Doyle": "Backups",
  "Erin Walsh": "Phone list",
  "Kate Novak": "Fire drill",
};
const EDITOR = ["textbox", "Wikitext source editor"];
const CATEGORY = /(?<=\[\[Category:)\w+/;

export async function seed({ url }) {
  const cookies = new Map();
  async function api(fields) {
    const response = await fetch(new URL("/api.php", url), {
      method: "POST",
      headers: { cookie: [...cookies.values()].join("; ") },
      body: new URLSearchParams({ format: "json", ...fields }),
    });
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    }
    const result = await response.json();
    assert.ok(!result.error, `MediaWiki refused ${fields.action}: ${result.error?.info}`);
    return result;
  }
  const tokenFor = async (type) =>
    (await api({ action: "query", meta: "tokens", type })).query.tokens[`${type}token`];

  const lgtoken = await tokenFor("login");
  await api({ action: "login", lgname: USER, lgpassword: PASSWORD, lgtoken });
  const token = await tokenFor("csrf");
  for (const user of BLOCKED) await api({ action: "block", user, reason: "On leave", token });
}

export const errands = [
  {
    name: "unblock a user",
    task: ({ user, reason }) => `Unblock ${user} on the wiki. Reason: ${reason}`,
    columns: ["user", "reason"],
    recorded: ["Grace Lin", "Back from her sabbatical"],
    replayed: [
      ["Ben Okafor", "Returned on Monday"],
      ["Maya Rossi", "Blocked by mistake"],
      ["Jonas Berg", "Secondment is over"],
    ],
    async run(page, { user, reason }) {
      await openSpecialPage(page, "Blocked users");
      await page.click("link", "unblock", user);
      await page.fill([[["textbox", /^Reason/], reason]], ["button", "Remove this block"]);
      await page.see("has been unblocked");
    },
    // The first entry in the log is the block itself.
    changes: ({ user, reason }) => ({
      [`block of ${user}`]: "gone",
      [`log of block User:${user} again`]: { reason },
    }),
  },
  {
    name: "file a page under another category",
    task: ({ title, category }) =>
      `The ${title} page is in the wrong category. Put it in ${category} instead.`,
    columns: ["title", "category"],
    recorded: ["Post room", "Archive"],
    replayed: [
      ["Data protection", "IT"],
      ["Printers", "Facilities"],
      ["Kitchen rules", "Policies"],
    ],
    async run(page, { title, category }) {
      await searchFor(page, title);
      await page.click("link", "Edit");
      const [, value] = await page.see(/value=("\[\[Category:(?:[^"\\]|\\.)*")/, "Category");
      const text = JSON.parse(value).replace(CATEGORY, category);
      await page.fill([[EDITOR, text]], ["button", "Save changes"]);
      await page.find("link", category);
    },
    changes: ({ title, category }, before) => ({
      [`page ${title}`]: {
        text: before[`page ${title}`].text.replace(CATEGORY, category),
        editor: "Alice",
        summary: "",
      },
    }),
  },
  {
    name: "find what a colleague edited last",
    task: ({ user }) => `Which page did ${user} edit most recently?`,
    columns: ["user"],
    recorded: ["Ines Moreau"],
    replayed: [["Liam Doyle"], ["Erin Walsh"], ["Kate Novak"]],
    async run(page, { user }) {
      await openSpecialPage(page, "User contributions");
      // The page's script makes a list of the field a moment after it has loaded.
      await page.see(/combobox "IP address or username/);
      await page.type(/box$/, /^IP address or username/, user, { pressEnter: true });
      const [, title] = await page.see(/link "hist"[^]*?link "(.+?)"/, "hist");
      return `It was ${title}.`;
    },
    changes: () => ({}),
    answer: ({ user }) => LAST_EDITED[user],
  },
];
