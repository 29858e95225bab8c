import { openComments, PICTURE } from "../../errands/wordpress.js";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
/** The comments on each post that is trashed, by their numbers. No other errand edits them. */
const COMMENTS_ON = {
  "Spring menu 2024": [1, 13, 25],
  "Summer hours": [2, 14, 26],
  "Autumn offers": [6, 18],
  "Winter closing": [7, 19],
};

const numberOf = (month) => String(MONTHS.indexOf(month.slice(0, 3)) + 1).padStart(2, "0");

export const seed = (app) =>
  app.runPhp(`
    foreach (['Harvest loaf', 'Pancake week', 'Stollen orders', 'School visits'] as $title) {
      wp_insert_post(['post_title' => $title, 'post_content' => "About $title.", 'post_author' => 1]);
    }
    foreach (['bhughes', 'cmarino', 'dkoval', 'efraser', 'gpatel'] as $login) {
      wp_insert_user(['user_login' => $login, 'user_email' => "$login@example.test",
        'user_pass' => wp_generate_password(), 'role' => 'subscriber']);
    }
    // The editor greets its user only once and remembers which panels are open, so the first
    // visit would need other steps than the rest.
    $editor = ['welcomeGuide' => false, 'openPanels' => ['post-status', 'featured-image']];
    update_user_meta(1, 'wp_persisted_preferences',
      ['core/edit-post' => $editor, '_modified' => gmdate('c')]);
  `);

export const errands = [
  {
    name: "schedule a draft",
    task: ({ title, day, month, year }) =>
      `Schedule the draft "${title}" to go out on ${day} ${month} ${year}, at 07:30.`,
    columns: ["title", "day", "month", "year"],
    recorded: ["Harvest loaf", "22", "September", "2031"],
    replayed: [
      ["Pancake week", "10", "February", "2032"],
      ["Stollen orders", "15", "November", "2032"],
      ["School visits", "28", "April", "2033"],
    ],
    async run(page, { title, day, month, year }) {
      await page.click("link", "Posts");
      await page.hover("link", `“${title}” (Edit)`);
      await page.click("button", `Quick edit “${title}” inline`);
      await page.fill(
        [
          [["combobox", "Month"], `${numberOf(month)}-${month.slice(0, 3)}`],
          [["textbox", "Day"], day],
          [["textbox", "Year"], year],
          [["textbox", "Hour"], "07"],
          [["textbox", "Minute"], "30"],
          [["combobox", "Status"], "Published"],
        ],
        ["button", "Update"],
      );
      await page.see(new RegExp(`${title}\\W+Scheduled`));
    },
    changes: ({ title, day, month, year }) => ({
      [`post ${title}`]: { status: "future" },
      [`schedule of ${title}`]: { time: `${year}-${numberOf(month)}-${day} 07:30` },
    }),
  },
  {
    name: "set a post's featured image",
    task: ({ title, picture }) => `Make ${picture} the featured image of the post "${title}".`,
    files: { "crust.png": PICTURE, "rings.png": PICTURE, "eggs.png": PICTURE, "jar.png": PICTURE },
    columns: ["title", "picture"],
    recorded: ["Rye bread", "crust.png"],
    replayed: [
      ["Bagel day", "rings.png"],
      ["Easter fair", "eggs.png"],
      ["Sourdough basics", "jar.png"],
    ],
    async run(page, { title, picture }) {
      await page.click("link", "Posts");
      await page.click("link", `“${title}” (Edit)`);
      await page.click("button", "Set featured image");
      await page.click("tab", "Upload files");
      await page.upload("button", /^Select Files/, [picture]);
      await page.see("Delete permanently");
      await page.click("button", "Set featured image");
      await page.click("button", "Update");
      await page.see("Post updated");
    },
    changes({ title, picture }) {
      const name = picture.replace(".png", "");
      return {
        [`post ${name}`]: { type: "attachment", status: "inherit", terms: null, content: "" },
        [`featured image of ${title}`]: { picture: name },
      };
    },
  },
  {
    name: "change a user's role",
    task: ({ username, role }) => `Change the role of ${username} to ${role}.`,
    columns: ["username", "role"],
    recorded: ["dkoval", "Author"],
    replayed: [
      ["bhughes", "Editor"],
      ["gpatel", "Contributor"],
      ["efraser", "Editor"],
    ],
    async run(page, { username, role }) {
      await page.click("link", "Users");
      await page.fill(
        [
          [["checkbox", `Select ${username}`], "true"],
          [["combobox", /^Change role to/], role],
        ],
        ["button", "Change"],
      );
      await page.see("Changed roles");
    },
    changes: ({ username, role }) => ({
      [`user ${username}`]: { roles: `a:1:{s:${role.length}:"${role.toLowerCase()}";b:1;}` },
    }),
  },
  {
    name: "reword a comment",
    task: ({ text, newText }) =>
      `Edit the comment that says "${text}" so that it says "${newText}"`,
    columns: ["text", "newText"],
    recorded: ["Comment number 17.", "Lovely buns. [Phone removed]"],
    replayed: [
      ["Comment number 11.", "Do you deliver on Sundays?"],
      ["Comment number 28.", "The best rye in town, I'd say."],
      ["Comment number 22.", "See you at the fair! [Link removed]"],
    ],
    async run(page, { text, newText }) {
      await openComments(page);
      await page.type("searchbox", /^Search Comments/, text, { pressEnter: true });
      await page.hover("link", /@example\.test$/);
      await page.click("link", "Edit this comment");
      await page.fill([[["textbox", "Comment"], newText]], ["button", "Update"]);
      await page.find("searchbox", /^Search Comments/);
    },
    changes: ({ text, newText }, before) => ({
      [`comment ${text}`]: "gone",
      [`comment ${newText}`]: before[`comment ${text}`],
    }),
  },
  {
    name: "pin a post to the top",
    task: ({ title }) => `Stick the post "${title}" to the top of the blog.`,
    columns: ["title"],
    recorded: ["Gift cards"],
    replayed: [["New oven"], ["Spring menu"], ["Staff picks"]],
    async run(page, { title }) {
      await page.click("link", "Posts");
      await page.click("link", `“${title}” (Edit)`);
      await page.click("checkbox", "Stick to the top of the blog");
      await page.click("button", "Update");
      await page.see("Post updated");
    },
    changes: ({ title }) => ({ [`sticky ${title}`]: {} }),
  },
  {
    name: "trash an old post",
    task: ({ title }) => `The post "${title}" is out of date. Move it to the trash.`,
    columns: ["title"],
    recorded: ["Summer hours"],
    replayed: [["Spring menu 2024"], ["Winter closing"], ["Autumn offers"]],
    async run(page, { title }) {
      await page.click("link", "Posts");
      await page.hover("link", `“${title}” (Edit)`);
      await page.click("link", `Move “${title}” to the Trash`);
      await page.see("1 post moved to the Trash");
    },
    changes: ({ title }) => ({
      [`post ${title}`]: { status: "trash" },
      // A post takes its comments with it.
      ...Object.fromEntries(
        COMMENTS_ON[title].map((number) => [
          `comment Comment number ${number}.`,
          { approved: "post-trashed" },
        ]),
      ),
    }),
  },
];
