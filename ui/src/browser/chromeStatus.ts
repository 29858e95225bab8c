import type { ChromeView, NoticeLevel } from "../protocol";

interface ChromeStatus {
  level: NoticeLevel | "success";
  headline: string;
  advice: string;
  /** How many steps of the set-up are behind the user, or null if following them cannot help. */
  stepsDone: number | null;
}

export function chromeStatus({ name, state }: ChromeView, isAnyInstalled = false): ChromeStatus {
  switch (state) {
    case "missing":
      // One is installed, but has left none of the files that show it in use.
      if (isAnyInstalled)
        return {
          level: "info",
          headline: "Your own browser has not been opened yet.",
          advice: "Open it once, or choose a separate window, which needs no set-up.",
          stepsDone: null,
        };
      return {
        level: "error",
        headline: "No browser of yours was found.",
        advice: "Install Chrome, Chromium, Edge or Brave and open it once.",
        stepsDone: null,
      };
    case "tooOld":
      return {
        level: "error",
        headline: `${name} is too old.`,
        advice: "Update it to one built on Chromium 144 or later, or choose Window.",
        stepsDone: null,
      };
    case "closed":
      return { level: "info", headline: `${name} is not open.`, advice: "", stepsDone: 0 };
    case "unreadable":
      return {
        level: "error",
        headline: `The system does not let Reins read ${name}’s folder.`,
        advice: `On macOS, open System Settings > Privacy & Security > Files & Folders, and turn on ${name} under Reins.`,
        stepsDone: null,
      };
    case "debuggingOff":
      return {
        level: "warning",
        headline: `${name} is open, but remote debugging is off.`,
        advice: "",
        stepsDone: 1,
      };
    case "ready":
      return {
        level: "success",
        headline: `${name} is ready.`,
        advice: "It will ask you each time Reins connects.",
        stepsDone: 3,
      };
    case "awaitingConsent":
      return {
        level: "warning",
        headline: `${name} is asking you.`,
        advice: "Press Allow in its prompt.",
        stepsDone: 3,
      };
    case "connected":
      return { level: "success", headline: `Connected to ${name}.`, advice: "", stepsDone: 4 };
  }
}
