import { openComments } from "../../errands/wordpress.js";
import { keyed } from "../../judge.js";

const TAGS = `
  SELECT name, slug, description FROM wp_terms JOIN wp_term_taxonomy USING (term_id)
  WHERE taxonomy = 'post_tag'`;
const CUSTOMERS = {
  "Judith Crane": "jc.home@example.test",
  "Kofi Mensah": "kofi77@example.test",
  "Lucia Ferro": "l.ferro@example.test",
  "Martin Hale": "thehales@example.test",
};

export const seed = (app) =>
  app.runPhp(`
    foreach (['Christmas orders', 'Saturday job', 'Market stall', 'Hampers', 'Our story'] as $title) {
      wp_insert_post(['post_type' => 'page', 'post_title' => $title, 'post_author' => 1,
        'post_content' => "<!-- wp:paragraph -->\\n<p>About $title.</p>\\n<!-- /wp:paragraph -->",
        'post_status' => 'publish', 'post_date' => '2024-05-06 09:00:00']);
    }
    $post = get_page_by_title('Gift cards', OBJECT, 'post')->ID;
    $day = 10;
    foreach (json_decode('${JSON.stringify(CUSTOMERS)}') as $name => $email) {
      $day++;
      wp_insert_comment(['comment_post_ID' => $post, 'comment_author' => $name,
        'comment_author_email' => $email, 'comment_content' => "Can I collect one on the {$day}th?",
        'comment_date' => "2024-12-$day 12:00:00"]);
    }
  `);

export const moreState = async ({ query }) => keyed("tag", await query(TAGS));

export const errands = [
  {
    name: "add a tag with a description",
    task: ({ name, slug, description }) =>
      `Add the tag "${name}", with the slug ${slug} and the description "${description}"`,
    columns: ["name", "slug", "description"],
    recorded: ["Gluten free", "no-wheat", "Baked on a separate bench."],
    replayed: [
      ["Vegan", "plant-based", "No eggs, milk or honey."],
      ["Children's parties", "kids", "Cakes for ages 3 to 12."],
      ["Crème brûlée", "custards", "Made on Fridays."],
    ],
    async run(page, { name, slug, description }) {
      await page.click("link", "Posts");
      await page.click("link", "Tags");
      await page.fill(
        [
          [["textbox", "Name"], name],
          [["textbox", "Slug"], slug],
          [["textbox", "Description"], description],
        ],
        ["button", "Add New Tag"],
      );
      await page.see("Tag added");
    },
    changes: ({ name, slug, description }) => ({ [`tag ${name}`]: { slug, description } }),
  },
  {
    name: "look up a commenter's email",
    task: ({ name }) => `${name} left us a comment. What email address came with it?`,
    columns: ["name"],
    recorded: ["Kofi Mensah"],
    replayed: [["Martin Hale"], ["Judith Crane"], ["Lucia Ferro"]],
    async run(page, { name }) {
      await openComments(page);
      await page.type("searchbox", /^Search Comments/, name, { pressEnter: true });
      return `It is ${(await page.find("link", /@example\.test$/)).name}.`;
    },
    changes: () => ({}),
    answer: ({ name }) => CUSTOMERS[name],
  },
  {
    name: "take a page back to draft",
    task: ({ title }) => `The page "${title}" is out of date. Switch it back to a draft.`,
    columns: ["title"],
    recorded: ["Saturday job"],
    replayed: [["Hampers"], ["Christmas orders"], ["Market stall"]],
    async run(page, { title }) {
      await page.click("link", "Pages");
      await page.click("link", `“${title}” (Edit)`);
      // The editor greets its user the first time.
      await page.click("button", "Close dialog");
      await page.click("button", "Switch to draft");
      await page.click("button", "OK");
      await page.see("reverted to draft");
    },
    changes: ({ title }) => ({ [`post ${title}`]: { status: "draft" } }),
  },
];
