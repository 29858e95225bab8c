import { dispatch } from "../backend";
import type { Lesson, TourView } from "../protocol";
import { dispatchRoutine } from "../routines/store.svelte";
import { shell } from "../state/shell.svelte";
import { Task } from "../state/task.svelte";

class Tour {
  /** Null outside the tour. It runs ahead of the core, and stays if the lesson fails to start. */
  lesson: Lesson | null = $state(null);
  /** The latest lesson that the core started, kept after it has ended. */
  started: TourView | null = $state.raw(null);
  /** The rows of the recording lesson were asked for, so a run is no longer the recording. */
  rowsAsked: boolean = $state(false);
  readonly task = new Task();
  /** The session of the lesson before, which says nothing about this one. */
  #outdatedId: string | undefined = $state();

  /** Null until the lesson has started. */
  get sessionId(): string | null {
    const id = this.started?.sessionId;
    return id === undefined || id === this.#outdatedId ? null : id;
  }

  isIn(sessionId: string): boolean {
    return this.lesson !== null && this.sessionId === sessionId;
  }

  receive(view: TourView | null): void {
    if (!view) return;
    // A web view that reloads finds the tour under way.
    if (this.started === null) this.lesson = view.lesson;
    this.started = view;
  }

  begin = (): void => {
    shell.uncoverChat();
    shell.panelOpen = false;
    this.start("approval");
  };

  start(lesson: Lesson): void {
    void this.task.run(() => {
      this.lesson = lesson;
      this.rowsAsked = false;
      this.#outdatedId = this.started?.sessionId;
      return dispatchRoutine({ type: "startLesson", lesson });
    });
  }

  runRows(): void {
    this.rowsAsked = true;
    void this.task.run(() => dispatchRoutine({ type: "runPracticeRows" }));
  }

  /** A take-back that was only practice must not outlast the tour. */
  leave(held: boolean): void {
    void this.task.run(async () => {
      await dispatchRoutine({ type: "endTour" });
      if (held) await dispatch({ type: "resume" });
      this.lesson = null;
      void shell.focusComposer();
    });
  }
}

export const tour = new Tour();
