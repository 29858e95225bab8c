import { startTrac } from "../apps/trac.js";
import { keyed } from "../judge.js";

const TICKETS = `
  SELECT summary AS name, CAST(id AS TEXT) AS number, description, type, component, priority,
    reporter, owner, status, ifnull(resolution, '') AS resolution,
    ifnull(milestone, '') AS milestone, keywords, cc
  FROM ticket ORDER BY id`;
// Each change of a ticket comes with a comment, which may be empty.
const COMMENTS = `
  SELECT ticket AS name, newvalue AS text FROM ticket_change
  WHERE field = 'comment' AND newvalue != '' ORDER BY time`;
const ATTACHMENTS = `
  SELECT filename AS name, type || ' ' || id AS parent, description, size
  FROM attachment ORDER BY time`;
const MILESTONES = `
  SELECT name, date(nullif(due, 0) / 1000000, 'unixepoch') AS due, completed, description
  FROM milestone`;
const PAGES = "SELECT name, max(version) AS version, text FROM wiki GROUP BY name";

const stateOf = async ({ query }) => ({
  ...keyed("ticket", await query(TICKETS)),
  ...keyed("comment on", await query(COMMENTS)),
  ...keyed("attachment", await query(ATTACHMENTS)),
  ...keyed("milestone", await query(MILESTONES)),
  ...keyed("page", await query(PAGES)),
  ...keyed("component", await query("SELECT name, owner FROM component")),
  ...keyed("report", await query("SELECT title AS name, query FROM report")),
});

export const addWikiPages = (app, texts) =>
  app.execute(
    Object.entries(texts)
      .map(
        ([name, text]) => `INSERT INTO wiki (name, version, time, author, text, comment, readonly)
          VALUES ('${name}', 1, unixepoch('now', '-30 days') * 1000000, 'bruno', '${text}', '', 0);`,
      )
      .join("\n"),
  );

export const trac = { title: "Trac", start: startTrac, stateOf };
