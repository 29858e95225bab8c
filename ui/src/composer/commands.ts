import { MODE_NAMES } from "../common/modes";
import type { Mode } from "../protocol";
import type { Overlay, PanelTab } from "../state/shell.svelte";

/** What the text in the composer asks for. */
export type Intent =
  | { type: "message"; text: string }
  | { type: "open"; overlay: Overlay }
  | { type: "panel"; tab: PanelTab }
  | { type: "session"; sessionId: string | null }
  | { type: "browser" | "computer"; enabled: boolean }
  | { type: "mode"; mode: Mode }
  | { type: "mistake"; message: string };

interface SlashCommand {
  name: string;
  /** How the argument is written in help. */
  argument?: string;
  summary: string;
  bare: Intent;
  withArgument?: (argument: string) => Intent;
}

export const COMMANDS: SlashCommand[] = [
  {
    name: "browser",
    argument: "[on|off]",
    summary: "Turn the browser on or off",
    bare: { type: "open", overlay: "browser" },
    withArgument: (argument) => onOrOff("browser", argument),
  },
  {
    name: "computer",
    argument: "[on|off]",
    summary: "Turn desktop control on or off",
    bare: { type: "open", overlay: "browser" },
    withArgument: (argument) => onOrOff("computer", argument),
  },
  {
    name: "live",
    summary: "Watch the tab that Reins drives",
    bare: { type: "panel", tab: "live" },
  },
  {
    name: "artifacts",
    summary: "See saved screenshots and downloads",
    bare: { type: "panel", tab: "artifacts" },
  },
  { name: "new", summary: "Start a new session", bare: { type: "session", sessionId: null } },
  {
    name: "resume",
    argument: "[id]",
    summary: "Go back to an earlier session",
    bare: { type: "open", overlay: "picker" },
    withArgument: (sessionId) => ({ type: "session", sessionId }),
  },
  {
    name: "mode",
    argument: "[name]",
    summary: "Choose when Reins asks",
    bare: { type: "open", overlay: "modes" },
    withArgument: (argument) => {
      const mode = MODE_NAMES.find((name) => name === argument.toLowerCase());
      return mode
        ? { type: "mode", mode }
        : mistake(`There is no mode “${argument}”. The modes are ${MODE_NAMES.join(", ")}.`);
    },
  },
  { name: "model", summary: "Set up the model", bare: { type: "open", overlay: "model" } },
  {
    name: "help",
    summary: "Show commands, keys and modes",
    bare: { type: "open", overlay: "help" },
  },
];

/** A slash and one plain word at the very start, so that "/etc/hosts is…" stays a message. */
export function splitCommand(text: string): { name: string; argument: string | null } | null {
  const match = /^\/([\w-]*)(?:\s+(.*))?$/s.exec(text);
  return match && { name: (match[1] ?? "").toLowerCase(), argument: match[2]?.trim() ?? null };
}

export function parseInput(text: string): Intent {
  const typed = splitCommand(text);
  if (!typed) return { type: "message", text: text.trim() };
  const command = COMMANDS.find(({ name }) => name === typed.name);
  if (!command) {
    return mistake(
      `There is no command /${typed.name}. See /help, or start with a space to send this as a message.`,
    );
  }
  if (!typed.argument) return command.bare;
  return command.withArgument?.(typed.argument) ?? mistake(`/${command.name} takes no argument.`);
}

function onOrOff(type: "browser" | "computer", argument: string): Intent {
  return /^(on|off)$/i.test(argument)
    ? { type, enabled: argument.toLowerCase() === "on" }
    : mistake(`/${type} takes on or off, not “${argument}”.`);
}

function mistake(message: string): Intent {
  return { type: "mistake", message };
}
