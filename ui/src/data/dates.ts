const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const MONTH = 30.44 * DAY;
const STEPS = [
  ...[1, 5, 15, 30].map((count) => count * SECOND),
  ...[1, 5, 15, 30].map((count) => count * MINUTE),
  ...[1, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 4, 7, 14].map((count) => count * DAY),
];
const STEPS_IN_MONTHS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000];
const MOST_TICKS = 8;
const ISO = /^(\d{4}-\d\d)(?:(-\d\d)(?:[ T](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(?:Z|[+-][\d:]+)?)?)?$/;

/** NaN unless it is a month, a date or a timestamp. A zone is dropped, so ticks read as the table does. */
export function timeOf(label: string): number {
  const [, month, day = "-01", time = "00:00"] = ISO.exec(label) ?? [];
  return month === undefined ? NaN : Date.parse(`${month}${day}T${time}Z`);
}

function multiplesOf(step: number, from: number, to: number): number[] {
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, at) => (first + at) * step);
}

function monthOf(time: number): number {
  const date = new Date(time);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

const startOf = (month: number): number => new Date(0).setUTCFullYear(0, month);

/** Round times across these, each with its label, and none finer than the data is. */
export function dateTicks(times: number[]): Map<number, string> {
  const [from, to] = [Math.min(...times), Math.max(...times)];
  const fits = (step: number): boolean => (to - from) / step < MOST_TICKS;
  const labelled = (ticks: number[], length: number): Map<number, string> =>
    new Map(
      ticks.map((tick) => [tick, new Date(tick).toISOString().slice(0, length).replace("T", " ")]),
    );

  if (!times.every((time) => time === startOf(monthOf(time)))) {
    const finest = [DAY, MINUTE].find((unit) => times.every((time) => time % unit === 0)) ?? 0;
    const step = STEPS.find((step) => step >= finest && fits(step));
    if (step !== undefined)
      return labelled(multiplesOf(step, from, to), step >= DAY ? 10 : step >= MINUTE ? 16 : 19);
  }
  const months = STEPS_IN_MONTHS.find((count) => fits(count * MONTH)) ?? 24_000;
  const starts = multiplesOf(months, monthOf(from - 1) + 1, monthOf(to)).map(startOf);
  return labelled(starts, months >= 12 ? 4 : 7);
}
