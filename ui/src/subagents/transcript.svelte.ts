import { dispatch, messageOf } from "../backend";
import type { Update } from "../protocol";
import { applyUpdate, emptyView, type View } from "../state/view";

/** The transcript of the one subagent that is being watched. */
class Transcript {
  view: View = $state(emptyView());
  error: string | null = $state(null);
  #id: string | null = null;
  #requests: Promise<unknown> = Promise.resolve();

  watch(subagentId: string | null): void {
    this.#id = subagentId;
    this.view = emptyView();
    this.error = null;
    // One at a time, or the core could end up watching what was asked for first.
    this.#requests = this.#requests
      .then(() => dispatch({ type: "watchSubagent", subagentId }))
      .catch((rejection: unknown) => {
        if (subagentId === this.#id) this.error = messageOf(rejection);
      });
  }

  receive(id: string, update: Update): void {
    if (
      id !== this.#id ||
      update.type === "subagent" ||
      update.type === "routines" ||
      update.type === "schedules" ||
      update.type === "confirmSessionAuto"
    )
      return;
    // Whatever comes before `opened` is left over from an earlier watch.
    if (update.type === "opened" || this.view.session) applyUpdate(this.view, update);
  }
}

export const transcript = new Transcript();
