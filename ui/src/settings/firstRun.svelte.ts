import { savedStep } from "./onboardingStep";

const SKIPPED_KEY = "modelSkipped";

function wasModelSkipped(): boolean {
  try {
    return localStorage.getItem(SKIPPED_KEY) !== null;
  } catch {
    return false;
  }
}

/** Whether the welcome and its steps are still to be shown to someone with no model. */
class FirstRun {
  isOver: boolean = $state(wasModelSkipped() && savedStep() === null);
  /** The user asked for the set-up, and has no use for the ways round it. */
  isAskedFor: boolean = $state(false);

  rememberSkip(): void {
    try {
      localStorage.setItem(SKIPPED_KEY, "true");
    } catch {
      // Without storage the welcome is shown again at the next start.
    }
  }

  reopen(): void {
    this.isOver = false;
    this.isAskedFor = true;
  }
}

export const firstRun = new FirstRun();
