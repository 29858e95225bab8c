import type {
  ChartSummary,
  ExtensionsView,
  Item,
  Orphan,
  SessionSummary,
  SessionView,
  SettingsView,
  Status,
  SubagentView,
  Update,
} from "../protocol";

/** Everything the core has said. What it has not said yet is null. */
export interface View {
  settings: SettingsView | null;
  sessions: SessionSummary[];
  session: SessionView | null;
  items: Item[];
  /** How many items were put before those that the session opened with, less those dropped. */
  earlier: number;
  /** They can arrive just before their session opens. */
  subagents: { sessionId: string; list: SubagentView[] } | null;
  /** So can these. */
  charts: { sessionId: string; list: ChartSummary[] } | null;
  extensions: ExtensionsView | null;
  orphans: Orphan[];
  status: Status | null;
}

export type ViewUpdate = Exclude<
  Update,
  { type: "confirmSessionAuto" | "subagent" | "routines" | "schedules" }
>;

export function emptyView(): View {
  return {
    settings: null,
    sessions: [],
    session: null,
    items: [],
    earlier: 0,
    subagents: null,
    charts: null,
    extensions: null,
    orphans: [],
    status: null,
  };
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
    case "orphans":
      view.orphans = update.orphans;
      break;
    case "subagents":
      view.subagents = { sessionId: update.sessionId, list: update.subagents };
      break;
    case "charts":
      view.charts = { sessionId: update.sessionId, list: update.charts };
      break;
    case "extensions":
      view.extensions = update.extensions;
      break;
    case "opened":
      if (update.session.id === view.session?.id)
        view.earlier += update.items.length - view.items.length;
      else view.earlier = 0;
      view.session = update.session;
      view.items = update.items;
      break;
    case "session":
      view.session = update.session;
      break;
    case "item":
      view.items[update.index] = update.item;
      break;
    case "dropped":
      view.items = view.items.slice(update.count);
      view.earlier -= update.count;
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

export function subagentsOf({ session, subagents }: View): SubagentView[] {
  return subagents && subagents.sessionId === session?.id ? subagents.list : [];
}

export function chartsOf({ session, charts }: View): ChartSummary[] {
  return charts && charts.sessionId === session?.id ? charts.list : [];
}

export function isUnderWay(session: SessionView): boolean {
  return session.status === "running" || session.status === "waiting";
}
