import { MODE_NAMES, MODES } from "../common/modes";
import type { SessionSummary } from "../protocol";
import { COMMANDS, splitCommand } from "./commands";

export interface Completion {
  /** The composer's whole text once this is chosen. */
  text: string;
  label: string;
  summary: string;
}

export interface Completions {
  options: Completion[];
  /** The option that Enter takes, or -1 where taking one would be a guess. */
  preferred: number;
}

const MOST_OPTIONS = 6;

export function complete(text: string, sessions: SessionSummary[]): Completions {
  const typed = splitCommand(text);
  if (!typed) return { options: [], preferred: -1 };
  if (typed.argument === null) {
    const options = COMMANDS.filter(({ name }) => name.startsWith(typed.name)).map(
      ({ name, summary }) => ({ text: `/${name}`, label: `/${name}`, summary }),
    );
    return { options, preferred: options.length > 0 ? 0 : -1 };
  }
  const wanted = `/${typed.name} ${typed.argument}`.toLowerCase();
  const options = argumentsOf(typed.name, sessions)
    .filter((option) => option.text.toLowerCase().startsWith(wanted))
    .slice(0, MOST_OPTIONS);
  return { options, preferred: typed.argument !== "" && options.length === 1 ? 0 : -1 };
}

function argumentsOf(name: string, sessions: SessionSummary[]): Completion[] {
  const option = (argument: string, summary: string, label: string = argument): Completion => ({
    text: `/${name} ${argument}`,
    label,
    summary,
  });
  switch (name) {
    case "browser":
    case "computer":
      return [option("on", "Applies from the next session"), option("off", "Applies at once")];
    case "mode":
      return MODE_NAMES.map((mode) => option(mode, MODES[mode].summary));
    case "resume":
      return sessions.map(({ id, title }) => option(id, title, id.slice(0, 8)));
    default:
      return [];
  }
}
