import type * as Parts from "../extras";

/** More than half of the UI, which the chat does not need, and so is loaded at its first use. */
class Extras {
  parts: typeof Parts | null = $state.raw(null);

  async load(): Promise<void> {
    this.parts = await import("../extras");
  }
}

export const extras = new Extras();
