import { dispatch } from "../backend";
import type {
  Reply,
  ScheduleCommand,
  SchedulesStatus,
  ScheduleView,
  Update,
  WaitingRun,
} from "../protocol";
import { shell } from "../state/shell.svelte";

/** What the sheet shows in place of the list. */
export type SchedulePage =
  | { type: "new"; routine: string | null }
  | { type: "edit" | "approve" | "history" | "remove"; id: number };

/** Rejects with a message for the user. */
export function dispatchSchedule(command: ScheduleCommand): Promise<Reply> {
  return dispatch({ type: "schedule", command });
}

class Schedules {
  /** Null until the core has listed them. */
  list: ScheduleView[] | null = $state.raw(null);
  status: SchedulesStatus | null = $state.raw(null);
  startsAtLogin: boolean = $state(false);
  page: SchedulePage | null = $state.raw(null);
  /** The schedule whose page was open last, so that the list can take up from there. */
  visited: number | null = $state(null);
  #returnsToList = false;

  get isOn(): boolean {
    return this.status?.isOn ?? true;
  }

  get waiting(): WaitingRun[] {
    return this.status?.waiting ?? [];
  }

  receive(update: Extract<Update, { type: "schedules" }>): void {
    this.list = update.schedules;
    this.startsAtLogin = update.startsAtLogin;
  }

  open(page: SchedulePage): void {
    this.#returnsToList = shell.overlay === "schedules";
    this.visited = page.type === "new" ? null : page.id;
    this.page = page;
    shell.open("schedules");
  }

  showList = (): void => {
    this.page = null;
  };

  /** Leaves the page for the list, or for the window if it was opened from there. */
  back = (): void => {
    if (this.#returnsToList) this.showList();
    else shell.close();
  };

  forgetPage = (): void => {
    this.page = null;
    this.visited = null;
  };
}

export const schedules = new Schedules();
