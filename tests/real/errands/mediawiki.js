import { startMediaWiki } from "../apps/mediawiki.js";
import { keyed } from "../judge.js";

const spaced = (column) => `replace(${column}, '_', ' ')`;
const titleOf = (table) => `
  CASE ${table}_namespace WHEN 0 THEN '' WHEN 1 THEN 'Talk:' WHEN 2 THEN 'User:'
    WHEN 3 THEN 'User talk:' WHEN 6 THEN 'File:' WHEN 14 THEN 'Category:'
    ELSE ${table}_namespace || ':' END || ${spaced(`${table}_title`)}`;

// The editor is that of the last change to the text: moving or protecting adds a revision too.
const PAGES = `
  SELECT ${titleOf("page")} AS name, CAST(old_text AS TEXT) AS text,
    (SELECT CAST(actor_name AS TEXT) FROM revision JOIN actor ON actor_id = rev_actor
      WHERE rev_id = slot_origin) AS editor,
    (SELECT CAST(comment_text AS TEXT) FROM revision_comment_temp
      JOIN comment ON comment_id = revcomment_comment_id
      WHERE revcomment_rev = slot_origin) AS summary,
    (SELECT ifnull(group_concat(rule, ', '), '') FROM (
      SELECT pr_type || '=' || pr_level || ' until ' || pr_expiry AS rule
      FROM page_restrictions WHERE pr_page = page_id ORDER BY rule)) AS protection
  FROM page JOIN slots ON slot_revision_id = page_latest
    JOIN content ON content_id = slot_content_id
    JOIN text ON old_id = CAST(substr(content_address, 4) AS INTEGER)`;
const REASONS = `
  SELECT log_type || ' ' || ${titleOf("log")} AS name, CAST(comment_text AS TEXT) AS reason
  FROM logging JOIN comment ON comment_id = log_comment_id
  WHERE log_type IN ('block', 'delete', 'move', 'protect', 'rights') ORDER BY log_id`;
const USERS = `
  SELECT CAST(user_name AS TEXT) AS name,
    (SELECT ifnull(group_concat(membership, ', '), '') FROM (
      SELECT ug_group || ifnull(' until ' || ug_expiry, '') AS membership
      FROM user_groups WHERE ug_user = user_id ORDER BY membership)) AS groups
  FROM user`;
const dayOf = (column) =>
  `julianday(printf('%s-%s-%s',
    substr(${column}, 1, 4), substr(${column}, 5, 2), substr(${column}, 7, 2)))`;
const BLOCKS = `
  SELECT CAST(ipb_address AS TEXT) AS name, ipb_sitewide AS sitewide,
    CAST(${dayOf("ipb_expiry")} - ${dayOf("ipb_timestamp")} AS INTEGER) AS days
  FROM ipblocks WHERE NOT ipb_auto`;
const FILES = `SELECT ${spaced("img_name")} AS name, img_size AS size FROM image`;

// The watchlist is left out: by default, most forms add their page to it.
const stateOf = async ({ query }) => ({
  ...keyed("page", await query(PAGES)),
  ...keyed("log of", await query(REASONS)),
  ...keyed("user", await query(USERS)),
  ...keyed("block of", await query(BLOCKS)),
  ...keyed("file", await query(FILES)),
});

/** Enter would open the page or list matches, by whether the box's script has loaded yet. */
export async function searchFor(page, title) {
  await page.type("searchbox", /^Search/, title);
  await page.click("button", "Go");
}

export async function chooseFromMore(page, action) {
  await page.click("button", "More");
  await page.click("link", action);
}

export async function openSpecialPage(page, name) {
  await page.click("link", "Special pages");
  await page.click("link", name);
}

export const mediawiki = { title: "MediaWiki", start: startMediaWiki, stateOf };
