import { keyed } from "../../judge.js";

const WRITERS = `
  SELECT post_title AS name, user_login AS login FROM wp_posts
  LEFT JOIN wp_users ON wp_users.ID = post_author
  WHERE post_type = 'post' AND post_status != 'auto-draft'`;
const SLUGS = `
  SELECT name, slug FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE taxonomy = 'category'`;

export const seed = (app) =>
  app.runPhp(`
    foreach (['Hot cross buns', 'Loyalty stamps', 'Baking class', 'Flour prices', 'Old rota'] as $title) {
      wp_trash_post(wp_insert_post(['post_title' => $title, 'post_content' => "About $title.",
        'post_author' => 1, 'post_status' => 'publish']));
    }
    $posts = ['akemp' => ['Oat biscuits'], 'bnoor' => ['Plum tart', 'Apple cake'],
      'cwebb' => ['Seeded rolls'], 'dlund' => ['Lemon slices', 'Cheese straws'],
      'eroth' => [], 'fpike' => [], 'gsoto' => []];
    foreach ($posts as $login => $titles) {
      $id = wp_insert_user(['user_login' => $login, 'user_email' => "$login@example.test",
        'user_pass' => wp_generate_password(), 'role' => 'author']);
      foreach ($titles as $title) {
        wp_insert_post(['post_title' => $title, 'post_content' => "About $title.",
          'post_author' => $id, 'post_status' => 'publish']);
      }
    }
  `);

export const moreState = async ({ query }) => ({
  ...keyed("writer of", await query(WRITERS)),
  ...keyed("slug of", await query(SLUGS)),
});

const rowsIn = (state, keep, change) =>
  Object.fromEntries(
    Object.keys(state)
      .filter((key) => keep(state[key]))
      .map((key) => [key, change]),
  );

export const errands = [
  {
    name: "bring a post back from the trash",
    task: ({ title }) => `I trashed the post "${title}" by mistake. Restore it.`,
    columns: ["title"],
    recorded: ["Loyalty stamps"],
    replayed: [["Baking class"], ["Hot cross buns"], ["Flour prices"]],
    async run(page, { title }) {
      await page.click("link", "Posts");
      await page.click("link", /^Trash \(/);
      await page.hover("checkbox", `Select ${title}`);
      await page.click("link", `Restore “${title}” from the Trash`);
      await page.see("1 post restored from the Trash");
    },
    // WordPress restores every post as a draft.
    changes: ({ title }) => ({ [`post ${title}`]: { status: "draft" } }),
  },
  {
    name: "rename a category",
    task: ({ name, newName, slug }) =>
      `Rename the category ${name} to "${newName}", and change its slug to ${slug}.`,
    columns: ["name", "newName", "slug"],
    recorded: ["Offers", "Special deals", "bargains"],
    replayed: [
      ["Events", "What's on", "diary"],
      ["Recipes", "Bake at home", "home-baking"],
      ["News", "From the shop", "updates"],
    ],
    async run(page, { name, newName, slug }) {
      await page.click("link", "Posts");
      await page.click("link", "Categories");
      await page.click("link", `“${name}” (Edit)`);
      await page.fill(
        [
          [["textbox", "Name"], newName],
          [["textbox", "Slug"], slug],
        ],
        ["button", "Update"],
      );
      await page.see("Category updated");
    },
    changes: ({ name, newName, slug }, before) => ({
      [`category ${name}`]: "gone",
      [`slug of ${name}`]: "gone",
      [`category ${newName}`]: before[`category ${name}`],
      [`slug of ${newName}`]: { slug },
      ...rowsIn(before, ({ terms }) => terms === name, { terms: newName }),
    }),
  },
  {
    name: "remove a leaver and keep their posts",
    task: ({ leaver, heir }) =>
      `${leaver} has left. Delete that user, and give the posts to ${heir}.`,
    columns: ["leaver", "heir"],
    recorded: ["bnoor", "fpike"],
    replayed: [
      ["dlund", "eroth"],
      ["akemp", "gsoto"],
      ["cwebb", "eroth"],
    ],
    async run(page, { leaver, heir }) {
      await page.click("link", "Users");
      await page.hover("link", leaver);
      await page.click("link", "Delete", leaver);
      await page.click("radio", /^Attribute all content/);
      await page.fill([[["combobox", /^/], `${heir} (${heir})`]], ["button", "Confirm Deletion"]);
      await page.see("User deleted");
    },
    changes: ({ leaver, heir }, before) => ({
      [`user ${leaver}`]: "gone",
      ...rowsIn(before, ({ login }) => login === leaver, { login: heir }),
    }),
  },
];
