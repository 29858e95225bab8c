import { startRedmine } from "../apps/redmine.js";
import { keyed } from "../judge.js";

const nameOf = (table, id) => `ifnull((SELECT name FROM ${table} WHERE id = ${id}), '')`;
const person = (id) =>
  `ifnull((SELECT firstname || ' ' || lastname FROM users WHERE id = ${id}), '')`;

// A new issue starts on the day that it is made, so the start date is left out.
const ISSUES = `
  SELECT subject AS name, CAST(i.id AS TEXT) AS number, ifnull(description, '') AS description,
    ${nameOf("projects", "i.project_id")} AS project,
    ${nameOf("trackers", "i.tracker_id")} AS tracker,
    ${nameOf("issue_statuses", "i.status_id")} AS status,
    ${nameOf("enumerations", "i.priority_id")} AS priority,
    ${nameOf("versions", "i.fixed_version_id")} AS version,
    ${person("i.assigned_to_id")} AS assignee, ifnull(due_date, '') AS due,
    done_ratio AS done, estimated_hours AS estimate, i.parent_id AS parent, is_private AS private
  FROM issues i ORDER BY i.id`;
const NOTES = `
  SELECT journalized_id AS name, notes AS text, private_notes AS private FROM journals
  WHERE notes != '' ORDER BY id`;
const TIME = `
  SELECT ifnull(issue_id, 'no issue') || ' by ' || ${person("t.user_id")} AS name, hours,
    ${nameOf("projects", "t.project_id")} AS project,
    ${nameOf("enumerations", "t.activity_id")} AS activity, ifnull(comments, '') AS comment
  FROM time_entries t ORDER BY t.id`;
// A file is stored as soon as it is chosen, but belongs to nothing until its form is sent.
const ATTACHMENTS = `
  SELECT filename AS name, container_type || ' ' || container_id AS parent,
    ifnull(description, '') AS description, filesize AS size
  FROM attachments WHERE container_id IS NOT NULL ORDER BY id`;
const USERS = `
  SELECT firstname || ' ' || lastname AS name, login, address AS email, admin,
    CASE status WHEN 1 THEN 'active' WHEN 3 THEN 'locked' ELSE 'registered' END AS status
  FROM users JOIN email_addresses ON user_id = users.id AND is_default ORDER BY users.id`;
const MEMBERS = `
  SELECT ${person("m.user_id")} || ' of ' || ${nameOf("projects", "m.project_id")} AS name,
    group_concat(${nameOf("roles", "r.role_id")}, ', ') AS roles
  FROM members m JOIN member_roles r ON member_id = m.id GROUP BY m.id`;
const VERSIONS = `
  SELECT v.name, ${nameOf("projects", "v.project_id")} AS project, v.status,
    ifnull(effective_date, '') AS due, v.description
  FROM versions v ORDER BY v.id`;
const PROJECTS = "SELECT name, identifier, description, status, is_public FROM projects";

const stateOf = async ({ query }) => ({
  ...keyed("issue", await query(ISSUES)),
  ...keyed("note on", await query(NOTES)),
  ...keyed("time on", await query(TIME)),
  ...keyed("attachment", await query(ATTACHMENTS)),
  ...keyed("user", await query(USERS)),
  ...keyed("member", await query(MEMBERS)),
  ...keyed("version", await query(VERSIONS)),
  ...keyed("project", await query(PROJECTS)),
});

/** The search box goes straight to an issue whose number it is given. */
export const searchFor = (page, words) =>
  page.type("textbox", /^Search/, words, { pressEnter: true });

export async function openProject(page, project) {
  await page.click("link", "Projects");
  await page.click("link", project);
}

export async function openUsers(page) {
  await page.click("link", "Administration");
  await page.click("link", "Users");
}

export const redmine = { title: "Redmine", start: startRedmine, stateOf };
