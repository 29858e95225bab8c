/** Finds what a call names by its name, with a role and a place if it gives them. */

import type { Matches, Named } from "./api";
import { anyRole, bind, lineOf } from "./bindings";
import { cellsOf } from "./cells";
import { attr, matches } from "./dom";
import { hasPhrase, listOf, sectionOf, wordsOf } from "./find";
import { shownNameOf } from "./guess";
import { contentOf, nameOf } from "./names";
import { distinct, everywhere, hasName, namesakesOf, usable } from "./namesakes";
import { MAX_DISCOVERY } from "./query";
import { CONTROLS, DIALOGS, declaredRole, isFieldRole, isToggleRole } from "./roles";
import { HEADINGS, groupOf, rowOf } from "./rows";
import { climb, discoverRoots, parentOf } from "./tree";

const LISTED = 10;
const CONTAINERS = `${DIALOGS},fieldset,[aria-label],[aria-labelledby]`;
const PLAIN_ROLES = ["dropzone", "heading", "generic"];

/** A label's colon and its mark for a required field are not part of what people call the field. */
const bare = (name: string): string =>
  name
    .replace(/[\s:*…]+$|\.\.\.$/u, "")
    .trim()
    .toLowerCase();

function isCalled(control: Element, role: string, name: string): boolean {
  const drawn = isFieldRole(role) ? attr(control, "placeholder") : contentOf(control, "seen");
  return [shownNameOf(control, role), drawn ?? ""].some((own) => bare(own) === bare(name));
}

function takesValue(control: Element): boolean {
  const role = declaredRole(control) ?? "";
  return isFieldRole(role) || isToggleRole(role) || role === "file";
}

function placesOf(control: Element): string[] {
  const places = [sectionOf(control), groupOf(control), listOf(control)];
  climb(parentOf(control), (at) => {
    if (!matches(at, CONTAINERS)) return false;
    const title = matches(at, `${DIALOGS},fieldset`) ? at.querySelector(HEADINGS) : null;
    places.push(nameOf(at, "group"), title ? contentOf(title, "seen") : "");
    if (matches(at, DIALOGS)) places.push("dialog");
    return false;
  });
  return places;
}

/** A heading such as "Results for Bob" says nothing of whose row a control is in. */
function isIn(control: Element, place: string): boolean {
  const row = [bind(control).shownRow, ...cellsOf(control).map((cell) => cell.text)];
  const isInRecord = rowOf(control) !== null && !takesValue(control);
  const fits = (own: string): boolean =>
    isInRecord ? wordsOf(own) === wordsOf(place) : hasPhrase(own, place);
  // A read cuts a long row short, perhaps in the middle of a word.
  const words = place.replace(/ \S*…$/, "");
  return hasPhrase(row.join(" "), words) || placesOf(control).some(fits);
}

/** "Bob" is the row of Bob and not that of Bob Smith, where both stand in one column. */
function within(controls: Element[], place: string): Element[] {
  const inside = controls.filter((control) => isIn(control, place));
  const indexOf = (control: Element, test: (text: string) => boolean): number =>
    cellsOf(control).findIndex(({ text }) => test(text));
  const exact = inside.filter((at) => indexOf(at, (text) => wordsOf(text) === wordsOf(place)) >= 0);
  const columns = new Set(inside.map((at) => indexOf(at, (text) => hasPhrase(text, place))));
  return exact.length > 0 && columns.size === 1 ? exact : inside;
}

/** Each way of bearing the name counts only if the ways before it find nothing. */
function called(
  controls: Element[],
  { name, role }: Named,
  suits: (at: Element) => boolean,
): Element[] {
  if (name == null) return usable(controls.filter(suits));
  const roleOf = (control: Element): string => declaredRole(control) ?? "";
  const inferred = (own: string): Element[] =>
    (role ?? own) === own ? namesakesOf(own, name) : [];
  const exact = (): Element[] => {
    const declared = usable(controls.filter((at) => hasName(at, roleOf(at), name)));
    const isApart = (at: Element): boolean =>
      declared.every((control) => !at.contains(control) && !control.contains(at));
    return [...declared, ...inferred("clickable").filter(isApart)];
  };
  const ways = [
    exact,
    (): Element[] => usable(controls.filter((at) => isCalled(at, roleOf(at), name))),
    ...PLAIN_ROLES.map((own) => (): Element[] => inferred(own)),
  ];
  for (const way of ways) {
    const found = way().filter(suits);
    if (found.length > 0) return found;
  }
  return [];
}

export function named(request: Named): Matches {
  discoverRoots(MAX_DISCOVERY);
  const { name = "", role, purpose } = request;
  const controls = everywhere(CONTROLS).filter((at) => role == null || anyRole(at) === role);
  const suits = (at: Element): boolean => takesValue(at) === (purpose === "value");
  const suited = purpose == null ? [] : called(controls, request, suits);
  const fit = suited.length > 0 ? suited : called(controls, request, () => true);
  const found = distinct(request.in == null ? fit : within(fit, request.in), fit.length);
  const isNear = (at: Element): boolean => {
    const own = shownNameOf(at, declaredRole(at) ?? "");
    return hasPhrase(own, name) || hasPhrase(name, own);
  };
  const near = (): Element[] =>
    fit.length > 0 ? fit : usable(everywhere(CONTROLS).filter(isNear));
  const shown = found.length > 0 ? found : near();
  return {
    count: found.length,
    lines: shown.slice(0, LISTED).map((element) => lineOf(element, shown.length > 1 || !found[0])),
  };
}
