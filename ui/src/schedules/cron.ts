export const PERIODS = [
  "minute",
  "5 minutes",
  "10 minutes",
  "15 minutes",
  "30 minutes",
  "hour",
  "day",
  "weekday",
  "week",
  "month",
] as const;

/** Times as the form has them. The parts that the period does not use are kept for another. */
export interface Timing {
  every: (typeof PERIODS)[number] | "cron";
  /** From 0 for Sunday. */
  weekday: number;
  day: number | "last";
  hour: number;
  minute: number;
  cron: string;
}

/** The last day that every month has. */
export const LAST_COMMON_DAY = 28;

export const USUAL_TIMING: Timing = {
  every: "day",
  weekday: 1,
  day: 1,
  hour: 9,
  minute: 0,
  cron: "",
};

export function hasTimeOfDay({ every }: Timing): boolean {
  return every === "day" || every === "weekday" || every === "week" || every === "month";
}

export function cronOf({ every, weekday, day, hour, minute, cron }: Timing): string {
  switch (every) {
    case "minute":
      return "* * * * *";
    case "5 minutes":
    case "10 minutes":
    case "15 minutes":
    case "30 minutes":
      return `*/${parseInt(every)} * * * *`;
    case "hour":
      return "0 * * * *";
    case "day":
      return `${minute} ${hour} * * *`;
    case "weekday":
      return `${minute} ${hour} * * 1-5`;
    case "week":
      return `${minute} ${hour} * * ${weekday}`;
    case "month":
      return `${minute} ${hour} ${day === "last" ? "L" : day} * *`;
    case "cron":
      return cron.trim();
  }
}

/** The choices that give exactly this text, or else the text itself. */
export function timingOf(cron: string): Timing {
  const fields = cron.trim().split(/\s+/);
  const [minute, hour, day, , weekday] = fields;
  const parts = {
    minute: numberIn(minute, 0, 59) ?? USUAL_TIMING.minute,
    hour: numberIn(hour, 0, 23) ?? USUAL_TIMING.hour,
    day: day === "L" ? "last" : (numberIn(day, 1, LAST_COMMON_DAY) ?? USUAL_TIMING.day),
    weekday: numberIn(weekday, 0, 6) ?? USUAL_TIMING.weekday,
    cron,
  } satisfies Omit<Timing, "every">;
  const every = PERIODS.find((every) => cronOf({ ...parts, every }) === fields.join(" "));
  return { ...parts, every: every ?? "cron" };
}

function numberIn(text: string | undefined, least: number, most: number): number | null {
  const number = Number(text);
  return Number.isInteger(number) && number >= least && number <= most ? number : null;
}
