import { assertExit } from "../support/cli.js";

/** Nothing tells when the portal's dialog has the focus, and until then the keys go to Reins's button. */
const DIALOG_MS = 3000;

export async function askPortal({ app, desktop }, ...keys) {
  const [ask] = await app.all("button", "Ask for permission");
  await app.evaluate((button) => button.click(), ask.element);
  await new Promise((resolve) => setTimeout(resolve, DIALOG_MS));
  await desktop.compositor.press(...keys);
}

/** Allows remote interaction, and shares the only display. */
export const SHARE = ["Tab", "space", "alt+s"];

export async function proveKey({ app, cli }) {
  await app.click("button", "Test the key");
  await app.find("button", /^Press .* now/);
  // A bare mutter binds no commands, so this stands for the key that the user has bound.
  assertExit(await cli.reins(["take-back"]), 0);
  await app.gone("status", /reins take-back/);
}

export async function allowPortal(scene) {
  await askPortal(scene, ...SHARE);
  await proveKey(scene);
}
