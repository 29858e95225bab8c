import { openComments } from "../../errands/wordpress.js";

export const errands = [
  {
    name: "close a post's comments",
    task: ({ title }) => `Allow no more comments on the post "${title}".`,
    columns: ["title"],
    recorded: ["New oven"],
    replayed: [["Spring menu 2024"], ["Winter closing"], ["Bagel day"]],
    async run(page, { title }) {
      await page.click("link", "Posts");
      await page.hover("link", `“${title}” (Edit)`);
      await page.click("button", `Quick edit “${title}” inline`);
      await page.fill([[["checkbox", "Allow Comments"], "false"]], ["button", "Update"]);
    },
    changes: ({ title }) => ({ [`comments closed on ${title}`]: {} }),
  },
  {
    name: "give a colleague an account",
    task: ({ username, email, first, last, role }) =>
      `Add the user ${username} for ${first} ${last}, ${email}, as ${role}. Keep the password that
      the site suggests, and send no mail about it.`,
    columns: ["username", "email", "first", "last", "role"],
    recorded: ["hkaya", "hana.k@example.test", "Hanife", "Kaya", "Editor"],
    replayed: [
      ["pdunn", "pete@example.test", "Peter", "Dunn", "Author"],
      ["lea.m", "lm@example.test", "Léa", "Moreau", "Contributor"],
      ["jvdberg", "ovens@example.test", "Jan Willem", "van den Berg", "Author"],
    ],
    async run(page, { username, email, first, last, role }) {
      await page.click("link", "Users");
      await page.click("link", "Add New");
      await page.fill(
        [
          [["textbox", /^Username/], username],
          [["textbox", /^Email/], email],
          [["textbox", "First Name"], first],
          [["textbox", "Last Name"], last],
          [["checkbox", /^Send/], "false"],
          [["combobox", "Role"], role],
        ],
        ["button", "Add New User"],
      );
      await page.see("New user created");
    },
    changes: ({ username, email, first, last, role }) => ({
      [`user ${username}`]: {
        email,
        shown: `${first} ${last}`,
        roles: `a:1:{s:${role.length}:"${role.toLowerCase()}";b:1;}`,
      },
    }),
  },
  {
    name: "mark a comment as spam",
    task: ({ text }) => `Mark as spam the comment that says "${text}"`,
    columns: ["text"],
    recorded: ["Comment number 23."],
    replayed: [["Comment number 7."], ["Comment number 14."], ["Comment number 25."]],
    async run(page, { text }) {
      await openComments(page);
      await page.type("searchbox", /^Search Comments/, text, { pressEnter: true });
      await page.hover("link", /@example\.test$/);
      await page.click(/^(link|button)$/, "Mark this comment as spam");
      await page.see("marked as spam");
    },
    changes: ({ text }) => ({ [`comment ${text}`]: { approved: "spam" } }),
  },
  {
    name: "put up a page",
    task: ({ title, text }) => `Publish a page called "${title}" that says "${text}"`,
    columns: ["title", "text"],
    recorded: ["Deliveries", "We bring orders within five miles."],
    replayed: [
      ["Allergens", "Our kitchen handles nuts, eggs and milk."],
      ["Find us", "We are at 4 Mill Lane."],
      ["Wedding cakes", "Please order six weeks ahead."],
    ],
    async run(page, { title, text }) {
      await page.click("link", "Pages");
      await page.click("link", "Add New");
      // The editor greets its user the first time.
      await page.click("button", "Close dialog");
      await page.type("textbox", "Add title", title, { pressEnter: true });
      await page.type("textbox", /^Empty block/, text);
      await page.click("button", "Publish");
      await page.see("Are you ready to publish?");
      await page.click("button", "Publish", /^(?!Editor top bar)/);
      await page.see("is now live");
    },
    changes: ({ title, text }) => ({
      [`post ${title}`]: {
        type: "page",
        status: "publish",
        terms: null,
        content: [["paragraph", text]],
      },
    }),
    // The editor saves a draft by itself.
    halfWay: ({ title }) => ({ [`post ${title}`]: { status: "draft" } }),
  },
];
