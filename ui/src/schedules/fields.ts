import type { NamedValue, ParameterView, ScheduledTask, ScheduleSetup, Trigger } from "../protocol";
import { cronOf, timingOf, USUAL_TIMING, type Timing } from "./cron";

const ACT = "control@";
const READ = "navigation@";
const FIRST_WORDS = /^.{1,40}(?=\s|$)|^.{40}/u;
/** The most that the core can be sent. */
const LARGEST_COUNT = 2 ** 32 - 1;

/** What the form holds. The fields of a choice that is not taken keep what was typed in them. */
export interface Fields {
  /** Null until it is typed in. */
  name: string | null;
  task: ScheduledTask["type"];
  routine: string;
  text: string;
  actSites: string;
  readSites: string;
  allowsConsequences: boolean;
  /** Null while its box holds no number, as is `maxRows`. */
  maxSpend: number | null;
  trigger: Trigger["type"];
  timing: Timing;
  missed: "once" | "skip";
  folder: string;
  maxRows: number | null;
  /** What the form has no field for. */
  kept: Pick<ScheduleSetup, "profile" | "workspace" | "allowedHosts"> & {
    zone: string | null;
    allow: string[];
  };
}

/** With no routine it is a request. */
export function newFields(routine: string | null): Fields {
  return {
    name: null,
    task: routine === null ? "request" : "routine",
    routine: routine ?? "",
    text: "",
    actSites: "",
    readSites: "",
    allowsConsequences: false,
    maxSpend: 1,
    trigger: "times",
    timing: { ...USUAL_TIMING },
    missed: "once",
    folder: "",
    maxRows: 100,
    kept: { profile: null, workspace: null, allowedHosts: [], zone: null, allow: [] },
  };
}

export function fieldsOf(setup: ScheduleSetup): Fields {
  const { name, task, trigger, profile, workspace, allowedHosts } = setup;
  const allow = task.type === "request" ? task.allow : [];
  const sitesAfter = (prefix: string): string =>
    allow
      .flatMap((entry) => (entry.startsWith(prefix) ? entry.slice(prefix.length) : []))
      .join(", ");
  return {
    ...newFields(task.type === "routine" ? task.name : null),
    name,
    ...(task.type === "request" && {
      text: task.text,
      actSites: sitesAfter(ACT),
      readSites: sitesAfter(READ),
      allowsConsequences: task.allowsConsequences,
      maxSpend: task.maxSpend,
    }),
    trigger: trigger.type,
    ...(trigger.type === "times"
      ? { timing: timingOf(trigger.cron), missed: trigger.catchesUp ? "once" : "skip" }
      : { folder: trigger.path, maxRows: trigger.maxRows }),
    kept: {
      profile,
      workspace,
      allowedHosts,
      zone: trigger.type === "times" ? trigger.zone : null,
      allow: allow.filter((entry) => !entry.startsWith(ACT) && !entry.startsWith(READ)),
    },
  };
}

export function watchesFolder({ task, trigger }: Fields): boolean {
  return task === "routine" && trigger === "folder";
}

/** The routine's, or the first words of the request. */
export function usualName({ task, routine, text }: Fields): string {
  return task === "routine" ? routine : (FIRST_WORDS.exec(text.trim())?.[0].trim() ?? "");
}

/** For the rows of a file, a value that is left blank comes from its column. */
export function valuesOf(
  parameters: ParameterView[],
  typed: ReadonlyMap<string, string>,
  forRows: boolean,
): NamedValue[] {
  return parameters.flatMap(({ name, secret, default: usual }) => {
    const value = forRows ? typed.get(name) || null : (typed.get(name) ?? usual);
    return secret || value === null ? [] : [{ name, value }];
  });
}

/** Throws a message for the user if the routine or a number is missing. The core judges all the rest. */
export function setupOf(fields: Fields, values: NamedValue[]): ScheduleSetup {
  const { profile, workspace, allowedHosts } = fields.kept;
  if (fields.task === "routine" && fields.routine === "") throw new Error("Choose a routine.");
  return {
    name: fields.name?.trim() || usualName(fields),
    task:
      fields.task === "routine"
        ? { type: "routine", name: fields.routine, values }
        : requestOf(fields),
    trigger: triggerOf(fields),
    profile,
    workspace,
    allowedHosts,
  };
}

function requestOf(fields: Fields): ScheduledTask {
  const { text, actSites, readSites, allowsConsequences, maxSpend, kept } = fields;
  if (maxSpend === null) throw new Error("Give the spending limit as a number, such as 0.50.");
  const entries = (prefix: string, sites: string): string[] =>
    (sites.match(/[^\s,]+/g) ?? []).map((site) => prefix + site);
  const allow = new Set([...entries(ACT, actSites), ...entries(READ, readSites), ...kept.allow]);
  return { type: "request", text: text.trim(), allow: [...allow], allowsConsequences, maxSpend };
}

function triggerOf(fields: Fields): Trigger {
  const { timing, missed, folder, maxRows, kept } = fields;
  if (!watchesFolder(fields))
    return { type: "times", cron: cronOf(timing), zone: kept.zone, catchesUp: missed === "once" };
  if (maxRows === null || !Number.isInteger(maxRows) || maxRows < 1 || maxRows > LARGEST_COUNT)
    throw new Error("Give the most rows in one file as a whole number, such as 100.");
  return { type: "folder", path: folder.trim(), maxRows };
}
