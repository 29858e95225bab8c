import type { OccurrenceView, Reply } from "../protocol";
import { dispatchSchedule } from "./store.svelte";

/** The newest pages as one reply. All are read afresh, since an old run can be taken up again. */
export async function readHistory(id: number, pages: number): Promise<Reply> {
  const occurrences: OccurrenceView[] = [];
  let hasMore = true;
  for (let page = 0; page < pages && hasMore; page++) {
    const before = occurrences.at(-1)?.id ?? null;
    const reply = await dispatchSchedule({ type: "getHistory", id, before });
    if (reply.type !== "history") return reply;
    occurrences.push(...reply.occurrences);
    hasMore = reply.hasMore;
  }
  return { type: "history", occurrences, hasMore };
}
