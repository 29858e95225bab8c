import { openProject, searchFor } from "../../errands/redmine.js";
import { keyed } from "../../judge.js";

const NEWS = `
  SELECT title AS name, projects.name AS project, summary, news.description AS text
  FROM news JOIN projects ON projects.id = project_id ORDER BY news.id`;
const CLOSED = 5;

export const moreState = async ({ query }) => keyed("news", await query(NEWS));

/** A click on the menu's frame may be refused, with the advice to click the control inside it. */
async function openActions(page) {
  try {
    await page.click("clickable", "Actions");
  } catch (error) {
    const inner = /filled by other controls[^]*?\[(e\d+)\]/.exec(error.message);
    if (!inner) throw error;
    await page.clickWith({ ref: inner[1] }, "clickable", "Actions");
  }
}

export const errands = [
  {
    name: "post a project's news",
    task: ({ project, title, text }) =>
      `Post a news item in ${project}, titled "${title}", that says: ${text}`,
    columns: ["project", "title", "text"],
    recorded: ["Office Move", "Crates arrive on Thursday", "Each desk gets two of them."],
    replayed: [
      ["Help Desk", "New opening hours", "We're here from eight to five."],
      ["Payroll Upgrade", "Trial run passed", "All 212 payslips matched."],
      ["Company Website", "Content freeze", "No edits next week, please."],
    ],
    async run(page, { project, title, text }) {
      await openProject(page, project);
      await page.click("link", "News");
      await page.click("link", "Add news");
      await page.fill(
        [
          [["textbox", /^Title/], title],
          [["textbox", /^Description/], text],
        ],
        ["button", "Create"],
      );
      await page.see("Successful creation");
    },
    changes: ({ project, title, text }) => ({ [`news ${title}`]: { project, summary: "", text } }),
  },
  {
    name: "move an issue's due date",
    task: ({ subject, due }) => `Push the due date of "${subject}" back to ${due}.`,
    columns: ["subject", "due"],
    recorded: ["Book the removal van", "2031-09-12"],
    replayed: [
      ["Translate the careers page", "2031-10-01"],
      ["Replace the reception monitor", "2031-06-30"],
      ["Train the accounts team", "2032-01-15"],
    ],
    async run(page, { subject, due }) {
      await searchFor(page, subject);
      await page.click("link", new RegExp(`: ${subject}$`));
      await page.click("link", "Edit");
      await page.fill([[[/^/, /^Due date/], due]], ["button", "Submit"]);
      await page.see("Successful update");
    },
    changes: ({ subject, due }) => ({ [`issue ${subject}`]: { due } }),
  },
  {
    name: "close a finished project",
    task: ({ project }) => `The ${project} project is finished. Close it.`,
    columns: ["project"],
    recorded: ["Canteen Survey"],
    replayed: [["Pager Trial"], ["Trade Fair 2019"], ["Fax Retirement"]],
    async run(page, { project }) {
      await openProject(page, project);
      await openActions(page);
      await page.click("link", "Close");
      await page.acceptDialog();
      await page.see("This project is closed");
    },
    changes: ({ project }) => ({ [`project ${project}`]: { status: CLOSED } }),
  },
];
