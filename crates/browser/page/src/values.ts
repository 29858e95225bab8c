/** Turns ordinary text into what a select, a toggle or a typed input accepts. */

import type { Refusal } from "./api";
import { parseColour } from "./contrast";
import { listOptions } from "./states";
import { clean, loosePattern, quote } from "./strings";
import { unsuitable } from "./refusals";

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const FORMATS: Record<string, string> = {
  date: "YYYY-MM-DD",
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
  range: "a number",
};

export const isSetDirectly = (input: HTMLInputElement): boolean => input.type in FORMATS;

const pad = (value: number | string): string => String(value).padStart(2, "0");

export function parseToggle(text: string): boolean | Refusal {
  if (/^(true|on|yes|checked|1)$/i.test(text.trim())) return true;
  if (/^(false|off|no|unchecked|0|)$/i.test(text.trim())) return false;
  return unsuitable(`${quote(text, 40)} is not a state of this control.`, "Give true or false.");
}

function monthIn(text: string): number {
  const words = text.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  return MONTHS.findIndex((month) => words.some((word) => month.startsWith(word))) + 1;
}

function parseDate(text: string): string | null {
  const numbers = text.match(/\d+/g) ?? [];
  const year = numbers.find((number) => number.length === 4);
  const [first = 0, second = 0] = numbers.filter((number) => number !== year).map(Number);
  const named = monthIn(text);
  if (!year || numbers.length !== (named ? 2 : 3)) return null;
  if (named) return `${year}-${pad(named)}-${pad(first)}`;
  if (numbers[0] === year || second > 12 || first === second)
    return `${year}-${pad(first)}-${pad(second)}`;
  // 03/04/2025 is March in one country and April in another.
  return first > 12 ? `${year}-${pad(second)}-${pad(first)}` : null;
}

function parseTime(text: string): string | null {
  const [, hours, minutes, seconds, half] =
    /^(\d\d?)(?::(\d\d))?(:\d\d(?:\.\d+)?)? ?(?:([ap])\.?m\.?)?$/i.exec(text) ?? [];
  if (!hours || (!minutes && !half) || (half && Number(hours) > 12)) return null;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : hours;
  return `${pad(hour)}:${minutes ?? "00"}${seconds ?? ""}`;
}

function parseDateTime(text: string): string | null {
  const [, day = "", clock = ""] =
    /^(.*?\d)(?:T|,? (?:at )?)(\d\d?(?::\d\d.*| ?[ap]m))$/i.exec(text) ?? [];
  const [date, time] = [parseDate(day), parseTime(clock)];
  return date && time && `${date}T${time}`;
}

function parseMonth(text: string): string | null {
  const numbers = text.match(/\d+/g) ?? [];
  const year = numbers.find((number) => number.length === 4);
  const month = monthIn(text) || numbers.find((number) => number.length <= 2);
  return year && month && numbers.length <= 2 ? `${year}-${pad(month)}` : null;
}

function parseHex(text: string): string | null {
  const css = /^[\da-f]{6}$/i.test(text) ? `#${text}` : text;
  if (
    !CSS.supports("color", css) ||
    /^(inherit|initial|unset|revert|current|transparent|var)/i.test(css)
  )
    return null;
  return `#${parseColour(css)
    .slice(0, 3)
    .map((part) => pad(part.toString(16)))
    .join("")}`;
}

const PARSERS: Record<string, (text: string) => string | null> = {
  date: parseDate,
  time: parseTime,
  "datetime-local": parseDateTime,
  month: parseMonth,
  week: (text) => text.toUpperCase(),
  color: parseHex,
  range: (text) => (text !== "" && Number.isFinite(Number(text)) ? String(Number(text)) : null),
};

export function parseInputValue({ type }: HTMLInputElement, raw: string): string | Refusal {
  const text = clean(raw);
  if (text === "" && type !== "color" && type !== "range") return "";
  const value = PARSERS[type]?.(text);
  if (value && type === "range") return value;
  // A detached input knows the calendar: it turns 30 February into an empty value.
  const trial = document.createElementNS(
    "http://www.w3.org/1999/xhtml",
    "input",
  ) as HTMLInputElement;
  trial.type = type;
  trial.value = value ?? "";
  if (value && trial.value) return trial.value;
  return unsuitable(
    `${quote(text, 40)} is not valid here, or is ambiguous.`,
    `Give ${FORMATS[type]}.`,
  );
}

function findOption(select: HTMLSelectElement, text: string): HTMLOptionElement | undefined {
  const options = [...select.options].filter((option) => !option.matches(":disabled"));
  const wanted = clean(text);
  const folded = wanted.toLowerCase();
  // Such as "Nora Quinn (nora)", or "09-Sep" for September.
  const inOtherWords = options.filter(({ label }) => {
    const short = /^\d{1,2}[- ](\p{L}{3})$/u.exec(clean(label))?.[1];
    if (short) return /^\p{L}+$/u.test(wanted) && wanted.startsWith(short);
    return clean(label).replace(/ (\(.*\)|<.*>)$/, "") === wanted;
  });
  return (
    options.find((option) => clean(option.label) === wanted) ??
    options.find((option) => option.value === text) ??
    options.find((option) => clean(option.label).toLowerCase() === folded) ??
    options.find((option) => option.value.toLowerCase() === folded) ??
    (inOtherWords.length === 1 ? inOtherWords[0] : undefined)
  );
}

export function parseList(text: string): string[] {
  try {
    const parsed: unknown = JSON.parse(text);
    if (Array.isArray(parsed)) return parsed.map(String);
  } catch {
    // Not JSON, so a list with commas.
  }
  return text.split(",").map(clean).filter(Boolean);
}

export function parseOptions(
  select: HTMLSelectElement,
  text: string,
): HTMLOptionElement[] | Refusal {
  const names = select.multiple && !findOption(select, text) ? parseList(text) : [text];
  const chosen: HTMLOptionElement[] = [];
  for (const name of names) {
    const option = findOption(select, name);
    if (!option) {
      const near = [...select.options].filter(
        (at) => !at.disabled && loosePattern(name).test(at.label),
      );
      const { shown, more } = listOptions(
        near.length > 0 ? near : select.options,
        near.length || select.length,
        40,
      );
      const options = JSON.stringify(shown) + (more > 0 ? ` +${more} more` : "");
      return unsuitable(
        `No option ${quote(name, 80)} can be chosen. ${near.length > 0 ? "Options with those words" : "The options"} are ${options}.`,
      );
    }
    chosen.push(option);
  }
  return chosen;
}
