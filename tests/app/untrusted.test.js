import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp } from "../support/app/index.js";
import { assertIncludes } from "../support/cli.js";
import { say } from "../support/model/index.js";

/** Runs in the page. */
function tryForbiddenThings(url) {
  window.violations = [];
  document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) =>
    window.violations.push(effectiveDirective.replace(/-elem$/, "")),
  );
  fetch(url, { mode: "no-cors" }).catch(() => {});
  new Image().src = url;
  const script = document.createElement("script");
  script.textContent = "window.scriptRan = true";
  document.body.append(script);
}

test("the window runs and loads nothing that it is handed", async (t) => {
  const { start, model, site } = await setUp(t);
  const app = await start();

  await t.test("a remote image, raw HTML and a javascript: link are shown as text", async () => {
    const sources = [
      `![chart](${site.url("/markdown.png")})`,
      `<img src="${site.url("/html.png")}" onerror="window.scriptRan = true">`,
      "<script>window.scriptRan = true</script>",
      "[Claim it](javascript:window.scriptRan=true)",
    ];
    model.add(say(["**Look:**", ...sources].join("\n\n")));
    await app.send("Summarise the page");
    const { element, text } = await app.find("article", "Reins", ({ busy }) => !busy);

    for (const source of sources) assertIncludes(text, source);
    const count = (selector) =>
      app.evaluate((reply, selector) => reply.querySelectorAll(selector).length, element, selector);
    assert.equal(await count("strong"), 1, "no Markdown was rendered at all");
    assert.equal(await count("img, script, a, [role=link]"), 0);
    assert.deepEqual(site.requests, []);
  });

  await t.test("the CSP blocks a fetch, a remote image and an inline script", async () => {
    await app.evaluate(tryForbiddenThings, site.url("/signup.html"));
    await app.eventually("three violations", () =>
      app.evaluate(() => window.violations.length >= 3),
    );
    const violations = await app.evaluate(() => window.violations);
    assert.deepEqual(violations.sort(), ["connect-src", "img-src", "script-src"]);
    assert.equal(await app.evaluate(() => "scriptRan" in window), false);
    assert.deepEqual(site.requests, []);
  });
});
