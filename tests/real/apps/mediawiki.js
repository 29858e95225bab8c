import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { freePorts } from "../../support/ports.js";
import { PASSWORD, USER } from "./account.js";
import { beside, hostApp } from "./host.js";

const INSTALLED = "/usr/share/mediawiki";

/** MediaWiki, as a firm's staff handbook. */
export const startMediaWiki = () =>
  hostApp("mediawiki", async ({ folder, run, servePhp, querySqlite }) => {
    const [port] = await freePorts(1);
    const home = `http://127.0.0.1:${port}`;
    const env = { MW_CONFIG_FILE: join(folder, "LocalSettings.php") };

    const database = ["--dbtype=sqlite", "--dbname=wiki", `--dbpath=${folder}/data`];
    const site = [`--confpath=${folder}`, `--server=${home}`, "--scriptpath=", "--skins=Vector"];
    const account = [`--pass=${PASSWORD}`, "Staff Handbook", USER];
    await run(
      "php",
      [`${INSTALLED}/maintenance/install.php`, ...database, ...site, ...account],
      env,
    );
    await appendFile(env.MW_CONFIG_FILE, `require '${beside("mediawiki/settings.php")}';\n`);
    await run("php", [beside("mediawiki/seed.php"), USER], env);
    await servePhp(port, INSTALLED, env);

    return {
      url: `${home}/index.php/Main_Page`,
      signIn: (browser) =>
        browser.signIn(`${home}/index.php?title=Special:UserLogin`, "wpName", "wpPassword"),
      query: (sql) => querySqlite("data/wiki.sqlite", sql),
    };
  });
