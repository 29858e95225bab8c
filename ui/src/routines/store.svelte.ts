import { dispatch } from "../backend";
import type {
  BrowserView,
  NamedValue,
  Reply,
  RoutineCommand,
  RoutineSummary,
  RowsToRun,
} from "../protocol";
import { shell } from "../state/shell.svelte";

export type DraftSource = Extract<RoutineCommand, { type: "draft" | "open" }>;

/** A batch to go on with. Its values hold no secrets, so those are asked for again. */
export interface Resumption {
  path: string;
  values: NamedValue[];
  /** The line of a row to run again. */
  redo: number | null;
}

export type RoutineSheet =
  | { type: "review"; source: DraftSource }
  | { type: "record"; address: string }
  | { type: "run"; name: string; resumption?: Resumption }
  | { type: "results" | "delete"; name: string };

/** Rejects with a message for the user. */
export function dispatchRoutine(command: RoutineCommand): Promise<Reply> {
  return dispatch({ type: "routine", command });
}

class Routines {
  /** Null until the core has listed them. */
  list: RoutineSummary[] | null = $state.raw(null);
  /** Apart from the shell's overlay, since it can lie over the side panel. */
  sheet: RoutineSheet | null = $state.raw(null);
  /** The routine whose batch is followed beside the composer. */
  followed: string | null = $state(null);

  named(name: string): RoutineSummary | undefined {
    return this.list?.find((routine) => routine.name === name);
  }

  /** Rejects with a message for the user. */
  async refresh(): Promise<void> {
    const reply = await dispatchRoutine({ type: "list" });
    if (reply.type === "routines") this.list = reply.routines;
  }

  open(sheet: RoutineSheet): void {
    this.sheet = sheet;
  }

  close = (): void => {
    this.sheet = null;
  };

  record(address = ""): void {
    this.open({ type: "record", address });
  }

  review(sessionId: string): void {
    this.open({ type: "review", source: { type: "draft", sessionId } });
  }

  /** Rejects with a message for the user. */
  async resume(name: string): Promise<void> {
    const reply = await dispatchRoutine({ type: "getResults", name });
    if (reply.type !== "results") return;
    const { path, values } = reply.results;
    this.open({ type: "run", name, resumption: { path, values, redo: null } });
  }

  /** Rejects with a message for the user. */
  async run(
    name: string,
    values: NamedValue[],
    rows: RowsToRun | null,
    isDry = false,
  ): Promise<void> {
    await dispatchRoutine({ type: "run", name, values, rows, isDry });
    this.followed = rows && !isDry ? name : null;
    await this.showSession();
  }

  /** Clears the way to the session that a sheet has started. */
  async showSession(): Promise<void> {
    this.close();
    shell.confirmation = null;
    shell.uncoverChat();
    await shell.focusComposer();
  }

  /** Runs it at once if there is nothing to ask. Rejects with a message for the user. */
  async start(typed: string, browser: BrowserView): Promise<void> {
    // The list can be seconds old, and a file that has gained a parameter must not run unasked.
    await this.refresh();
    const routine =
      this.named(typed) ??
      this.list?.find(({ name }) => name.toLowerCase() === typed.toLowerCase());
    if (routine?.error) throw new Error(routine.error);
    if (routine && (routine.parameters.length > 0 || !browser.enabled))
      this.open({ type: "run", name: routine.name });
    else await this.run(routine?.name ?? typed, [], null);
  }
}

export const routines = new Routines();
