import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join, resolve } from "node:path";
import { freePorts } from "../../support/ports.js";
import { PASSWORD, USER } from "./account.js";
import { COLLEAGUES, seed } from "./gitea-seed.js";
import { hostApp, tool } from "./host.js";

function program() {
  const { GITEA } = process.env;
  if (GITEA) return GITEA.includes("/") ? resolve(GITEA) : GITEA;
  return existsSync(tool("gitea/bin/gitea")) ? tool("gitea/bin/gitea") : "gitea";
}

// The database serves as the issue index, since the default one lags behind a change.
const settings = (folder, port) => `
RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 10000
[repository]
ROOT = ${folder}/repositories
[indexer]
ISSUE_INDEXER_TYPE = db
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`;

/** Gitea, with the repository alice/shop. */
export const startGitea = () =>
  hostApp("gitea", async ({ folder, run, serve, querySqlite }) => {
    const [port] = await freePorts(1);
    const url = `http://127.0.0.1:${port}/`;
    await writeFile(join(folder, "app.ini"), settings(folder, port));
    const place = ["--config", join(folder, "app.ini"), "--work-path", folder];
    const gitea = (...args) => run(program(), [...place, ...args]);

    await gitea("migrate");
    await gitea(
      ...["admin", "user", "create", "--username", USER, "--password", PASSWORD],
      ...["--email", `${USER}@example.test`, "--admin", "--must-change-password=false"],
    );
    // With the password, each request of the seeding would pay for a slow hash.
    const printed = await gitea(
      ...["admin", "user", "generate-access-token", "--username", USER, "--scopes", "all", "--raw"],
    );
    const [token] = /^[0-9a-f]{40}$/m.exec(printed);
    await serve(port, program(), [...place, "web"]);

    async function api(method, path, body) {
      const response = await fetch(`${url}api/v1/${path}`, {
        method,
        headers: { authorization: `token ${token}`, "content-type": "application/json" },
        body: JSON.stringify(body),
      });
      const text = await response.text();
      assert.ok(response.ok, `Gitea refused ${method} ${path}: ${text}`);
      return text && JSON.parse(text);
    }
    for (const username of COLLEAGUES) {
      const email = `${username}@example.test`;
      await api("POST", "admin/users", { username, email, password: PASSWORD });
    }
    await seed(api);

    const repository = join(folder, "repositories", USER, "shop.git");
    return {
      url,
      api,
      signIn: (browser) => browser.signIn(`${url}user/login`, "user_name", "password"),
      query: (sql) => querySqlite("gitea.db", sql),
      /** Dates all that pages show the age of, as in "Updated 2 days ago". */
      setAge(days) {
        const then = Math.round(Date.now() / 1000) - days * 86_400;
        const updates = ["repository", "milestone", "issue", "comment"].map(
          (table) => `UPDATE ${table} SET created_unix = ${then}, updated_unix = ${then}`,
        );
        return run("sqlite3", ["-cmd", ".timeout 10000", "gitea.db", ...updates]);
      },
      git: (...args) => run("git", ["--git-dir", repository, ...args]),
    };
  });
