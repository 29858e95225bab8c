import { SvelteMap } from "svelte/reactivity";
import type { Attachment, Draft, SessionView } from "../protocol";

/** An empty session is in no list to come back to, so all of them share one draft. */
const UNSTARTED = "";

export function draftKey(session: Pick<SessionView, "id" | "title">): string {
  return session.title === "" ? UNSTARTED : session.id;
}

/** So that not every key is written to the disk. */
const SAVE_AFTER_MS = 300;

/** What has been typed and attached in each session and not yet sent. */
export class Drafts {
  #texts = new SvelteMap<string, string>();
  #files = new SvelteMap<string, Attachment[]>();
  #unsaved: string[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #saving: Promise<unknown> = Promise.resolve();
  #save: (draft: Draft) => Promise<unknown>;

  constructor(save: (draft: Draft) => Promise<unknown>) {
    this.#save = save;
  }

  /** What has been typed meanwhile stays. */
  restore(drafts: Draft[]): void {
    for (const { sessionId, text, attachments } of drafts) {
      const key = sessionId ?? UNSTARTED;
      if (!this.#texts.has(key)) this.#texts.set(key, text);
      if (!this.#files.has(key)) this.#files.set(key, attachments);
    }
  }

  get(key: string): string {
    return this.#texts.get(key) ?? "";
  }

  set(key: string, text: string): void {
    if (text === this.get(key)) return;
    this.#texts.set(key, text);
    this.#saveSoon(key);
  }

  files(key: string): Attachment[] {
    return this.#files.get(key) ?? [];
  }

  attach(key: string, files: Attachment[]): void {
    if (files.length === 0) return;
    const byPath = new Map([...this.files(key), ...files].map((file) => [file.path, file]));
    this.#files.set(key, [...byPath.values()]);
    this.#saveSoon(key);
  }

  detach(key: string, paths: string[]): void {
    const rest = this.files(key).filter(({ path }) => !paths.includes(path));
    if (rest.length === this.files(key).length) return;
    this.#files.set(key, rest);
    this.#saveSoon(key);
  }

  /** Removes what was sent, and keeps under `newKey` whatever was typed or attached meanwhile. */
  removeSent(key: string, sent: string, newKey: string, sentPaths: string[] = []): void {
    const draft = this.get(key);
    const rest = draft.startsWith(sent) ? draft.slice(sent.length) : draft;
    this.set(key, "");
    this.set(newKey, rest + this.get(newKey));
    const files = this.files(key);
    this.detach(
      key,
      files.map(({ path }) => path),
    );
    this.attach(
      newKey,
      files.filter(({ path }) => !sentPaths.includes(path)),
    );
    // At once, so that a crash does not offer a sent message again.
    this.#flush();
  }

  #saveSoon(key: string): void {
    if (!this.#unsaved.includes(key)) this.#unsaved.push(key);
    this.#timer ??= setTimeout(() => this.#flush(), SAVE_AFTER_MS);
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const key of this.#unsaved.splice(0)) {
      const draft = {
        sessionId: key === UNSTARTED ? null : key,
        text: this.get(key),
        attachments: this.files(key),
      };
      // The text is still in the box, and sending it reports a journal that cannot be written.
      this.#saving = this.#saving.then(() => this.#save(draft)).catch(() => {});
    }
  }
}
