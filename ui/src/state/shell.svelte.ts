import { tick } from "svelte";
import { dispatch, messageOf } from "../backend";
import type { SessionView } from "../protocol";
import { narrow } from "./layout";

export type SettingsTab = "model" | "browser" | "permissions";
export type Overlay =
  | SettingsTab
  | "help"
  | "picker"
  | "drawer"
  | "modes"
  | "confirmAuto"
  | "preview"
  | "confirmDeletion"
  | "confirmCleanUp";
export type PanelTab = "live" | "artifacts";

export const COMPOSER_ID = "composer";

/** The window's own state, which the core knows nothing about. */
class Shell {
  overlay: Overlay | null = $state(null);
  /** A failure that has no better place to be shown. */
  error: string | null = $state(null);
  panelOpen: boolean = $state(false);
  panelTab: PanelTab = $state("live");
  #panelOpener: Element | null = null;

  open(overlay: Overlay): void {
    this.overlay = overlay;
  }

  close = (): void => {
    this.overlay = null;
  };

  /** Closes whatever lies over the chat. */
  uncoverChat(): void {
    this.close();
    if (narrow.current) this.panelOpen = false;
  }

  async openPanel(tab: PanelTab): Promise<void> {
    if (!this.panelOpen) this.#panelOpener = document.activeElement;
    this.panelOpen = true;
    this.panelTab = tab;
    await this.focusPanel();
  }

  closePanel = async (): Promise<void> => {
    this.panelOpen = false;
    await tick();
    if (this.#panelOpener instanceof HTMLElement) this.#panelOpener.focus();
  };

  async focusPanel(): Promise<void> {
    await tick();
    document.getElementById(`tab-${this.panelTab}`)?.focus();
  }

  async report(request: Promise<unknown>): Promise<void> {
    this.error = null;
    try {
      await request;
    } catch (rejection) {
      this.error = messageOf(rejection);
    }
  }

  async focusComposer(): Promise<void> {
    await tick();
    document.getElementById(COMPOSER_ID)?.focus();
  }
}

export const shell = new Shell();

/** Opens the session, or a new one if `sessionId` is null, ready to be typed in. */
export async function goToSession(sessionId: string | null): Promise<void> {
  shell.uncoverChat();
  await dispatch(sessionId === null ? { type: "newSession" } : { type: "openSession", sessionId });
  await shell.focusComposer();
}

export async function toggleSessionAuto(session: SessionView): Promise<void> {
  const on = !session.sessionAuto;
  if (on && !session.sessionAutoConfirmed) shell.open("confirmAuto");
  else await dispatch({ type: "setSessionAuto", sessionId: session.id, on, confirmed: false });
}
