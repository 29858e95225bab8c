import type * as Parts from "../extras";

/** The part of the UI that the chat does not need, loaded at its first use. */
class Extras {
  parts: typeof Parts | null = $state.raw(null);

  async load(): Promise<void> {
    this.parts = await import("../extras");
  }
}

export const extras = new Extras();
