import { expect, test } from "vitest";
import { adviceOf } from "./actionStatus";

test.each([
  ["browser.click", "control", "check the site"],
  ["computer.click", "desktop", "check the app"],
  ["post.send_email", "send", "check whether it took effect"],
  ["browser.wait_for", "command", "changes nothing"],
  ["agent.wait", "read", "changes nothing"],
])("an interrupted %s gets advice that fits it", (tool, tier, advice) => {
  expect(adviceOf({ tool, tier })).toContain(advice);
});
