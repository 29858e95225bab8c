import { dispatch, liveImageUrl, messageOf } from "../backend";
import { repeat } from "../common/repeat";
import type { LiveTab } from "../protocol";

const PAUSE_MS = 500;
/** A page that hangs gives no error for a long time, and its last picture must not pass as live. */
const LATE_MS = 3000;

/** Shared by every feed, since an address that was used before would give a cached picture. */
let framesAsked = 0;

/** What a session's tab looks like, for as long as somebody watches. */
export class Feed {
  /** Undefined until the core first answers. */
  tab: LiveTab | null | undefined = $state.raw();
  /** Loaded already, so that showing it neither flickers nor takes a second picture. */
  frame: HTMLImageElement | null = $state.raw(null);
  behind: boolean = $state(false);
  error: string | null = $state(null);

  /** Returns the way to stop. */
  watch(sessionId: string): () => void {
    return repeat((stopped) => this.#look(sessionId, stopped), PAUSE_MS);
  }

  async #look(sessionId: string, stopped: AbortSignal): Promise<void> {
    const late = setTimeout(() => (this.behind ||= !stopped.aborted), LATE_MS);
    try {
      const reply = await dispatch({ type: "lookAtTab", sessionId });
      if (stopped.aborted || reply.type !== "tab") return;
      this.tab = reply.tab;
      this.error = null;
      const frame = reply.tab && (await load(liveImageUrl(sessionId, ++framesAsked)));
      if (stopped.aborted) return;
      this.behind = reply.tab !== null && frame === null;
      if (!this.behind) this.frame = frame;
    } catch (rejection) {
      if (stopped.aborted) return;
      this.error = messageOf(rejection);
      this.behind = true;
    } finally {
      clearTimeout(late);
    }
  }
}

function load(url: string): Promise<HTMLImageElement | null> {
  return new Promise((resolve) => {
    const image = new Image();
    image.decoding = "sync";
    image.draggable = false;
    image.onload = () => resolve(image);
    image.onerror = () => resolve(null);
    image.src = url;
  });
}
