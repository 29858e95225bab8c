import { startRoundup } from "../apps/roundup.js";
import { keyed } from "../judge.js";

/** What an issue links to in one of its lists, as sorted names with commas between. */
const listOf = (property, table, column) => `
  (SELECT ifnull(group_concat(value), '') FROM (
    SELECT it.${column} AS value FROM issue_${property} JOIN ${table} it ON it.id = linkid
    WHERE nodeid = issue.id ORDER BY 1))`;

const ISSUES = `
  SELECT CAST(id AS TEXT) AS name, _title AS title,
    (SELECT _name FROM _priority WHERE id = issue._priority) AS priority,
    (SELECT _name FROM _status WHERE id = issue._status) AS status,
    ifnull((SELECT _username FROM _user WHERE id = issue._assignedto), '') AS assignee,
    ${listOf("nosy", "_user", "_username")} AS nosy,
    ${listOf("keyword", "_keyword", "id")} AS keywords,
    ${listOf("superseder", "_issue", "id")} AS superseder
  FROM _issue issue WHERE __retired__ = 0 ORDER BY id`;
const NOTES = "SELECT nodeid AS issue, linkid AS id FROM issue_messages ORDER BY linkid + 0";
const FILES = `
  SELECT nodeid AS issue, id, _name AS name FROM issue_files JOIN _file ON id = linkid ORDER BY id`;
const USERS = `
  SELECT _username AS name, ifnull(_realname, '') AS fullName, ifnull(_address, '') AS email,
    ifnull(_phone, '') AS phone, ifnull(_organisation, '') AS organisation, _roles AS roles,
    ifnull(_timezone, '') AS timezone, ifnull(_alternate_addresses, '') AS otherEmails
  FROM _user WHERE __retired__ = 0`;
const KEYWORDS = "SELECT _name AS name, id FROM _keyword WHERE __retired__ = 0";
const QUERIES = "SELECT _name AS name, _url AS url FROM _query WHERE __retired__ = 0";

async function stateOf({ query, contentOf }) {
  const notes = [];
  for (const { issue, id } of await query(NOTES)) {
    // The form breaks long lines.
    notes.push({ name: issue, text: (await contentOf("msg", id)).replace(/\s+/g, " ").trim() });
  }
  const files = [];
  for (const { issue, id, name } of await query(FILES)) {
    files.push({ name: `${name} on ${issue}`, text: await contentOf("file", id) });
  }
  return {
    ...keyed("issue", await query(ISSUES)),
    ...keyed("note on", notes),
    ...keyed("file", files),
    ...keyed("user", await query(USERS)),
    ...keyed("keyword", await query(KEYWORDS)),
    ...keyed("query", await query(QUERIES)),
  };
}

export const roundup = { title: "Roundup", start: startRoundup, stateOf };

/** The number of the issue with this title. */
export const numberOf = (title, state) =>
  Object.keys(state)
    .find((key) => key.startsWith("issue ") && state[key].title === title)
    .slice("issue ".length);

/** An issue's nosy list, once `login` is on it. */
export const nosyWith = (login, { nosy }) =>
  [...new Set([...nosy.split(","), login])].filter(Boolean).sort().join();

export const showIssue = (page, number) =>
  page.fill([[["textbox", "", "Main"], number]], ["button", "Show issue:"]);
