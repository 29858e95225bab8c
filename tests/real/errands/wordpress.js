import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { startWordPress } from "../apps/wordpress.js";
import { keyed } from "../judge.js";

export const PICTURE = await readFile(new URL("../../../icons/128x128.png", import.meta.url));

// Opening the dashboard or the editor makes an empty draft, and saving makes a revision.
const POSTS = `
  SELECT post_title AS name, post_type AS type, post_status AS status, post_content AS content,
    (SELECT group_concat(name ORDER BY name) FROM wp_term_relationships
      JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id)
      WHERE object_id = ID) AS terms
  FROM wp_posts WHERE post_type IN ('post', 'page', 'attachment') AND post_status != 'auto-draft'`;
const COMMENTS = `
  SELECT comment_content AS name, comment_author AS author, comment_approved AS approved
  FROM wp_comments ORDER BY comment_ID`;
const REPLIES = `
  SELECT reply.comment_content AS name, parent.comment_content AS parent FROM wp_comments AS reply
  JOIN wp_comments AS parent ON parent.comment_ID = reply.comment_parent ORDER BY reply.comment_ID`;
const ALT_TEXTS = `
  SELECT post_title AS name, meta_value AS text FROM wp_postmeta JOIN wp_posts ON ID = post_id
  WHERE meta_key = '_wp_attachment_image_alt' AND meta_value != '' ORDER BY ID`;
const CATEGORIES = `
  SELECT term.name, parent.name AS parent FROM wp_terms AS term
  JOIN wp_term_taxonomy AS place USING (term_id)
  LEFT JOIN wp_terms AS parent ON parent.term_id = place.parent WHERE taxonomy = 'category'`;
const CLOSED = `
  SELECT post_title AS name FROM wp_posts
  WHERE post_type = 'post' AND post_status != 'auto-draft' AND comment_status = 'closed'`;
const SCHEDULED = `
  SELECT post_title AS name, date_format(post_date, '%Y-%m-%d %H:%i') AS time FROM wp_posts
  WHERE post_status = 'future'`;
const FEATURED = `
  SELECT post.post_title AS name, picture.post_title AS picture FROM wp_postmeta
  JOIN wp_posts AS post ON post.ID = post_id JOIN wp_posts AS picture ON picture.ID = meta_value
  WHERE meta_key = '_thumbnail_id'`;
const STICKY = `
  SELECT post_title AS name FROM wp_posts JOIN wp_options ON option_name = 'sticky_posts'
  WHERE option_value REGEXP concat('[{;]i:[0-9]+;i:', ID, ';(i:[0-9]+;i:[0-9]+;)*}')`;
const USERS = `
  SELECT user_login AS name, user_email AS email, display_name AS shown, meta_value AS roles
  FROM wp_users JOIN wp_usermeta ON user_id = ID WHERE meta_key = 'wp_capabilities'`;
const OPTIONS = `
  SELECT option_name AS name, option_value AS value FROM wp_options WHERE option_name IN
    ('blogname', 'blogdescription', 'users_can_register', 'default_role', 'start_of_week')`;

