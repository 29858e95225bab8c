/** The elements that share a role and a name, and which of them would do the same. */

import { anyRole } from "./bindings";
import * as dom from "./dom";
import { attr, hasAtMost, matches } from "./dom";
import { shownNameOf } from "./guess";
import { MAX_NAME, nameOf, otherHoverNameOf, surfaceOf } from "./names";
import { isOverlay } from "./overlay";
import { findRegions } from "./regions";
import { CONTROLS, declaredRole, hrefOf } from "./roles";
import { HEADINGS, rowOf } from "./rows";
import { clean, shorten } from "./strings";
import { climb, isWithin, knownRoots, parentOf } from "./tree";

export const INFERRED = /^(clickable|dropzone|scrollable|heading|generic|group)$/;
const NUMBER = String.raw`[(\[]?[$€£]?\d[\d.,]*[k+%]?[)\]]?`;
/** Such as a file's size. */
export const MEASURE = String.raw`\([~≈]?\d[\d.,]* ?\w{0,5}\)`;
const COUNTED = new RegExp(`^(?:${NUMBER} )?(.*?)(?: ${NUMBER}(?: .*)?| ${MEASURE})?$`);
const MAX_BAR_SIZE = 150;

export const fold = (text: string): string => clean(text).normalize("NFC").toLowerCase();

export const everywhere = (selector: string): Element[] =>
  [document, ...knownRoots()].flatMap((root) => [...root.querySelectorAll(selector)]);

/** "Issues" for "Issues 60", and "Open" for "3 Open". */
export const withoutCount = (name: string): string => COUNTED.exec(clean(name))?.[1] ?? name;

/** After a number a noun may gain or lose an ending, as in "1 Branch" and "2 Branches". */
function isSameThing(name: string, wanted: string): boolean {
  const own = withoutCount(name);
  const [short, long] = own.length < wanted.length ? [own, wanted] : [wanted, own];
  const mayInflect = /^\d/.test(name) && short.length > 2 && long.length - short.length <= 2;
  return own === wanted || (mayInflect && long.startsWith(short));
}

export function hasName(element: Element, role: string, name: string, counted = false): boolean {
  const wanted = fold(shorten(clean(name), MAX_NAME));
  return [nameOf, shownNameOf, otherHoverNameOf].some((of) => {
    const own = fold(shorten(of(element, role), MAX_NAME));
    return own === wanted || (counted && isSameThing(own, wanted));
  });
}

/** Those that a person could use just now. */
export function usable(elements: Element[]): Element[] {
  const { modal, overlays } = findRegions();
  return elements.filter(
    (element) =>
      (declaredRole(element) === "file" || surfaceOf(element) !== null) &&
      !isOverlay(element) &&
      (!modal || [modal, ...overlays].some((top) => isWithin(element, top))),
  );
}

/** Every element of that role and name that is usable. */
export function namesakesOf(role: string, name: string, counted = false): Element[] {
  const firstWord = fold(name).split(/[ …]/)[0] ?? "";
  const mayBeIt = (element: Element): boolean =>
    hasAtMost(element, 300) &&
    (matches(element, "[aria-label],[aria-labelledby],[title],img,:has(>img,>svg)") ||
      (hasAtMost(element, 3) && dom.rawText(element).trim() === "") ||
      fold(dom.rawText(element)).includes(firstWord));
  const ofRole = INFERRED.test(role)
    ? everywhere("*").filter((element) => mayBeIt(element) && anyRole(element) === role)
    : everywhere(`${CONTROLS},video,audio,body`).filter((at) => declaredRole(at) === role);
  const found = usable(ofRole.filter((element) => hasName(element, role, name, counted)));
  if (!INFERRED.test(role)) return found;
  const wrappers = new Set(found.map(parentOf));
  return found.filter((element) => !wrappers.has(element));
}

/** Empty for a link that only runs a script, or leaves the site. */
export function leadsTo(element: Element): string {
  const href = hrefOf(element) ?? "";
  if (/^(#|javascript:|$)/i.test(attr(element, "href") ?? "") || !URL.canParse(href)) return "";
  const { origin, pathname, search } = new URL(href);
  return origin === location.origin ? pathname + search : "";
}

/** All by which a script could know a link and its row. */
function marksOf(link: Element, row: Element): string {
  const attributes = [link, row].flatMap((at) => [...at.attributes]);
  const telling = attributes.filter(({ name }) => /^(id$|on|data-)/.test(name));
  return JSON.stringify([dom.rawText(row), ...telling.map(({ value }) => value)]);
}

/** In two rows of a list that differ, a script may tell such links apart. */
function isSameLink(a: Element, b: Element): boolean {
  const [own, other] = [rowOf(a), rowOf(b)];
  return (
    hrefOf(a) === hrefOf(b) &&
    !/^(#|javascript:|$)/i.test(attr(a, "href") ?? "") &&
    (!own?.hasTwin || !other?.hasTwin || marksOf(a, own.anchor) === marksOf(b, other.anchor))
  );
}

/** A list often has the same bar of controls above it and below it. */
function areInTwinBars(a: Element, b: Element): boolean {
  const above = climb(a, (at) => isWithin(b, parentOf(at) ?? at));
  const below = climb(b, (at) => isWithin(a, parentOf(at) ?? at));
  if (!above || !below || above === below || hrefOf(a) !== hrefOf(b)) return false;
  if (matches(above, "thead") && matches(below, "tfoot")) return true;
  const kindOf = (bar: Element): string => `${bar.localName} ${bar.classList[0] ?? ""}`;
  const isBar = (bar: Element): boolean =>
    hasAtMost(bar, MAX_BAR_SIZE) && !matches(bar, `form,tr,li,:has(form,table,${HEADINGS})`);
  const between: Element[] = [];
  for (let at = dom.nextElement(above); at && at !== below; at = dom.nextElement(at))
    between.push(at);
  const lists = between.filter((at) => matches(at, "table,ul,ol,[role=grid],:has(table,ul>li)"));
  return lists.length === 1 && kindOf(above) === kindOf(below) && [above, below].every(isBar);
}

/** The first of each set that would do the same. `among` is how many namesakes there are in all. */
export function distinct(elements: Element[], among = elements.length): Element[] {
  const [first, second] = elements;
  if (first && second && among === 2 && areInTwinBars(first, second)) return [first];
  const firsts = new Map<string | undefined, Element>();
  return elements.filter((element) => {
    const earlier = firsts.get(hrefOf(element) ?? undefined);
    if (!earlier) firsts.set(hrefOf(element) ?? undefined, element);
    return !earlier || !isSameLink(earlier, element);
  });
}

export const doesTheSame = (a: Element, b: Element, among: number): boolean =>
  distinct(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? [a, b] : [b, a], among)
    .length === 1;
