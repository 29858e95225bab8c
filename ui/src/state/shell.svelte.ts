import { tick } from "svelte";
import { dispatch, messageOf } from "../backend";
import type { SessionView } from "../protocol";

export type SettingsTab = "model" | "browser" | "permissions";
export type Overlay = SettingsTab | "help" | "picker" | "drawer" | "modes" | "confirmAuto";

export const COMPOSER_ID = "composer";

/** The window's own state, which the core knows nothing about. */
class Shell {
  overlay: Overlay | null = $state(null);
  /** A failure that has no better place to be shown. */
  error: string | null = $state(null);

  open(overlay: Overlay): void {
    this.overlay = overlay;
  }

  close = (): void => {
    this.overlay = null;
  };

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
  shell.close();
  await dispatch(sessionId === null ? { type: "newSession" } : { type: "openSession", sessionId });
  await shell.focusComposer();
}

export async function toggleSessionAuto(session: SessionView): Promise<void> {
  const on = !session.sessionAuto;
  if (on && !session.sessionAutoConfirmed) shell.open("confirmAuto");
  else await dispatch({ type: "setSessionAuto", sessionId: session.id, on, confirmed: false });
}
