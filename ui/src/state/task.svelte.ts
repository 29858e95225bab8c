import { dispatch, messageOf } from "../backend";
import type { Command, ExtensionCommand, ScheduleCommand } from "../protocol";

/** A request whose progress and failure are shown beside the control that made it. */
export class Task {
  pending: boolean = $state(false);
  error: string | null = $state(null);

  /** Resolves to whether the work succeeded. Work offered while busy is dropped. */
  async run(work: () => Promise<unknown>): Promise<boolean> {
    if (this.pending) return false;
    this.pending = true;
    this.error = null;
    try {
      await work();
      return true;
    } catch (rejection) {
      this.error = messageOf(rejection);
      return false;
    } finally {
      this.pending = false;
    }
  }

  dispatch(command: Command): Promise<boolean> {
    return this.run(() => dispatch(command));
  }

  dispatchExtension(command: ExtensionCommand): Promise<boolean> {
    return this.dispatch({ type: "extension", command });
  }

  dispatchSchedule(command: ScheduleCommand): Promise<boolean> {
    return this.dispatch({ type: "schedule", command });
  }
}
