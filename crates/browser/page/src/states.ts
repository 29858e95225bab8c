/** The end of an element's line: its value and its flags. */

import { hoverPanelOf } from "./affordances";
import { attr, isEditable, matches, queryOne } from "./dom";
import { drawnBoxOf } from "./drawn-field";
import { scrollStateOf } from "./geometry";
import { listensTo } from "./listeners";
import { memo } from "./memo";
import { contentOf, nameOf } from "./names";
import { isPassword } from "./passwords";
import { isChecked, isDisabled, isFieldRole, isReadOnly, isToggleRole } from "./roles";
import { seenTextOf } from "./seen-text";
import { hasWords, quote, quoteLines } from "./strings";
import { activeElement, parentOf } from "./tree";

const SHOWN_OPTIONS = 6;
const INSPECTED_OPTIONS = 100;
const LIMITS = ["name", "min", "max", "step", "minlength", "maxlength", "pattern", "accept"];

const STATED = "[aria-selected],[aria-current],[aria-pressed],[aria-expanded]";
const ACTIVE_CLASS = /(^|[\s_-])(active|selected|current)(\s|$)/;

/** What the field holds; never a password. */
export function valueOf(element: Element): string {
  if (isPassword(element)) return "";
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  if (element instanceof HTMLInputElement && element.type === "file") {
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const drawn = drawnBoxOf(element);
    if (!drawn) return element.value;
    return contentOf(drawn, "seen", queryOne(drawn, "[class*=placeholder]"));
  }
  if (element instanceof HTMLElement && isEditable(element)) return element.innerText.trim();
  const declared = attr(element, "aria-valuetext") ?? attr(element, "aria-valuenow");
  return declared ?? contentOf(element, "seen", queryOne(element, "[role=listbox]"));
}

export function listOptions(select: HTMLSelectElement, limit: number): string {
  const labels: string[] = [];
  for (const option of select.options) {
    if (labels.length === limit) return `[${labels.join(",")}] +${select.length - limit} more`;
    if (!option.hidden && !option.disabled) labels.push(quote(option.label, limit > 10 ? 80 : 30));
  }
  return `[${labels.join(",")}]`;
}

function scrollPosition(element: Element): string {
  const { x, y, maxX, maxY } = scrollStateOf(element);
  return maxY > 2 ? `y=${Math.round(y)}/${maxY}` : `x=${Math.round(x)}/${maxX}`;
}

/** Something to tell a nameless control by. */
function clueOf(element: Element): string | false {
  // What a style sheet writes can change on hover, so it is no part of the bound name.
  const written = ["::before", "::after"]
    .map((part) => getComputedStyle(element, part))
    .filter(
      (style) =>
        style.display !== "none" && style.visibility === "visible" && style.opacity !== "0",
    )
    .map((style) => /^"(.*)"$/.exec(style.content)?.[1] ?? "")
    .find(hasWords);
  if (written) return `text=${quote(written, 40)}`;
  const name = ["href", "name", "id", "data-testid", "class"].find((key) => attr(element, key));
  return name !== undefined && `${name}=${quote(attr(element, name) ?? "", 40)}`;
}

/** Only where a part is often selected: a one-line field selects all on taking the focus. */
function selectionIn(element: Element): string | false {
  const selection = getSelection();
  if (activeElement() !== element || !selection?.rangeCount) return false;
  let selected = "";
  if (element instanceof HTMLTextAreaElement) {
    selected = element.value.slice(element.selectionStart, element.selectionEnd);
  } else if (isEditable(element)) {
    selected = seenTextOf(element, selection.getRangeAt(0));
  }
  return selected.trim() !== "" && `selection=${quote(selected, 80)}`;
}

/** Many pages mark the current tab, filter or page number by a class alone. */
function isMarkedActive(element: Element, role: string): boolean {
  if (!/^(link|button|clickable)$/.test(role) || matches(element, STATED)) return false;
  const parent = parentOf(element);
  const item = parent && matches(parent, "li") ? parent : element;
  return [element, item].some((at) => ACTIVE_CLASS.test(attr(at, "class") ?? ""));
}

function fieldState(element: Element, name: string, inspect: boolean): (string | false)[] {
  if (isPassword(element)) {
    return ["password", element instanceof HTMLInputElement && element.value !== "" && "filled"];
  }
  const value = isEditable(element) ? seenTextOf(element) : valueOf(element);
  const placeholder = attr(element, "placeholder");
  return [
    value !== "" && `value=${quoteLines(value)}`,
    selectionIn(element),
    !value && !!placeholder && placeholder !== name && `placeholder=${quote(placeholder, 40)}`,
    element instanceof HTMLSelectElement &&
      `options=${listOptions(element, inspect ? INSPECTED_OPTIONS : SHOWN_OPTIONS)}`,
    matches(element, "[multiple]") && "multiple",
    isReadOnly(element) && "readonly",
  ];
}

function limitsOf(element: Element, inspect: boolean): string[] {
  const shown = matches(element, "[type=range]") ? ["min", "max"] : [];
  return (inspect ? ["type", ...LIMITS] : shown).flatMap((name) => {
    const value = attr(element, name);
    return value === null ? [] : `${name}=${quote(value, 80)}`;
  });
}

/** What is drawn on a control whose label says something else, such as a cart's count. */
function captionOf(element: Element, name: string): string | false {
  if (!matches(element, "[aria-label],[aria-labelledby]")) return false;
  const seen = contentOf(element, "seen");
  const isNews = hasWords(seen) && !name.toLowerCase().includes(seen.toLowerCase());
  return isNews && `text=${quote(seen, 40)}`;
}

const statesByRole = memo<Element, Map<string, string>>(() => new Map());

export function stateOf(element: Element, role: string, inspect = false): string {
  if (inspect) return composeState(element, role, true);
  const state = statesByRole(element).get(role) ?? composeState(element, role, false);
  statesByRole(element).set(role, state);
  return state;
}

function composeState(element: Element, role: string, inspect: boolean): string {
  if (role === "frame" || role === "document") return "";
  const name = nameOf(element, role);
  const parts = [name === "" && clueOf(element)];
  if (role === "scrollable") return [...parts, scrollPosition(element)].filter(Boolean).join(" ");
  if (isFieldRole(role) || role === "file") parts.push(...fieldState(element, name, inspect));
  else if (role !== "dropzone" && role !== "group") parts.push(captionOf(element, name));
  if (isToggleRole(role)) {
    const isMixed = matches(element, "[type=checkbox]:indeterminate,[aria-checked=mixed]");
    parts.push(isMixed ? "mixed" : isChecked(element) ? "checked" : "unchecked");
  }
  const details = matches(element, "summary") && (matches(element, "[open]>*") ? "true" : "false");
  const expanded = attr(element, "aria-expanded") ?? details;
  parts.push(
    ...limitsOf(element, inspect),
    expanded === "true" ? "expanded" : expanded === "false" && "collapsed",
    attr(element, "aria-selected") === "true" && "selected",
    attr(element, "aria-pressed") === "true" && "pressed",
    (attr(element, "aria-current") ?? "false") !== "false" && "current",
    isMarkedActive(element, role) && "active",
    matches(element, ":required,[aria-required=true]") && "required",
    matches(element, ":user-invalid,[aria-invalid=true]") && "invalid",
    attr(element, "draggable") === "true" && "draggable",
    role === "clickable" && (!!hoverPanelOf(element) || listensTo(element, "hover")) && "hover",
    isDisabled(element) && "disabled",
  );
  return parts.filter(Boolean).join(" ");
}
