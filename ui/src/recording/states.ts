import type { RecordingCommand, RecordingState } from "../protocol";

/** `ending` lasts from the last step until the browser has closed. */
export type BarState = RecordingState | "ending";

interface Control {
  /** A control that replaces another has its key, and so keeps its focus. */
  key: string;
  label: string;
  command: RecordingCommand;
}

const PAUSE: Control = { key: "pause", label: "Pause", command: "pause" };
const GO_ON: Control = { key: "pause", label: "Go on", command: "resume" };
const REMOVE: Control = { key: "remove", label: "Remove last step", command: "removeLast" };
const VALUE: Control = { key: "value", label: "Keep a value", command: "keepValue" };
const LIST: Control = { key: "list", label: "Keep a list", command: "keepList" };
const cancel = ({ key }: Control): Control => ({ key, label: "Cancel", command: "resume" });

export const BAR_STATES: Record<BarState, { title: string; text: string; controls: Control[] }> = {
  opening: { title: "Opening the browser…", text: "Nothing is recorded yet.", controls: [] },
  recording: {
    title: "Recording",
    text: "Do the task once in the browser. Then choose Stop, or close its tab.",
    controls: [PAUSE, REMOVE, VALUE, LIST],
  },
  paused: {
    title: "Recording is paused",
    text: "Nothing that you do is kept until you go on.",
    controls: [GO_ON, REMOVE],
  },
  signingIn: {
    title: "Signing in is left out",
    text: "Your password is never recorded. Once you are signed in, go on with the task.",
    controls: [PAUSE, VALUE, LIST],
  },
  keepingValue: {
    title: "Point at a value",
    text: "In the browser, click the value to keep, or select it. Each run then reports it.",
    controls: [cancel(VALUE)],
  },
  keepingList: {
    title: "Point at a list",
    text: "In the browser, click the list or table to keep. Each run then collects its rows.",
    controls: [cancel(LIST)],
  },
  ending: { title: "Ending the recording…", text: "Your steps are kept.", controls: [] },
};
