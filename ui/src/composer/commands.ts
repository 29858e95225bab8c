import { MODE_NAMES } from "../common/modes";
import type { ExportFormat, ExtensionCommand, Mode, SubagentSetting } from "../protocol";
import type { Overlay, PanelTab } from "../state/shell.svelte";
import { parseSetting, SETTING_NAMES } from "../subagents/settings";

/** What the text in the composer asks for. */
export type Intent =
  | { type: "message"; text: string }
  | { type: "open"; overlay: Overlay }
  | { type: "panel"; tab: PanelTab }
  | { type: "session"; sessionId: string | null }
  | { type: "browser" | "computer"; enabled: boolean }
  | { type: "mode"; mode: Mode }
  | { type: "models" }
  | { type: "model"; model: string | null }
  | { type: "workspace"; path: string }
  | { type: "attach"; path: string | null }
  | { type: "spawn"; goal: string | null }
  | { type: "routine"; name: string }
  | { type: "record"; address: string }
  | { type: "agents"; setting: SubagentSetting }
  | { type: "rename"; title: string | null }
  | { type: "undo"; scope: "last" | "all" }
  | { type: "export"; format: ExportFormat }
  | { type: "delete" | "data" | "trust" }
  | Extract<
      ExtensionCommand,
      { type: "installLanguageServer" | "setLanguageServer" | "installDuckdb" | "stopChart" }
    >
  | { type: "mistake"; message: string };

interface SlashCommand {
  name: string;
  /** How the argument is written in help. */
  argument?: string;
  summary: string;
  bare: Intent;
  withArgument?: (argument: string) => Intent;
}

/** What `/setup` can install. */
export const SETUPS: { name: string; summary: string; intent: Intent }[] = [
  {
    name: "model",
    summary: "A model that runs on this computer",
    intent: { type: "open", overlay: "localModel" },
  },
  {
    name: "duckdb",
    summary: "DuckDB, to query and chart data files",
    intent: { type: "installDuckdb" },
  },
];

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
  {
    name: "data",
    argument: "[stop [id]]",
    summary: "See the charts, or stop live ones",
    bare: { type: "data" },
    withArgument: (argument) => {
      const match = /^stop(?:\s+(\S+))?$/i.exec(argument);
      return match
        ? { type: "stopChart", id: match[1] ?? null }
        : mistake(`/data takes stop, or stop and a chart’s id, not “${argument}”.`);
    },
  },
  {
    name: "routine",
    argument: "[name]",
    summary: "See the routines, or run one",
    bare: { type: "panel", tab: "routines" },
    withArgument: (name) => ({ type: "routine", name: unquoted(name) }),
  },
  {
    name: "record",
    argument: "[address]",
    summary: "Record a routine by doing the task once",
    bare: { type: "record", address: "" },
    withArgument: (address) => ({ type: "record", address: unquoted(address) }),
  },
  {
    name: "schedule",
    summary: "Have routines and requests run by themselves",
    bare: { type: "open", overlay: "schedules" },
  },
  {
    name: "attach",
    argument: "[path]",
    summary: "Attach files to the next message",
    bare: { type: "attach", path: null },
    withArgument: (path) => ({ type: "attach", path: unquoted(path) }),
  },
  {
    name: "workspace",
    argument: "[path]",
    summary: "Start a new session in another folder",
    bare: { type: "open", overlay: "workspace" },
    withArgument: (path) => ({ type: "workspace", path: unquoted(path) }),
  },
  {
    name: "spawn",
    argument: "<goal>",
    summary: "Start a subagent in the background",
    bare: { type: "spawn", goal: null },
    withArgument: (goal) => ({ type: "spawn", goal }),
  },
  {
    name: "agents",
    argument: "[setting]",
    summary: "Set the subagents’ model, level and limits",
    bare: { type: "open", overlay: "agents" },
    withArgument: subagentSetting,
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
    name: "rename",
    argument: "<title>",
    summary: "Rename this session",
    bare: { type: "rename", title: null },
    withArgument: (title) => ({ type: "rename", title }),
  },
  {
    name: "undo",
    argument: "[all]",
    summary: "Take back the last change to a file, or all of this session's",
    bare: { type: "undo", scope: "last" },
    withArgument: (argument) =>
      argument.toLowerCase() === "all"
        ? { type: "undo", scope: "all" }
        : mistake(`/undo takes nothing or all, not “${argument}”.`),
  },
  {
    name: "export",
    argument: "[markdown|json]",
    summary: "Save this session as a file",
    bare: { type: "export", format: "markdown" },
    withArgument: (argument) => {
      const format = argument.toLowerCase();
      return format === "markdown" || format === "json"
        ? { type: "export", format }
        : mistake(`/export takes markdown or json, not “${argument}”.`);
    },
  },
  { name: "delete", summary: "Delete this session", bare: { type: "delete" } },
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
  {
    name: "model",
    argument: "[id|default]",
    summary: "Switch this session’s model",
    bare: { type: "models" },
    withArgument: (id) => ({ type: "model", model: id.toLowerCase() === "default" ? null : id }),
  },
  { name: "tools", summary: "See every tool", bare: { type: "open", overlay: "tools" } },
  { name: "mcp", summary: "Add and manage MCP servers", bare: { type: "open", overlay: "mcp" } },
  {
    name: "lsp",
    argument: "[action]",
    summary: "Install language servers, or turn them off",
    bare: { type: "open", overlay: "lsp" },
    withArgument: languageServerAction,
  },
  {
    name: "trust",
    summary: "Choose whether this workspace may start servers",
    bare: { type: "trust" },
  },
  {
    name: "inbox",
    summary: "Review what scripts and schedules left waiting",
    bare: { type: "open", overlay: "inbox" },
  },
  {
    name: "setup",
    argument: "[model|duckdb]",
    summary: "Set up a model on this computer, or DuckDB",
    bare: { type: "open", overlay: "localModel" },
    withArgument: (argument) => {
      const setup = SETUPS.find(({ name }) => name === argument.toLowerCase());
      const names = SETUPS.map(({ name }) => name).join(" or ");
      return setup?.intent ?? mistake(`/setup takes ${names}, not “${argument}”.`);
    },
  },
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

function subagentSetting(argument: string): Intent {
  const [word = "", ...rest] = argument.split(/\s+/);
  const name = SETTING_NAMES.find((name) => name === word.toLowerCase());
  if (!name) {
    return mistake(
      `/agents has no setting “${word}”. The settings are ${SETTING_NAMES.join(", ")}.`,
    );
  }
  const value = rest.join(" ");
  const setting = parseSetting(name, value);
  if (typeof setting !== "string") return { type: "agents", setting };
  return mistake(`/agents ${name} takes ${setting}${value === "" ? "" : `, not “${value}”`}.`);
}

function languageServerAction(argument: string): Intent {
  const [, installed] = /^install\s+(\S+)$/i.exec(argument) ?? [];
  if (installed) return { type: "installLanguageServer", name: installed.toLowerCase() };
  const [, name, position] = /^(.+?)\s+(on|off)$/i.exec(argument) ?? [];
  if (name) return { type: "setLanguageServer", name, enabled: position?.toLowerCase() === "on" };
  return mistake(`/lsp takes install <name>, <name> off or <name> on, not “${argument}”.`);
}

/** File managers put quotes around a path that they copy. */
function unquoted(path: string): string {
  return path.replace(/^(["'])(.+)\1$/, "$2");
}

function mistake(message: string): Intent {
  return { type: "mistake", message };
}
