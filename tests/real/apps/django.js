import { freePorts } from "../../support/ports.js";
import { PASSWORD, USER } from "./account.js";
import { beside, hostApp, tool } from "./host.js";

/** Django's admin, for a library of 60 books. */
export const startDjango = () =>
  hostApp("django", async ({ run, serve, querySqlite }) => {
    const [port] = await freePorts(1);
    const url = `http://127.0.0.1:${port}/admin/`;
    const python = tool("python/bin/python");
    const env = {
      PYTHONPATH: beside("django"),
      PYTHONDONTWRITEBYTECODE: "1",
      DJANGO_SETTINGS_MODULE: "settings",
    };
    await run(python, [beside("django/seed.py"), USER, PASSWORD], env);
    await serve(
      port,
      python,
      ["-m", "django", "runserver", "--noreload", `127.0.0.1:${port}`],
      env,
    );

    return {
      url,
      signIn: (browser) => browser.signIn(`${url}login/?next=/admin/`, "username", "password"),
      query: (sql) => querySqlite("library.db", sql),
      runPython: (code) => run(python, ["-m", "django", "shell", "--command", code], env),
    };
  });
