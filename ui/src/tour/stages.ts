import type { Item, Lesson, SessionView } from "../protocol";

export const LESSONS: Lesson[] = ["approval", "takeBack", "record"];

export type Stage =
  | "recording"
  | "recorded"
  | "asking"
  | "running"
  | "held"
  | "passed"
  | "declined"
  /** The routine ended before the user took control back. */
  | "missed"
  | "failed";

/** How a lesson with a bundled routine stands, judged by its session. */
export function stageOf(lesson: Lesson, session: SessionView, held: boolean): Stage {
  if (held) return "held";
  if (session.status === "waiting") return "asking";
  if (session.status === "running") return "running";
  if (lesson === "takeBack" && session.takenBack) return "passed";
  if (session.routine?.result.state === "done") return lesson === "approval" ? "passed" : "missed";
  return session.routine || session.status === "failed" ? "failed" : "declined";
}

/** A run for rows leaves its result only in its own row of the chat. */
export function recordingStageOf(
  session: SessionView,
  items: Item[],
  held: boolean,
  rowsAsked: boolean,
): Stage {
  if (held) return "held";
  if (session.status === "waiting") return "asking";
  if (session.status === "running") return rowsAsked ? "running" : "recording";
  if (!session.hasRecording) return "failed";
  const run = items
    .filter((item) => item.type === "action")
    .findLast(({ tool }) => tool.startsWith("routine."));
  if (!run || run.status === "denied" || run.status === "notStarted") return "recorded";
  return run.status === "done" ? "passed" : "failed";
}

const ORDER = "add a bread, type a name, choose a day, and send the order";

/** `key` is the take-back key, or null where it does not work. */
export function coachingOf(
  lesson: Lesson,
  stage: Stage,
  key: string | null,
): [title: string, text: string] {
  const first = lesson === "approval";
  const button = "“Take back” at the top of this window";
  const ways = key === null ? button : `${key} in any window, or ${button}`;
  const last = lesson === "record";
  switch (stage) {
    case "recording":
      return ["Show Reins how to order", `In the browser, ${ORDER}. Then choose “Stop”.`];
    case "recorded":
      return [
        "Now let Reins repeat it",
        "Your steps are listed above. Reins can do them for each row of a spreadsheet. Try three orders.",
      ];
    case "asking":
      if (last)
        return [
          "One card for all the rows",
          "The card above lists the steps that you recorded. Choose “Allow once”.",
        ];
      return first
        ? [
            "Reins asks before it acts",
            "The card above names the site and every step, and nothing has happened yet. Read it, then choose “Allow once”. A browser window opens and orders some bread.",
          ]
        : [
            "You can take control back at any time",
            `This routine slowly removes notes from a list. Allow it. Then, to stop it, press ${ways}.`,
          ];
    case "running":
      if (last) return ["Watch the browser", "Reins repeats your steps, with each row’s values."];
      return first
        ? ["Watch the browser", "Reins does just what the card said, and lists each step above."]
        : ["Take control back now", `Press ${ways}.`];
    case "held":
      return [
        "Everything has stopped",
        "Reins stays still until you say so. Choose “Allow Reins again” to go on.",
      ];
    case "passed":
      if (last)
        return [
          "Tour complete",
          `Reins asks on a card before it acts, and ${key ?? "“Take back”"} stops it at any time. For a task of your own, choose “Record a routine”, or set up a model and describe the task.`,
        ];
      return first
        ? [
            "That was an approval",
            "Reins did what you allowed, and no more. Next, learn to stop it.",
          ]
        : [
            "That was a take-back",
            `Next, teach Reins a task by doing it once. When the browser opens, ${ORDER}. Then choose “Stop”.`,
          ];
    case "declined":
      return ["Nothing was done", "Without your yes, no step is run. Try again, and allow it."];
    case "missed":
      return ["It finished before you stopped it", `Try again. While it works, press ${ways}.`];
    case "failed":
      if (last) return ["That did not work", "The chat above says why. You can record it again."];
      return ["The routine did not finish", "The chat above says why. You can try it again."];
  }
}
