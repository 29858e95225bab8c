import { randomBytes } from "node:crypto";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { freePorts } from "../../support/ports.js";
import { PASSWORD, USER } from "./account.js";
import { beside, hostApp } from "./host.js";

const INSTALLED = "/usr/share/redmine";
/** Links to the system's own instance, which only its web server may use. */
const LEFT_OUT = ["instances", "Gemfile.lock", "config/database.yml"].map((path) =>
  join(INSTALLED, path),
);

/** Redmine, with a firm's internal projects. */
export const startRedmine = () =>
  hostApp("redmine", async ({ folder, run, serve, querySqlite }) => {
    const [port] = await freePorts(1);
    const home = `http://127.0.0.1:${port}`;
    const [site, database] = [join(folder, "site"), join(folder, "redmine.db")];
    const instance = join(site, "instances/default");
    const env = { RAILS_ENV: "production", SECRET_KEY_BASE: randomBytes(32).toString("hex") };

    // Redmine keeps its settings, files and log beside its own code.
    const filter = (path) => !LEFT_OUT.includes(path);
    await cp(INSTALLED, site, { recursive: true, dereference: true, filter });
    for (const name of ["config", "files", "log", "tmp", "public/plugin_assets"]) {
      await mkdir(join(instance, name), { recursive: true });
    }
    await writeFile(
      join(instance, "config/database.yml"),
      `production:\n  adapter: sqlite3\n  database: ${database}\n  timeout: 10000\n`,
    );
    const gems = await readFile(join(site, "Gemfile"), "utf8");
    await writeFile(join(site, "Gemfile"), `${gems.replaceAll(INSTALLED, site)}gem 'webrick'\n`);

    await run("ruby", ["-C", site, beside("redmine/seed.rb"), USER, PASSWORD], env);
    const server = ["server", "--using=webrick", "--binding=127.0.0.1", `--port=${port}`];
    await serve(port, "ruby", ["-C", site, "bin/rails", ...server], env);

    return {
      url: `${home}/`,
      signIn: (browser) => browser.signIn(`${home}/login`, "username", "password"),
      query: (sql) => querySqlite(database, sql),
    };
  });
