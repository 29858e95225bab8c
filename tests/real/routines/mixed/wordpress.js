import { keyed } from "../../judge.js";

const WRITERS = { nora: "Nora Quinn", pavel: "Pavel Novak", ruth: "Ruth Adler" };
const TAGS = ["Bread", "Cakes", "Click and collect", "Jubilee", "Lockdown", "Old shop"];
const AUTHORS = `
  SELECT post_title AS name, display_name AS author FROM wp_posts
  JOIN wp_users ON wp_users.ID = post_author WHERE post_type = 'post' AND post_status = 'publish'`;
const TAG_NAMES = `
  SELECT name FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE taxonomy = 'post_tag'`;

export const seed = (app) =>
  app.runPhp(`
    foreach (json_decode('${JSON.stringify(WRITERS)}') as $login => $name) {
      wp_insert_user(['user_login' => $login, 'user_pass' => wp_generate_password(),
        'user_email' => "$login@example.test", 'display_name' => $name, 'role' => 'author']);
    }
    foreach (${JSON.stringify(TAGS)} as $name) wp_insert_term($name, 'post_tag');
  `);

export const moreState = async ({ query }) => ({
  ...keyed("author of", await query(AUTHORS)),
  ...keyed("tag", await query(TAG_NAMES)),
});

export const errands = [
  {
    name: "credit a post to another author",
    task: ({ author, title }) => `Make ${author} the author of the post "${title}".`,
    columns: ["author", "title"],
    recorded: ["Nora Quinn", "Rye bread"],
    replayed: [
      ["Pavel Novak", "New oven"],
      ["Ruth Adler", "Easter fair"],
      ["Pavel Novak", "Sourdough basics"],
    ],
    async run(page, { author, title }) {
      await page.click("link", "Posts");
      await page.hover("link", `“${title}” (Edit)`);
      await page.click("button", `Quick edit “${title}” inline`);
      const [option] = await page.see(new RegExp(`${author} \\(\\w+\\)`), author);
      await page.fill([[["combobox", "Author"], option]], ["button", "Update"]);
      await page.find("link", author);
    },
    changes: ({ author, title }) => ({ [`author of ${title}`]: { author } }),
  },
  {
    name: "jot down a draft",
    task: ({ title, text }) => `Save a draft post called "${title}", with the text: ${text}`,
    columns: ["title", "text"],
    recorded: ["Pumpkin loaf", "Ask the farm when the first crop is due."],
    replayed: [
      ["Baking classes", "Six places, on Saturday mornings."],
      ["Meet our miller", "We'll need photos of the wheel."],
      ["Delivery by bike", "Within 3 miles of the shop."],
    ],
    async run(page, { title, text }) {
      await page.fill(
        [
          [["textbox", "Title"], title],
          [["textbox", "Content"], text],
        ],
        ["button", "Save Draft"],
      );
      await page.find("link", new RegExp(title));
    },
    changes: ({ title, text }) => ({
      [`post ${title}`]: {
        type: "post",
        status: "draft",
        terms: "Uncategorized",
        content: [["paragraph", text]],
      },
    }),
  },
  {
    name: "delete a tag",
    task: ({ tag }) => `We don't use the tag "${tag}" any more. Delete it.`,
    columns: ["tag"],
    recorded: ["Lockdown"],
    replayed: [["Old shop"], ["Click and collect"], ["Jubilee"]],
    async run(page, { tag }) {
      await page.click("link", "Posts");
      await page.click("link", "Tags");
      await page.hover("link", `“${tag}” (Edit)`);
      await page.click(/^(link|button)$/, `Delete “${tag}”`);
      await page.acceptDialog();
    },
    changes: ({ tag }) => ({ [`tag ${tag}`]: "gone" }),
  },
];
