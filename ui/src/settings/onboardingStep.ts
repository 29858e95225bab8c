/** The steps that a restart can interrupt, since macOS wants one after granting a permission. */
export type DesktopStep = "screen" | "input";

const KEY = "onboardingStep";

export function savedStep(): DesktopStep | null {
  try {
    const step = localStorage.getItem(KEY);
    return step === "screen" || step === "input" ? step : null;
  } catch {
    return null;
  }
}

export function saveStep(step: DesktopStep | null): void {
  try {
    if (step === null) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, step);
  } catch {
    // Without storage a restart ends onboarding, and Settings has the same checks.
  }
}
