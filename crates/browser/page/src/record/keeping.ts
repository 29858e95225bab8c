/** The user points at a value or a list, to have each run keep it. */

import { list, shownBy, stretch } from "../collect";
import { bind } from "../bindings";
import { boundsOf } from "../dom";
import { landingOf } from "../guard";
import { findList } from "../lists";
import { contentOf } from "../names";
import { drawOutline } from "../overlay";
import { pager, pagerOf } from "../pager";
import { isRefusal } from "../refusals";
import { valueOf } from "../states";
import { clean } from "../strings";
import { send, start } from "./gestures";
import { isSecret } from "./signing-in";
import { takesTyping } from "./typing";

const MAX_VALUE = 2000;

export function outlineAt(event: MouseEvent, isList: boolean): void {
  const hit = landingOf(event);
  const selector = isList && hit ? findList(hit)?.selector : undefined;
  const shown = selector === undefined ? null : shownBy(selector);
  const around = shown && (shown.headerRows ? shown.place : shown.place.parentElement);
  const element = isList ? around : hit;
  drawOutline(element ? boundsOf(element) : null);
}

export function keepValue(event: MouseEvent): void {
  const hit = landingOf(event);
  if (!hit || isSecret(hit)) return;
  const whole = takesTyping(hit) ? valueOf(hit) : contentOf(hit, "seen");
  const value = clean(String(getSelection())) || clean(whole);
  if (value === "" || value.length > MAX_VALUE)
    send({ notice: "That is no value. Click its text, or select it." });
  else start({ keep: { value } }, []);
}

export function keepList(event: MouseEvent): void {
  const hit = landingOf(event);
  const found = hit && list({ id: bind(hit).id });
  if (!found || isRefusal(found)) return send({ notice: "No list or table is there." });
  const { selector } = found;
  const rows = stretch({ selector, after: "rewinding" });
  const columns = typeof rows === "object" ? (rows?.columns ?? []) : [];
  const headers = columns.filter(({ kind }) => kind === "header").map(({ label }) => label);
  const more = pager({ selector });
  const next = more ? pagerOf({ id: more.line.id }) : undefined;
  start(
    { collect: { list: { selector, headers, ...(next && !isRefusal(next) && { next }) } } },
    [],
  );
}
