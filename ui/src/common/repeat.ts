/**
 * Does `work` now, and again after each pause, until the returned function is called. The pause
 * starts when the work ends, so that a slow core is never asked twice at once.
 */
export function repeat(work: (stopped: AbortSignal) => Promise<void>, pauseMs: number): () => void {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function round(): Promise<void> {
    await work(controller.signal);
    if (!controller.signal.aborted) timer = setTimeout(round, pauseMs);
  }

  void round();
  return () => {
    controller.abort();
    clearTimeout(timer);
  };
}
