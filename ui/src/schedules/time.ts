/** Such as "Mon, Jan 4, 09:00", by this computer's clock. */
export function timeInWords(at: number, now: number = Date.now()): string {
  const sameYear = new Date(at).getFullYear() === new Date(now).getFullYear();
  const day = new Date(at).toLocaleDateString("en", {
    weekday: "short",
    month: "short",
    day: "numeric",
    year: sameYear ? undefined : "numeric",
  });
  return `${day}, ${clockOf(at)}`;
}

/** A stretch within one day names the day once. */
export function stretchInWords(at: number, until: number, now: number = Date.now()): string {
  const start = timeInWords(at, now);
  if (until === at) return start;
  const sameDay = new Date(at).toDateString() === new Date(until).toDateString();
  return `${start} to ${sameDay ? clockOf(until) : timeInWords(until, now)}`;
}

export function twoDigits(number: number): string {
  return String(number).padStart(2, "0");
}

function clockOf(at: number): string {
  const date = new Date(at);
  return `${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}
