import assert from "node:assert/strict";
import { test } from "node:test";
import { ADA, fillSignup, openSignup } from "../cli/steps.js";
import { setUp, stepsOf } from "../support/app/index.js";
import { assertIncludes } from "../support/cli.js";
import { call, say } from "../support/model/index.js";

const TASK = "Sign me up for the workshop";
const NOTE = "Use my full name";

/** Runs in the page. */
function describePicture(card) {
  const [image, mark] = [card.querySelector("img"), card.querySelector(".mark")];
  if (!image?.complete) return null;
  const [frame, box] = [image.parentElement, mark].map((part) => part?.getBoundingClientRect());
  return {
    naturalWidth: image.naturalWidth,
    markInView:
      box?.width > 0 &&
      box.height > 0 &&
      box.left >= frame.left &&
      box.right <= frame.right &&
      box.top >= frame.top &&
      box.bottom <= frame.bottom,
  };
}

test("a form is filled in a real browser, one approval at a time", async (t) => {
  const { start, model, site, desktop } = await setUp(t);
  const step = stepsOf(t);
  let app = await start();

  await step("the browser is turned on in the window", async () => {
    await app.click("button", "Browser off");
    assert.ok((await app.find("radio", "Your Chrome")).checked);
    await app.click("radio", "Window");
    await app.find("radio", "Window", ({ checked }) => checked);
    await app.click("switch", "Let Reins use a browser");
    await app.find("switch", "Let Reins use a browser", ({ checked }) => checked);
    await app.closeDialog();
    await app.find("button", "Browser on");
  });

  await step("a private host is refused until it is allowed from its row", async () => {
    model.add(call("tool_search", { query: "browser" }), openSignup(site), say("It is private."));
    await app.send(TASK);
    await app.finished("It is private.");
    assert.ok(model.requests.at(-1).tools.includes("browser_navigate"));
    assert.ok(model.requests.at(-1).lastResult.isError);
    assert.deepEqual(site.requests, []);

    await app.click("button", "Allow 127.0.0.1");
    await app.find("status", /127\.0\.0\.1 is allowed/);
  });

  await step("the page opens only after approval, in a window", async () => {
    model.add(
      openSignup(site),
      (request) => call("browser_type", { ref: request.ref("textbox", "Name"), text: "Ada" }),
      ...fillSignup,
      say("You are signed up."),
    );
    await app.send("Go on");
    assertIncludes((await app.card(/Open/)).text, site.url("/signup.html"));
    assert.deepEqual(site.requests, []);

    await app.answer(/Open/, "Allow once");
    await app.card(/“Name”/);
    await desktop.findWindow("--name", "Join the workshop");
  });

  await step("a card shows a picture with the target marked", async () => {
    const { element } = await app.card(/“Name”/);
    const picture = await app.eventually("a picture", () => app.evaluate(describePicture, element));
    assert.ok(picture.naturalWidth > 0);
    assert.ok(picture.markInView);
  });

  await step("a denial leaves the page untouched, and its note reaches the model", async () => {
    await app.fill("Note to the model", NOTE);
    await app.answer(/“Name”/, "Deny");
    await app.find("button", /“Name”.* Denied$/);
    assertIncludes((await app.card(/“Name”/)).text, ADA.name);

    assertIncludes(model.requests.at(-1).lastResult.text, NOTE);
    assertIncludes((await app.find("log", "Conversation")).text, NOTE);
    await site.flush();
    assert.deepEqual(site.events, []);
  });

  await step("approved actions reach the page", async () => {
    await app.answer(/“Name”/, "Allow once");
    await app.answer(/“Email”/, "Allow once");
    await app.card(/“Save”/);
    assert.deepEqual(await site.seen("saved"), []);
    await app.answer(/“Save”/, "Allow once");
    await app.finished("You are signed up.");

    assert.deepEqual(await site.seen("saved"), [ADA]);
    assertIncludes(model.requests.at(-1).lastResult.text, "Saved");
  });

  await step("after a restart the session has its history, and goes on", async () => {
    const { text: history } = await app.find("log", "Conversation");
    await app.quit();
    app = await start();
    await app.click("button", new RegExp(`^${TASK}`));
    await app.find("log", "Conversation", ({ text }) => text === history);

    await app.click("button", /“Save”.* Done$/);
    assertIncludes((await app.find("group", "Result")).text, "Saved");
    const { element } = await app.find("button", "Show the whole picture");
    const picture = await app.eventually("a picture", () => app.evaluate(describePicture, element));
    assert.ok(picture.naturalWidth > 0);

    const { results } = model.requests.at(-1);
    model.add(say("As Ada."));
    await app.send("Under which name?");
    await app.finished("As Ada.");
    assertIncludes(model.requests.at(-1).userText, TASK);
    assert.deepEqual(model.requests.at(-1).results, results);
  });
});