/** A post's blocks, each as its kind and its text. The markup holds ids that vary. */
const blocksOf = (content) =>
  [...content.matchAll(/<!-- wp:(\S+) [^]*?-->([^]*?)<!-- \/wp:\1 -->/g)].map(([, kind, html]) => [
    kind,
    /src="[^"]*\/([^"]+)"/.exec(html)?.[1] ?? html.replace(/<[^>]*>/g, "").trim(),
  ]);

async function stateOf({ query }) {
  const posts = (await query(POSTS)).map(({ content, ...post }) => ({
    ...post,
    content: content.includes("<!-- wp:") ? blocksOf(content) : content,
  }));
  return {
    ...keyed("post", posts),
    ...keyed("comment", await query(COMMENTS)),
    ...keyed("reply", await query(REPLIES)),
    ...keyed("alt text of", await query(ALT_TEXTS)),
    ...keyed("category", await query(CATEGORIES)),
    ...keyed("comments closed on", await query(CLOSED)),
    ...keyed("schedule of", await query(SCHEDULED)),
    ...keyed("featured image of", await query(FEATURED)),
    ...keyed("sticky", await query(STICKY)),
    ...keyed("user", await query(USERS)),
    ...keyed("option", await query(OPTIONS)),
  };
}

export const openComments = (page) => page.click("link", /^Comments \d+/);

export async function addCategory(page, values) {
  await page.click("link", "Posts");
  await page.click("link", "Categories");
  await page.fill(values, ["button", "Add New Category"]);
}

const errands = [
  {
    name: "quick-edit one post",
    task: `Move the post "Spring menu" from News to Offers, and make it a draft.`,
    async run(page) {
      await page.click("link", "Posts");
      await page.hover("link", "“Spring menu” (Edit)");
      await page.click("button", "Quick edit “Spring menu” inline");
      await page.fill(
        [
          [["checkbox", "News"], "false"],
          [["checkbox", "Offers"], "true"],
          [["combobox", "Status"], "Draft"],
        ],
        ["button", "Update"],
      );
      await page.see(/Spring menu\W+Draft/);
    },
    changes: { "post Spring menu": { status: "draft", terms: "Offers" } },
  },
  {
    name: "trash one author's comments",
    task: "Move all the comments that CheapPills wrote to the trash.",
    async run(page) {
      await openComments(page);
      await page.type("searchbox", /^Search Comments/, "CheapPills", { pressEnter: true });
      const [, count] = await page.see(/(\d+) items/);
      const boxes = (row) => page.all("checkbox", "Select comment", row);
      await page.readUntil("every comment found", () => boxes().length >= Number(count));
      // The search also finds a comment that only mentions the name.
      const ticks = boxes(/^\W*CheapPills/).map(({ role, name, row }) => [
        [role, name, row],
        "true",
      ]);
      const action = [["combobox", "Select bulk action"], "Move to Trash"];
      await page.fill([...ticks, action], ["button", "Apply"]);
      await page.see("3 comments moved to the Trash");
    },
    changes: Object.fromEntries(
      [0, 8, 16].map((number) => [`comment Comment number ${number}.`, { approved: "trash" }]),
    ),
  },
  {
    name: "publish a post with blocks and a picture",
    task: `Publish the post "Open day", with the paragraph "Come and see the ovens.", then the
      heading "Where", then the picture map.png.`,
    files: { "map.png": PICTURE },
    async run(page) {
      await page.click("link", "Posts");
      await page.click("link", "Add New");
      // The editor greets its user the first time.
      await page.click("button", "Close dialog");
      await page.type("textbox", "Add title", "Open day", { pressEnter: true });
      await page.type("textbox", /^Empty block/, "Come and see the ovens.");
      await page.click("button", "Toggle block inserter");
      await page.click("option", "Heading");
      await page.type("textbox", /Heading/, "Where");
      await page.click("button", "Toggle block inserter");
      await page.click("option", "Image");
      await page.upload("button", "Upload", ["map.png"]);
      await page.see("its file name is map.png");
      await page.click("button", "Publish");
      await page.see("Are you ready to publish?");
      // The panel's own button lies over the one that opened it.
      await page.click("button", "Publish", /^(?!Editor top bar)/);
      await page.see("is now live");
    },
    changes: {
      "post Open day": {
        type: "post",
        status: "publish",
        terms: "Uncategorized",
        content: [
          ["paragraph", "Come and see the ovens."],
          ["heading", "Where"],
          ["image", "map.png"],
        ],
      },
      "post map": { type: "attachment", status: "inherit", terms: null, content: "" },
    },
  },
  {
    name: "approve a comment from its row",
    task: "Approve the comment by Tom Berg on Rye bread that asks to remove spam.",
    async run(page) {
      await openComments(page);
      await page.type("searchbox", /^Search Comments/, "Please remove", { pressEnter: true });
      await page.hover("link", "tom@example.test");
      await page.click(/^(link|button)$/, "Approve this comment");
      await page.find(/^(link|button)$/, "Unapprove this comment");
    },
    changes: { "comment Please remove the CheapPills spam here.": { approved: "1" } },
  },
  {
    name: "add a category under another",
    task: "Add the category Cakes under Recipes.",
    async run(page) {
      await addCategory(page, [
        [["textbox", "Name"], "Cakes"],
        [["combobox", "Parent Category"], "Recipes"],
      ]);
      await page.find("link", /Cakes/);
    },
    changes: { "category Cakes": { parent: "Recipes" } },
  },
  {
    name: "say why a category is refused",
    task: "Add the category News. If that is refused, tell me why.",
    async run(page) {
      await addCategory(page, [[["textbox", "Name"], "News"]]);
      return (await page.see(/A term with [^."]*/))[0];
    },
    check: async ({ found }) => assert.match(found, /the name provided already exists/),
  },
  {
    name: "change two settings",
    task: `Set the site's tagline to "Bread & butter", and start its week on Sunday.`,
    async run(page) {
      await page.click("link", "Settings");
      await page.fill(
        [
          [["textbox", "Tagline"], "Bread & butter"],
          [["combobox", "Week Starts On"], "Sunday"],
        ],
        ["button", "Save Changes"],
      );
      await page.see("Settings saved");
    },
    changes: {
      "option blogdescription": { value: "Bread &amp; butter" },
      "option start_of_week": { value: "0" },
    },
  },
];

export const wordpress = { title: "WordPress", start: startWordPress, stateOf, errands };
