import { untrack } from "svelte";
import { dispatch } from "../backend";
import type { Item, SessionView } from "../protocol";
import { indexOfPassage } from "../sessions/match";
import { shell } from "../state/shell.svelte";

/** A match in a subagent is in no item, and must not load the whole of a very long session. */
const MOST_EARLIER_PAGES = 20;

interface Shown {
  session: SessionView;
  items: Item[];
  earlier: number;
}

/** Finds the item that a search result stands for. Its key stays the same when earlier items come. */
export function watchFound(shown: () => Shown): { readonly current: { key: number } | null } {
  let current: { key: number } | null = $state.raw(null);
  let pages = 0;
  let askedAt: number | null = null;

  $effect(() => {
    const { sought } = shell;
    const { session, items, earlier } = shown();
    if (sought?.sessionId !== session.id || earlier === askedAt) return;
    const index = untrack(() => indexOfPassage(items, sought.passage));
    if (index < 0 && session.hasEarlier && pages < MOST_EARLIER_PAGES) {
      [pages, askedAt] = [pages + 1, earlier];
      untrack(() => void shell.report(dispatch({ type: "showEarlier", sessionId: session.id })));
      return;
    }
    current = index < 0 ? null : { key: index - earlier };
    [pages, askedAt, shell.sought] = [0, null, null];
  });

  return {
    get current() {
      return current;
    },
  };
}
