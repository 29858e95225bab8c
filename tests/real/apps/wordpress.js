import { copyFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { freePorts } from "../../support/ports.js";
import { PASSWORD, USER } from "./account.js";
import { beside, hostApp } from "./host.js";

const INSTALLED = "/usr/share/wordpress";

/** A bakery's WordPress, on a MariaDB that listens only on a socket in its folder. */
export const startWordPress = () =>
  hostApp("wordpress", async ({ folder, run, serve, servePhp }) => {
    const [port] = await freePorts(1);
    const home = `http://127.0.0.1:${port}`;
    const [site, socket] = [join(folder, "site"), join(folder, "mariadb.sock")];
    const env = { SITE_HOME: home, SITE_SOCKET: socket };

    const database = ["--no-defaults", `--datadir=${folder}/data`];
    if (userInfo().uid === 0) database.push("--user=root");
    const install = ["--skip-test-db", "--auth-root-authentication-method=normal"];
    await run("mariadb-install-db", [...database, ...install]);
    await serve(socket, "mariadbd", [...database, `--socket=${socket}`, "--skip-networking"]);

    // WordPress looks for its settings, and keeps uploads, beside its own files.
    await run("cp", ["--recursive", "--dereference", INSTALLED, site]);
    await copyFile(beside("wordpress/wp-config.php"), join(site, "wp-config.php"));
    await run("php", [beside("wordpress/seed.php"), site, USER, PASSWORD], env);
    await servePhp(port, site, env);

    return {
      url: `${home}/wp-admin/`,
      signIn: (browser) => browser.signIn(`${home}/wp-login.php`, "log", "pwd"),
      query: async (sql) => JSON.parse(await run("php", [beside("wordpress/query.php"), sql], env)),
      runPhp: (code) => run("php", ["-r", `require 'site/wp-load.php'; ${code}`], env),
    };
  });
