import type { ScheduleCard, ScheduleSetup } from "../protocol";
import { dispatchSchedule } from "./store.svelte";

/** Rejects with a message for the user. */
export async function preview(
  setup: ScheduleSetup,
  replaces: number | null,
): Promise<ScheduleCard | null> {
  const reply = await dispatchSchedule({ type: "preview", setup, replaces });
  return reply.type === "scheduleCard" ? reply.card : null;
}
