/** Searches for a page from the dashboard, and picks `action` from its menu. */
async function actOnPage(page, title, action) {
  await page.type("textbox", "Search term", title, { pressEnter: true });
  await page.click("button", `More options for '${title}'`);
  await page.click("link", `${action} page '${title}'`);
}

async function editPage(page, title) {
  await page.type("textbox", "Search term", title, { pressEnter: true });
  await page.click("link", title);
}

async function publish(page) {
  await page.click("button", "More actions");
  await page.click("button", "Publish");
  await page.see("has been published");
}

export const errands = [
  {
    name: "postpone an event",
    task: ({ title, date }) => `"${title}" has moved to ${date}. Change its date, and publish it.`,
    columns: ["title", "date"],
    recorded: ["Shanty evening", "2031-05-16"],
    replayed: [
      ["Model boat race", "2031-07-06"],
      ["Winter lecture", "2032-01-22"],
      ["Family Sunday", "2031-09-14"],
    ],
    async run(page, { title, date }) {
      await editPage(page, title);
      await page.type("textbox", "Date*", date);
      await publish(page);
    },
    changes: ({ title, date }) => ({ [`page ${title}`]: { date } }),
  },
  {
    name: "copy a page as a draft",
    task: ({ title, newTitle, slug }) =>
      `Copy the page "${title}" as "${newTitle}", with the slug ${slug}. Do not publish the copy.`,
    columns: ["title", "newTitle", "slug"],
    recorded: ["Knot workshop", "Splicing for beginners", "rope-class"],
    replayed: [
      ["Lantern walk", "Ghost tour", "halloween"],
      ["Volunteers wanted", "Guides needed", "guides-needed"],
      ["Group bookings", "Schools & colleges", "schools"],
    ],
    async run(page, { title, newTitle, slug }) {
      await actOnPage(page, title, "Copy");
      await page.fill(
        [
          [["textbox", /^New title/], newTitle],
          [["textbox", /^New slug/], slug],
          [["checkbox", /^Publish copied page/], "false"],
        ],
        ["button", "Copy this page"],
      );
      await page.see("copied");
    },
    changes: ({ title, newTitle, slug }, before) => ({
      [`page ${newTitle}`]: { ...before[`page ${title}`], live: 0 },
      [`draft ${newTitle}`]: { slug },
    }),
  },
  {
    name: "describe a page for search engines",
    task: ({ title, text }) =>
      `Give the page "${title}" the meta description "${text}" Then publish it.`,
    columns: ["title", "text"],
    recorded: ["Getting here", "Buses, trains and parking near the quay."],
    replayed: [
      ["Tea room", "Cakes and light lunches, with a view of the boats."],
      ["Whalers", "Two centuries of the town's Arctic fleet."],
      ["Ticket prices", "Adults pay £8, and children go free."],
    ],
    async run(page, { title, text }) {
      await editPage(page, title);
      await page.click("tab", "Promote");
      await page.type("textbox", "Meta description", text);
      // The tab has an address of its own, and its result leaves out the buttons that stayed.
      await page.read();
      await publish(page);
    },
    changes: ({ title, text }) => ({ [`description of ${title}`]: { text } }),
  },
  {
    name: "add a colleague to the people",
    task: ({ name, job, phone }) =>
      `Add ${name} to the People snippets, with the job ${job} and the phone ${phone}.`,
    columns: ["name", "job", "phone"],
    recorded: ["Owen Pryce", "Technician", "01632 960512"],
    replayed: [
      ["Siobhán Kelly", "Shop manager", "01632 960644"],
      ["Yusuf Demir", "Guide", "07700 900381"],
      ["Mei-Lin Zhou", "Head of learning", "+44 1632 960027"],
    ],
    async run(page, { name, job, phone }) {
      await page.click("link", "Snippets");
      await page.click("link", "People");
      await page.click("link", "Add person");
      await page.fill(
        [
          [["textbox", /^Name/], name],
          [["textbox", /^Job/], job],
          [["textbox", /^Phone/], phone],
        ],
        ["button", "Save"],
      );
      await page.see("created");
    },
    changes: ({ name, job, phone }) => ({ [`person ${name}`]: { job, phone } }),
  },
  {
    name: "credit an article to someone else",
    task: ({ title, author }) => `Change the author of "${title}" to ${author}, and publish it.`,
    columns: ["title", "author"],
    recorded: ["Lighthouse keepers", "Anna Costa"],
    replayed: [
      ["New roof finished", "Colm Adler"],
      ["Figureheads", "Tess Brandt"],
      ["Charts and compasses", "Noor Lind"],
    ],
    async run(page, { title, author }) {
      await editPage(page, title);
      await page.click("button", "Actions", /Author/);
      await page.click("button", "Choose another person");
      await page.type("textbox", "Search term", author);
      await page.see(/There (is|are) \d+ match/, "match");
      await page.click("link", author);
      await publish(page);
    },
    changes: ({ title, author }) => ({ [`page ${title}`]: { author } }),
  },
];
