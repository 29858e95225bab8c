import type { ExtensionsView } from "../protocol";
import { schedules } from "../schedules/store.svelte";

export function inboxCount(extensions: ExtensionsView | null): number {
  return schedules.waiting.length + (extensions?.pending.length ?? 0);
}
