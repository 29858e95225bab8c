import { setTimeout as pause } from "node:timers/promises";

/** Polls until `check` gives something truthy. The deadline only turns a hang into a failure. */
export async function until(what, check, timeoutMs = 30_000) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const found = await check();
    if (found) return found;
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await pause(10);
  }
}
