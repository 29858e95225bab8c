import { PICTURE } from "../../errands/wordpress.js";
import { keyed } from "../../judge.js";

const IMAGES = `
  SELECT replace(file, 'original_images/', '') AS name, title, description, collection_id,
    (SELECT group_concat(tag.name) FROM taggit_taggeditem AS item
      JOIN taggit_tag AS tag ON tag.id = tag_id WHERE object_id = image.id) AS tags
  FROM wagtailimages_image AS image ORDER BY image.id`;
const ROOT_COLLECTION = 1;
/** Wagtail warns of a file with the same bytes as one it has, so each ends with its own name. */
const FILES = Object.fromEntries(
  ["img41.png", "img58.png", "scan7.png", "dsc12.png"].map((name) => [
    name,
    Buffer.concat([PICTURE, Buffer.from(name)]),
  ]),
);

export const moreState = async ({ query }) => keyed("image", await query(IMAGES));

const search = (page, title) => page.type("textbox", "Search term", title, { pressEnter: true });

export const errands = [
  {
    name: "replace a page's text",
    task: ({ title, text }) =>
      `Replace the text of the page "${title}" with "${text}" Then publish it.`,
    columns: ["title", "text"],
    recorded: ["Opening hours", "We open daily from ten to five."],
    replayed: [
      ["Ticket prices", "Adults pay £9, and children go free."],
      ["Group bookings", "Please ring two weeks ahead."],
      ["Tea room", "It's shut until Easter."],
    ],
    async run(page, { title, text }) {
      await search(page, title);
      await page.click("link", title);
      await page.type("textbox", "Body", text);
      await page.click("button", "More actions");
      await page.click("button", "Publish");
      await page.see("has been published");
    },
    changes: ({ title, text }) => ({
      // The editor may store an apostrophe as an entity.
      [`page ${title}`]: {
        body: new RegExp(`^<p>${text.replaceAll(".", "\\.").replaceAll("'", "('|&#x27;)")}</p>$`),
      },
    }),
  },
  {
    name: "delete an old page",
    task: ({ title }) => `The page "${title}" is no longer needed. Delete it.`,
    columns: ["title"],
    recorded: ["Lift out of order"],
    replayed: [["Shop sale"], ["Winter lecture"], ["Smugglers"]],
    async run(page, { title }) {
      await search(page, title);
      await page.click("button", `More options for '${title}'`);
      await page.click("link", `Delete page '${title}'`);
      await page.click("button", /^Yes, delete/);
      await page.see("deleted");
    },
    changes: ({ title }) => ({ [`page ${title}`]: "gone" }),
  },
  {
    name: "add a photo with a tag",
    task: ({ file, title, tag }) =>
      `Add ${file} to the images, titled "${title}", and tag it ${tag}.`,
    files: FILES,
    columns: ["file", "title", "tag"],
    recorded: ["img41.png", "The quay at low tide", "outdoors"],
    replayed: [
      ["img58.png", "A captain's sextant", "instruments"],
      ["scan7.png", "Regatta poster, 1926", "prints"],
      ["dsc12.png", "Our new café", "building"],
    ],
    async run(page, { file, title, tag }) {
      await page.click("link", "Images");
      await page.click("link", "Add an image");
      await page.upload("file", "", [file]);
      await page.type("textbox", /^Title/, title);
      await page.type(/^(textbox|combobox)$/, /^(Tags|$)/, tag, { pressEnter: true });
      await page.click("button", "Update");
      await page.see("Image updated");
    },
    changes: ({ file, title, tag }) => ({
      [`image ${file}`]: { title, description: "", collection_id: ROOT_COLLECTION, tags: tag },
    }),
    // A file is stored at once, and titled after its name.
    halfWay: ({ file }) => ({
      [`image ${file}`]: { title: new RegExp(`^${file.split(".")[0]}`), tags: null },
    }),
  },
];
