import { untrack } from "svelte";
import { showMainWindow } from "../backend";
import type { SessionView } from "../protocol";
import { routines } from "../routines/store.svelte";
import { isUnderWay } from "../state/view";
import { tour } from "../tour/tour.svelte";
import type { BarState } from "./states";

/** Follows the shown session's recording, and opens its review at the end. */
export function watchRecording(shown: () => SessionView): { readonly state: BarState | null } {
  let watched: { id: string; isPractice: boolean } | null = $state.raw(null);

  $effect(() => {
    const session = shown();
    const { id, recording, hasRecording, readOnly } = session;
    if (recording !== null && !readOnly) {
      watched = { id, isPractice: tour.isIn(id) };
      return;
    }
    const before = untrack(() => watched);
    if (before?.id === id && isUnderWay(session)) return;
    watched = null;
    if (before?.id !== id || before.isPractice || !hasRecording) return;
    void showMainWindow();
    // An open sheet may hold changes that are not saved. The chat still offers the review.
    if (untrack(() => routines.sheet) === null) routines.review(id);
  });

  return {
    get state() {
      const { id, recording, readOnly } = shown();
      if (readOnly) return null;
      return recording ?? (watched?.id === id ? "ending" : null);
    },
  };
}
