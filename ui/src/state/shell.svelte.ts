import { tick } from "svelte";
import { dispatch, messageOf } from "../backend";
import type { ModelView, SessionSummary, SessionView } from "../protocol";
import { extras } from "./extras.svelte";
import { narrow } from "./layout";

export type SettingsTab = "model" | "browser" | "permissions" | "agents" | "advanced";
export type ExtensionsTab = "tools" | "mcp" | "lsp" | "duckdb";
export type Overlay =
  | SettingsTab
  | ExtensionsTab
  | "inbox"
  | "schedules"
  | "localModel"
  | "switchModel"
  | "help"
  | "workspace"
  | "picker"
  | "drawer"
  | "modes"
  | "confirmAuto"
  | "preview"
  | "confirmDeletion"
  | "confirmCleanUp";
export type PanelTab = "live" | "artifacts" | "subagents" | "data" | "routines";
export type NamedSession = Pick<SessionSummary, "id" | "title">;
type SessionAction = "rename" | "delete";

export const COMPOSER_ID = "composer";
export const SUBAGENT_LIST_ID = "subagent-list";
export const GOAL_ID = "subagent-goal";
export const CHART_ID = "chart";
const CONFIRMATION_MS = 8000;

/** The window's own state, which the core knows nothing about. */
class Shell {
  overlay: Overlay | null = $state(null);
  /** A failure that has no better place to be shown. */
  error: string | null = $state(null);
  /** A success that would otherwise leave no trace in the window. */
  confirmation: string | null = $state(null);
  /** Apart from `overlay`, since it can lie over the picker or the drawer. */
  asking: { action: SessionAction; session: NamedSession } | null = $state.raw(null);
  /** Apart from `overlay`, since it can lie over the extensions. */
  reviewingTrust: boolean = $state(false);
  /** The core keeps a failure until the next set-up, and the footer should not. */
  seenSetUpError: string | null = $state(null);
  /** The words of a search result, until the chat has gone to them. */
  sought: { sessionId: string; passage: string } | null = $state.raw(null);
  subagentId: string | null = $state(null);
  /** Null stands for the newest. */
  chartId: string | null = $state(null);
  panelOpen: boolean = $state(false);
  panelTab: PanelTab = $state("live");
  #panelOpener: Element | null = null;
  #confirmationTimer: ReturnType<typeof setTimeout> | undefined;

  open(overlay: Overlay): void {
    this.overlay = overlay;
  }

  close = (): void => {
    this.overlay = null;
  };

  ask(action: SessionAction, { id, title }: NamedSession): void {
    this.asking = { action, session: { id, title } };
  }

  stopAsking = (): void => {
    this.asking = null;
  };

  reviewTrust = (): void => {
    this.reviewingTrust = true;
  };

  stopReviewingTrust = (): void => {
    this.reviewingTrust = false;
  };

  confirm(message: string): void {
    this.error = null;
    this.confirmation = message;
    clearTimeout(this.#confirmationTimer);
    this.#confirmationTimer = setTimeout(() => (this.confirmation = null), CONFIRMATION_MS);
  }

  /** Closes whatever lies over the chat. */
  uncoverChat(): void {
    this.close();
    this.stopAsking();
    this.stopReviewingTrust();
    if (narrow.current) this.panelOpen = false;
  }

  async openPanel(tab: PanelTab): Promise<void> {
    if (!this.panelOpen) this.#panelOpener = document.activeElement;
    this.panelOpen = true;
    this.panelTab = tab;
    if (!extras.parts) await extras.load();
    await this.focusPanel();
  }

  async openSubagents(subagentId: string | null = this.subagentId): Promise<void> {
    this.subagentId = subagentId;
    await this.openPanel("subagents");
    await this.focusSubagents();
  }

  async openData(chartId: string | null = null): Promise<void> {
    this.chartId = chartId;
    await this.openPanel("data");
    await focus(CHART_ID);
  }

  async askForGoal(): Promise<void> {
    await this.openPanel("subagents");
    await focus(GOAL_ID);
  }

  closePanel = async (): Promise<void> => {
    this.panelOpen = false;
    await tick();
    if (this.#panelOpener instanceof HTMLElement) this.#panelOpener.focus();
  };

  focusPanel(): Promise<void> {
    return focus(`tab-${this.panelTab}`);
  }

  focusSubagents(): Promise<void> {
    return focus(SUBAGENT_LIST_ID);
  }

  async report(request: Promise<unknown>): Promise<void> {
    this.error = null;
    try {
      await request;
    } catch (rejection) {
      this.confirmation = null;
      this.error = messageOf(rejection);
    }
  }

  focusComposer(): Promise<void> {
    return focus(COMPOSER_ID);
  }
}

async function focus(id: string): Promise<void> {
  await tick();
  document.getElementById(id)?.focus();
}

export const shell = new Shell();

/** Opens the session, or a new one if `sessionId` is null, ready to be typed in. */
export async function goToSession(sessionId: string | null): Promise<void> {
  shell.uncoverChat();
  shell.sought = null;
  await dispatch(sessionId === null ? { type: "newSession" } : { type: "openSession", sessionId });
  await shell.focusComposer();
}

/** A subagent has no chat of its own, so it is shown in the panel of its parent. */
export async function goToRun({ id, parentId }: SessionSummary): Promise<void> {
  await goToSession(parentId ?? id);
  if (parentId !== null) await shell.openSubagents(id);
}

/** With no model there is nothing to switch between, so one is set up instead. */
export function offerModels(model: ModelView | null): void {
  shell.open(model ? "switchModel" : "model");
}

export async function toggleSessionAuto(session: SessionView): Promise<void> {
  const on = !session.sessionAuto;
  if (on && !session.sessionAutoConfirmed) shell.open("confirmAuto");
  else await dispatch({ type: "setSessionAuto", sessionId: session.id, on, confirmed: false });
}
