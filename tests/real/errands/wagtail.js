import { startWagtail } from "../apps/wagtail.js";
import { keyed } from "../judge.js";

// A page's path is its parent's with four more characters.
const PAGES = `
  SELECT page.title AS name, parent.title AS parent, page.live, article.date,
    person.name AS author, article.body
  FROM wagtailcore_page AS page
  JOIN wagtailcore_page AS parent ON parent.path = substr(page.path, 1, length(page.path) - 4)
  LEFT JOIN museum_article AS article ON article.page_ptr_id = page.id
  LEFT JOIN museum_person AS person ON person.id = article.author_id ORDER BY page.id`;
const REDIRECTS = `
  SELECT old_path AS name, title AS page, redirect_link AS link, is_permanent AS permanent
  FROM wagtailredirects_redirect AS redirect
  LEFT JOIN wagtailcore_page AS page ON page.id = redirect_page_id
  WHERE NOT automatically_created ORDER BY redirect.id`;
const DOCUMENTS = `
  SELECT replace(file, 'documents/', '') AS name, title, collection.name AS collection
  FROM wagtaildocs_document AS document
  JOIN wagtailcore_collection AS collection ON collection.id = collection_id ORDER BY document.id`;
const DESCRIPTIONS = `
  SELECT title AS name, search_description AS text FROM wagtailcore_page
  WHERE search_description != '' ORDER BY id`;
const DRAFTS = `
  SELECT title AS name, slug FROM wagtailcore_page
  WHERE NOT live AND first_published_at IS NULL ORDER BY id`;
const PEOPLE = "SELECT name, job, phone FROM museum_person ORDER BY id";

async function stateOf({ query }) {
  // The editor gives each paragraph a random key.
  const pages = (await query(PAGES)).map(({ body, ...page }) => ({
    ...page,
    body: body?.replace(/ data-block-key="\w+"/g, ""),
  }));
  return {
    ...keyed("page", pages),
    ...keyed("description of", await query(DESCRIPTIONS)),
    ...keyed("draft", await query(DRAFTS)),
    ...keyed("redirect", await query(REDIRECTS)),
    ...keyed("document", await query(DOCUMENTS)),
    ...keyed("person", await query(PEOPLE)),
  };
}

export const wagtail = { title: "Wagtail", start: startWagtail, stateOf };
