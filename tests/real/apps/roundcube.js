import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { freePorts } from "../../support/ports.js";
import { PASSWORD, USER } from "./account.js";
import { beside, hostApp } from "./host.js";

const MAILBOXES = ["Drafts", "Sent", "Trash", "Archive"];

const mailbox = (name) => `
  mailbox ${name} {
    auto = subscribe
    special_use = \\${name}
  }`;

const dovecotSettings = (folder, port, { user, group, isRoot }) => `
base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = /dev/stderr
protocols = imap
listen = 127.0.0.1
ssl = no
disable_plaintext_auth = no
mail_location = maildir:${folder}/mail
first_valid_uid = 1
${isRoot ? "" : `default_login_user = ${user}`}
${isRoot ? "" : `default_internal_user = ${user}`}
${isRoot ? "" : `default_internal_group = ${group}`}
passdb {
  driver = static
  args = password=${PASSWORD}
}
userdb {
  driver = static
  args = uid=${user} gid=${group} home=${folder}/mail
}
namespace inbox {
  inbox = yes${MAILBOXES.map(mailbox).join("")}
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
}
service anvil {
  chroot =
}
`;

/**
 * Roundcube, with Dovecot behind it and an SMTP server that keeps what it is sent.
 * `query` sees Roundcube's own tables, and those that roundcube/query.py describes.
 */
export const startRoundcube = () =>
  hostApp("roundcube", async ({ folder, run, serve, servePhp }) => {
    const [port, imapPort, smtpPort] = await freePorts(3);
    const url = `http://127.0.0.1:${port}/`;
    for (const name of ["config", "outgoing", "temp"]) await mkdir(join(folder, name));

    await run("python3", [beside("roundcube/seed.py"), "mail", `${USER}@example.test`]);
    // Dovecot refuses to read mail as root.
    const isRoot = userInfo().uid === 0;
    const user = isRoot ? "nobody" : userInfo().username;
    const group = (await run("id", ["-gn", user])).trim();
    await run("chown", ["-R", `${user}:${group}`, "mail"]);
    const settings = join(folder, "dovecot.conf");
    await writeFile(settings, dovecotSettings(folder, imapPort, { user, group, isRoot }));
    await serve(imapPort, "dovecot", ["-F", "-c", settings]);
    const smtp = await serve(smtpPort, "python3", [
      beside("roundcube/smtp.py"),
      smtpPort,
      "outgoing",
    ]);

    const config = join(folder, "config");
    await copyFile(beside("roundcube/config.inc.php"), join(config, "config.inc.php"));
    for (const name of ["defaults.inc.php", "mimetypes.php"]) {
      await copyFile(join("/etc/roundcube", name), join(config, name));
    }
    await servePhp(port, "/var/lib/roundcube/public_html", {
      ROUNDCUBE_CONFIG_DIR: config,
      MAIL_FOLDER: folder,
      MAIL_IMAP_PORT: imapPort,
      MAIL_SMTP_PORT: smtpPort,
    });

    const execute = (sql) => run("sqlite3", ["-cmd", ".timeout 10000", "roundcube.db", sql]);
    return {
      url,
      execute,
      stopSmtp: smtp.kill,
      /** A session keeps its language, so this ends it and signs in again. */
      async setLanguage(language, browser) {
        await execute(`UPDATE users SET language = '${language}'; DELETE FROM session`);
        await this.signIn(browser);
      },
      signIn: (browser) => browser.signIn(url, "_user", "_pass"),
      query: async (sql) => JSON.parse(await run("python3", [beside("roundcube/query.py"), sql])),
    };
  });
