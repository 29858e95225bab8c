import { freePorts } from "../../support/ports.js";
import { USER } from "./account.js";
import { beside, hostApp, tool } from "./host.js";

/** Trac, as an office's help desk with 40 tickets. */
export const startTrac = () =>
  hostApp("trac", async ({ run, serve, querySqlite }) => {
    const [port] = await freePorts(1);
    const python = tool("other-apps/bin/python");
    await run(python, [beside("trac/seed.py"), "desk", USER]);
    await serve(port, python, [beside("trac/serve.py"), "desk", port, USER]);

    return {
      url: `http://127.0.0.1:${port}/`,
      // Trac has no form for this. It takes the user's name from its web server.
      signIn: async () => {},
      query: (sql) => querySqlite("desk/db/trac.db", sql),
      execute: (sql) => run("sqlite3", ["-cmd", ".timeout 10000", "desk/db/trac.db", sql]),
    };
  });
