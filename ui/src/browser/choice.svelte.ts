import { dispatch, messageOf } from "../backend";
import type { BrowserMode, BrowserView } from "../protocol";

/** The user's choice of browser, which runs ahead of what is saved. */
export class BrowserChoice {
  readonly #browser: () => BrowserView;
  /** Settings are replaced every few seconds, but only a new mode may undo an unsaved choice. */
  readonly #saved: BrowserMode = $derived.by(() => this.#browser().mode);
  mode: BrowserMode = $derived(this.#saved);
  error: string | null = $state(null);

  constructor(browser: () => BrowserView) {
    this.#browser = browser;
  }

  get needsAddress(): boolean {
    return this.mode === "cdp" && this.#browser().cdpOrigin === null;
  }

  async choose(mode: BrowserMode): Promise<void> {
    this.mode = mode;
    this.error = null;
    if (!this.needsAddress) await this.save();
  }

  setEnabled(enabled: boolean): Promise<boolean> {
    return this.#send(enabled, this.needsAddress ? this.#saved : this.mode);
  }

  save(): Promise<boolean> {
    return this.#send(this.#browser().enabled, this.mode);
  }

  /** Not a `Task`, which would drop the later of two quick arrow keys. */
  async #send(enabled: boolean, mode: BrowserMode): Promise<boolean> {
    this.error = null;
    try {
      await dispatch({ type: "setBrowser", enabled, mode });
      return true;
    } catch (rejection) {
      this.error = messageOf(rejection);
      this.mode = this.#saved;
      return false;
    }
  }
}
