/** Finds the control that brings more of a list, on each of its pages. */

import type { FrameApi, Pager } from "./api";
import { anyRole, lineOf, resolve } from "./bindings";
import { shownBy } from "./collect";
import { isNextPage, isOn, nextPages, wordsOf } from "./find";
import { boxOf } from "./geometry";
import { shownNameOf } from "./guess";
import { selectorOf } from "./lists";
import { contentOf } from "./names";
import { everywhere, fold, namesakesOf, usable } from "./namesakes";
import { isRefusal } from "./refusals";
import { climb } from "./tree";

const BUTTONS = "a[href],button,input[type=button],input[type=submit],[role=button],[role=link]";
const MORE = /^((load|show|view|see) (# )?more( \w+)?|more results|next( page)?|older( \w+)?)$/;

/** "Load 20 more" is still that button when it says "Load 7 more". */
const blurred = (name: string): string => wordsOf(name).replace(/\d+( \d+)*/g, "#") || fold(name);

const namesOf = (control: Element): string[] =>
  [shownNameOf(control, anyRole(control)), contentOf(control, "seen")].map(blurred);

/** What a later page's control must be like. */
export const pagerOf: FrameApi["pagerOf"] = ({ id }) => {
  const target = resolve(id);
  if (isRefusal(target)) return target;
  const name = shownNameOf(target.element, anyRole(target.element));
  return name ? { name } : { name, selector: selectorOf([target.element]) };
};

function controlsLike({ name, selector }: Pager): Element[] {
  if (selector != null) return usable(everywhere(selector));
  if (blurred(name) === "#") return nextPages();
  const declared = usable(everywhere(BUTTONS).filter((at) => namesOf(at).includes(blurred(name))));
  return declared.length > 0 ? declared : namesakesOf("clickable", name);
}

export const pager: FrameApi["pager"] = ({ selector, like }) => {
  const shown = shownBy(selector);
  const rows = new Set(shown?.rows);
  const last = shown?.rows.at(-1);
  const isApart = (control: Element): boolean => !climb(control, (at) => rows.has(at));
  const distance = (control: Element): number =>
    last ? Math.abs(boxOf(control).top - boxOf(last).bottom) : 0;
  const nearest = (controls: Element[]): Element | undefined =>
    controls.sort((a, b) => distance(a) - distance(b))[0];
  // "Load more" may be a list's own last item, and is then the only one of its name.
  const alike = like ? controlsLike(like) : [];
  const own = nearest(alike.length === 1 ? alike : alike.filter(isApart));
  if (own) return isOn(own) ? { line: lineOf(own), isLike: true } : null;
  const isMore = (at: Element): boolean =>
    isNextPage(at) || namesOf(at).some((name) => MORE.test(name));
  const others = usable(everywhere(BUTTONS).filter((at) => isApart(at) && isMore(at)));
  const other = nearest(others.filter((at) => namesOf(at)[0] !== "#")) ?? nearest(others);
  return other && isOn(other) ? { line: lineOf(other), isLike: false } : null;
};
