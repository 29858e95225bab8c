/** Tells the driver where to look for what an isolated world cannot see. */

import type { ReadRequest } from "./api";
import * as dom from "./dom";
import { hasAtMost, tagOf } from "./dom";
import { boxOf, heightOf } from "./geometry";
import { assumeLikePrevious } from "./listeners";
import { forget, keepLayout } from "./memo";
import { activity, touchedNodes, watch } from "./mutations";
import { selectItems } from "./outline";
import { isOverlay } from "./overlay";
import { MAX_DISCOVERY } from "./query";
import { declaredRole } from "./roles";
import { scrollMoves } from "./scroll";
import { isSmallPage, itemsAround, takeSnapshot } from "./snapshot";
import { climb, discoverRoots, noteRoot, parentOf, shadowOf } from "./tree";

const PROSE = "p,pre,h1,h2,h3,h4,h5,h6";
const MAX_SCOPES = 12;
const LAYOUT_LIFETIME_MS = 250;
const SCOPE_SIZE = 250;
const MAX_LIKELY_HOSTS = 150;
const MAX_UNLIKELY_HOSTS = 30;
const MAY_HOST =
  /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$|-/;

/** Scripts attach listeners while the page loads, so each stage of loading is surveyed anew. */
const surveyedWhile = new WeakMap<Element, DocumentReadyState>();
/** How each element looked when it was checked; gaining a root changes that. */
const checked = new WeakMap<Element, string>();
let hosts: Element[] = [];
let scopes: Node[] = [];
let last = { request: "", page: "", at: 0 };

function pageState(): string {
  watch();
  return [activity.version, scrollMoves(), document.readyState].join();
}

const isCustom = (element: Element): boolean => tagOf(element).includes("-");
const isEmpty = (element: Element): boolean =>
  !dom.firstElement(element) && dom.rawText(element).trim() === "";

function appearanceOf(element: Element): string {
  const isDefined = !isCustom(element) || dom.matches(element, ":defined");
  return `${isDefined} ${isEmpty(element) && heightOf(boxOf(element)) > 0}`;
}

function pickHosts(met: Iterable<Element>): Element[] {
  const likely: Element[] = [];
  const unlikely: Element[] = [];
  const isSmall = isSmallPage();
  for (const element of met) {
    if (!(element instanceof HTMLElement) || !MAY_HOST.test(tagOf(element)) || shadowOf(element))
      continue;
    const appearance = appearanceOf(element);
    if (checked.get(element) === appearance || isOverlay(element)) continue;
    const isLikely = isCustom(element) || isEmpty(element);
    if (!isLikely && !isSmall && tagOf(element) !== "div") continue;
    if (isLikely && likely.length >= MAX_LIKELY_HOSTS) continue;
    checked.set(element, appearance);
    (isLikely ? likely : unlikely).push(element);
  }
  // Plain wrappers are hosts more often than paragraphs, headings and spans.
  unlikely.sort((a, b) => Number(tagOf(b) === "div") - Number(tagOf(a) === "div"));
  return [...likely, ...unlikely.slice(0, MAX_UNLIKELY_HOSTS)];
}

/** Listeners on links and buttons tell nothing new, and each costs the driver a call. */
function mayGainFromListeners(element: Element): boolean {
  if (dom.isPageRoot(element) || isOverlay(element)) return false;
  const control = climb(element, (at) => declaredRole(at) !== null);
  if (control) return control === element && tagOf(element) === "input";
  const only = dom.firstElement(element);
  return !(
    only &&
    only === dom.firstChild(element) &&
    only === dom.lastChild(element) &&
    declaredRole(only)
  );
}

function pickScopes(met: Set<Element>): Node[] {
  const { readyState } = document;
  const fresh = [...met].filter((element) => surveyedWhile.get(element) !== readyState);
  for (const element of fresh) surveyedWhile.set(element, readyState);
  const wanted = fresh.filter(mayGainFromListeners);
  if (wanted.length === 0) return [];
  if (isSmallPage()) return [document];
  const roots = new Set<Element>();
  for (const element of wanted) {
    if (climb(element, (at) => roots.has(at)) || !hasAtMost(element, SCOPE_SIZE)) continue;
    let root = element;
    for (let up = parentOf(root); up && hasAtMost(up, SCOPE_SIZE); up = parentOf(up)) root = up;
    roots.add(root);
  }
  // Asking costs three calls a scope, and prose hardly ever listens without a pointer cursor.
  const all = [...roots].filter((root) => !dom.matches(root, PROSE));
  all.slice(MAX_SCOPES).forEach(assumeLikePrevious);
  return all.slice(0, MAX_SCOPES);
}

export function survey(request: ReadRequest | null): { hosts: number; scopes: number } {
  const now = { request: JSON.stringify(request), page: pageState(), at: performance.now() };
  const isRepeated = now.request === last.request && now.page === last.page;
  last = now;
  if (isRepeated && !isSmallPage()) return { hosts: 0, scopes: 0 };
  keepLayout(true);
  const met = new Set<Element>();
  const meet = (element: Element): void => void met.add(element);
  const distant: Element[] = [];
  if (isSmallPage()) {
    // Listing the elements is much cheaper than walking them with their styles.
    discoverRoots(MAX_DISCOVERY, (element) => {
      if (!dom.closest(element, "head,script,style")) meet(element);
    });
  } else if (request) {
    selectItems(request, meet);
    if (request.query) {
      discoverRoots(MAX_DISCOVERY, (element) => isCustom(element) && distant.push(element));
    }
  } else {
    itemsAround(touchedNodes(), meet);
    takeSnapshot(meet);
  }
  hosts = pickHosts([...met, ...distant]);
  scopes = pickScopes(met);
  return { hosts: hosts.length, scopes: scopes.length };
}

/** Lets the caller reuse what the survey measured, if the page has not changed since. */
export function continueFromSurvey(): void {
  if (pageState() !== last.page || performance.now() - last.at > LAYOUT_LIFETIME_MS) forget();
  else keepLayout(false);
}

export function adoptRoots(...roots: ShadowRoot[]): void {
  roots.forEach(noteRoot);
  activity.version++;
}

export const surveyedHosts = (): Element[] => hosts;
export const surveyedScope = (index: number): Node =>
  scopes[index] ?? document.createDocumentFragment();
