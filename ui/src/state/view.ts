import type { Item, SessionSummary, SessionView, SettingsView, Status, Update } from "../protocol";

/** Everything the core has said. What it has not said yet is null. */
export interface View {
  settings: SettingsView | null;
  sessions: SessionSummary[];
  session: SessionView | null;
  items: Item[];
  status: Status | null;
}

export type ViewUpdate = Exclude<Update, { type: "confirmSessionAuto" }>;

export function emptyView(): View {
  return { settings: null, sessions: [], session: null, items: [], status: null };
}

export function applyUpdate(view: View, update: ViewUpdate): void {
  switch (update.type) {
    case "settings":
      view.settings = update.settings;
      break;
    case "status":
      view.status = update.status;
      break;
    case "sessions":
      view.sessions = update.sessions;
      break;
    case "opened":
      view.session = update.session;
      view.items = update.items;
      break;
    case "session":
      view.session = update.session;
      break;
    case "item":
      view.items[update.index] = update.item;
      break;
    case "text": {
      const item = view.items[update.index];
      if (item?.type === "assistant") item.text += update.text;
      break;
    }
    default:
      update satisfies never;
  }
}

export function isUnderWay(session: SessionView): boolean {
  return session.status === "running" || session.status === "waiting";
}
