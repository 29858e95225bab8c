const PATIENCE_MS = 2000;

/** Gives what `send` gives, and fails unless the Shift that it presses arrives in this window. */
export async function hearingShift<T>(send: () => Promise<T>): Promise<T> {
  const listening = new AbortController();
  const heard = new Promise<boolean>((resolve) => {
    const hear = ({ key }: KeyboardEvent): void => {
      if (key === "Shift") resolve(true);
    };
    window.addEventListener("keydown", hear, { capture: true, signal: listening.signal });
  });
  try {
    const reply = await send();
    const late = new Promise<boolean>((resolve) => setTimeout(resolve, PATIENCE_MS, false));
    if (await Promise.race([heard, late])) return reply;
    throw new Error(
      "The key that Reins pressed did not arrive. Keep this window in front, and test again.",
    );
  } finally {
    listening.abort();
  }
}
