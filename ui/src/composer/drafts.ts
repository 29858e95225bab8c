import { SvelteMap } from "svelte/reactivity";
import type { SessionView } from "../protocol";

/** An empty session is in no list to come back to, so all of them share one draft. */
const UNSTARTED = "";

export function draftKey(session: Pick<SessionView, "id" | "title">): string {
  return session.title === "" ? UNSTARTED : session.id;
}

/** What has been typed in each session and not yet sent. */
export class Drafts {
  #texts = new SvelteMap<string, string>();

  get(key: string): string {
    return this.#texts.get(key) ?? "";
  }

  set(key: string, text: string): void {
    this.#texts.set(key, text);
  }

  /** Removes the text that was sent, and keeps under `newKey` whatever was typed meanwhile. */
  removeSent(key: string, sent: string, newKey: string): void {
    const draft = this.get(key);
    const rest = draft.startsWith(sent) ? draft.slice(sent.length) : draft;
    this.#texts.delete(key);
    this.set(newKey, rest + this.get(newKey));
  }
}
