import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { freePorts } from "../../support/ports.js";
import { PASSWORD, USER } from "./account.js";
import { beside, hostApp, tool } from "./host.js";

/** Roundup's classic tracker, as an office's help desk with 36 issues. */
export const startRoundup = () =>
  hostApp("roundup", async ({ folder, run, serve, querySqlite }) => {
    const [port] = await freePorts(1);
    const url = `http://127.0.0.1:${port}/desk/`;
    const home = join(folder, "desk");
    const python = tool("other-apps/bin/python");
    const settings = [
      "tracker_name=Help desk",
      `tracker_web=${url}`,
      "mail_domain=example.test",
      "mail_host=127.0.0.1",
      // With this, mail goes to a file and is not sent.
      `mail_debug=${join(folder, "mail.log")}`,
    ];
    const install = ["-i", home, "install", "classic", "sqlite", settings.join()];
    await run(python, [tool("other-apps/bin/roundup-admin"), ...install]);
    await run(python, [beside("roundup/seed.py"), home, USER, PASSWORD]);
    await serve(port, python, [beside("roundup/serve.py"), home, port]);

    return {
      url,
      signIn: (browser) => browser.signIn(url, "__login_name", "__login_password"),
      query: (sql) => querySqlite("desk/db/db", sql),
      /** Roundup keeps the text of a message or an attachment outside its database. */
      contentOf: (kind, id) => readFile(join(home, "db/files", kind, "0", `${kind}${id}`), "utf8"),
    };
  });
