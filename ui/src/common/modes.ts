import type { Mode } from "../protocol";

type Verdict = "Allows" | "Asks" | "Denies";

interface ModeFacts {
  label: string;
  summary: string;
  read: Verdict;
  open: Verdict;
  change: Verdict;
}

/** For explaining only: the core's policy is what decides. */
export const MODES: Record<Mode, ModeFacts> = {
  "plan-only": {
    label: "Plan only",
    summary: "Asks to open or read a page. Never changes one.",
    read: "Asks",
    open: "Asks",
    change: "Denies",
  },
  cautious: {
    label: "Cautious",
    summary: "Asks to open, read or change a page.",
    read: "Asks",
    open: "Asks",
    change: "Asks",
  },
  edits: {
    label: "Edits",
    summary: "Reads freely. Asks to open or change a page.",
    read: "Allows",
    open: "Asks",
    change: "Asks",
  },
  auto: {
    label: "Auto",
    summary: "Opens, reads and changes pages without asking.",
    read: "Allows",
    open: "Allows",
    change: "Allows",
  },
};

export const MODE_NAMES = Object.keys(MODES) as Mode[];
