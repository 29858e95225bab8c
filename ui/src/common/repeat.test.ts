import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { repeat } from "./repeat";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const slowWork = () =>
  vi.fn<(stopped: AbortSignal) => Promise<void>>(
    () => new Promise((resolve) => setTimeout(resolve, 1000)),
  );

test("the pause starts when the work ends", async () => {
  const work = slowWork();
  repeat(work, 500);
  await vi.advanceTimersByTimeAsync(1499);
  expect(work).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(1);
  expect(work).toHaveBeenCalledTimes(2);
});

test.each([
  ["the work", 100],
  ["the pause", 1100],
])("stopping during %s ends it", async (_, elapsed) => {
  const work = slowWork();
  const stop = repeat(work, 500);
  await vi.advanceTimersByTimeAsync(elapsed);
  stop();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(work).toHaveBeenCalledTimes(1);
  expect(work.mock.calls[0]?.[0].aborted).toBe(true);
});
