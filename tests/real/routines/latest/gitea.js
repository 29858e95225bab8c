import { USER } from "../../apps/account.js";
import { ENTRY, openIssue, openIssues, openRepository } from "../../errands/gitea.js";
import { keyed } from "../../judge.js";

const SHOP = `repos/${USER}/shop`;
const LOCKS = `
  SELECT name, (SELECT content FROM comment WHERE issue_id = issue.id AND type = 23
    ORDER BY id DESC) AS reason
  FROM issue WHERE is_locked`;

export async function seed({ api }) {
  for (const title of ["Stocktake", "Summer sale"]) {
    await api("POST", `${SHOP}/milestones`, { title });
  }
  await api("POST", `${SHOP}/wiki/new`, { title: "Home", content_base64: btoa("Our notes.") });
}

export async function moreState({ api, query }) {
  const pages = [];
  for (const { title, sub_url } of await api("GET", `${SHOP}/wiki/pages`)) {
    const { content_base64 } = await api("GET", `${SHOP}/wiki/page/${sub_url}`);
    pages.push({ name: title, text: Buffer.from(content_base64, "base64").toString() });
  }
  return {
    ...keyed("wiki page", pages),
    ...keyed("lock on", await query(LOCKS)),
    ...keyed("closed milestone", await query("SELECT name FROM milestone WHERE is_closed")),
  };
}

export const errands = [
  {
    name: "close a finished milestone",
    task: ({ milestone }) =>
      `In alice/shop, we are done with the milestone ${milestone}. Close it.`,
    columns: ["milestone"],
    recorded: ["v1.1"],
    replayed: [["Summer sale"], ["v1.0"], ["Stocktake"]],
    async run(page, { milestone }) {
      await openIssues(page);
      await page.click("link", "Milestones", /^(?!Navigation)/);
      await page.click(/^(link|button|clickable)$/, "Close", milestone);
      await page.see(/[1-9]\sClosed/, "Closed");
    },
    changes: ({ milestone }) => ({ [`closed milestone ${milestone}`]: {} }),
  },
  {
    name: "lock an issue's conversation",
    task: ({ title, reason }) =>
      `In alice/shop, lock the conversation on "${title}", with the reason ${reason}.`,
    columns: ["title", "reason"],
    recorded: ["Cart empties on Chrome", "Too heated"],
    replayed: [
      ["Menu overlaps on Firefox", "Off-topic"],
      ["Images missing on Safari", "Resolved"],
      ["Search is slow on Edge", "Spam"],
    ],
    async run(page, { title, reason }) {
      await openIssue(page, title);
      await page.click("button", /^Lock conversation/i);
      await page.click("combobox", /^(Reason|$)/);
      await page.click(ENTRY, reason);
      await page.click("button", "Lock");
      await page.see("locked as");
    },
    changes: ({ title, reason }) => ({ [`lock on ${title}`]: { reason } }),
  },
  {
    name: "add a page to the wiki",
    task: ({ title, text }) =>
      `In the wiki of alice/shop, add the page "${title}", saying "${text}"`,
    columns: ["title", "text"],
    recorded: ["Refunds", "Ask Carol before paying back over 100 euros."],
    replayed: [
      ["On call", "Bob has the phone in May, and Dmitri in June."],
      ["Couriers", "Parcels are fetched at 4 o'clock."],
      ["Office hours", "Monday to Friday, 9 to 5."],
    ],
    async run(page, { title, text }) {
      await openRepository(page);
      await page.click("link", "Wiki");
      await page.click("link", "New Page");
      await page.type("textbox", /title/i, title);
      await page.type("textbox", /content/i, text);
      await page.click("button", "Save Page");
      await page.find("link", "New Page");
    },
    changes: ({ title, text }) => ({ [`wiki page ${title}`]: { text } }),
  },
];
