/** Prepares a field for real input, or sets it where no input could. */

import { whenUsable } from "./aim";
import type { EditPlan, EditRequest, FrameApi, Refusal } from "./api";
import { type Target, describe, resolve } from "./bindings";
import { attr, isEditable, isPageRoot, matches, queryOne } from "./dom";
import { copyCode, isCodeEditor, moveToEnd, pasteCode, pasteText, selectAllCode } from "./editors";
import { behindModal, hasFocus, isHiddenField, takeFocus } from "./focus";
import { arm } from "./guard";
import { listensTo } from "./listeners";
import { beginChoice, forgetChoice, opensList } from "./options";
import { beginInput } from "./own-doing";
import { PASSWORD_REFUSAL, isPassword } from "./passwords";
import { codeBoxes, expectIn, fieldOf } from "./read-back";
import { isRefusal, unsuitable } from "./refusals";
import { TEXT_FIELDS, declaredRole, isChecked, isReadOnly, isToggleRole } from "./roles";
import { endOwnEdit, startOwnEdit } from "./row-text";
import { awaitPopup, noteReady } from "./settle";
import { valueOf } from "./states";
import { deadlineIn, nextTurn, scheduledByPage, waitFor } from "./timing";
import { activeElement, climb, isWithin } from "./tree";
import { isSetDirectly, parseInputValue, parseOptions, parseToggle } from "./values";

const MAX_KEYS = 64;
const MAX_RAW_KEYS = 1000;

const typedIn = (field: Element): string =>
  field instanceof HTMLInputElement ? field.value : valueOf(field);

/** This world's setters bypass the ones that frameworks install, so they see a real change. */
function setDirectly(field: Element, change: () => void): EditPlan {
  takeFocus(field);
  noteReady(field);
  beginInput(field, "edit");
  startOwnEdit(field);
  change();
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
  endOwnEdit(field);
  return { method: "set" };
}

function editSelect(select: HTMLSelectElement, { text, how }: EditRequest): EditPlan | Refusal {
  const chosen = parseOptions(select, text);
  if (isRefusal(chosen)) return chosen;
  if (how === "append" && select.multiple) chosen.push(...select.selectedOptions);
  const options = [...select.options];
  const wanted = options.filter((option) => chosen.includes(option));
  expectIn(select, { text: wanted.map((option) => option.label).join(", ") });
  return setDirectly(select, () => {
    if (select.multiple) for (const option of options) option.selected = wanted.includes(option);
    else select.selectedIndex = wanted[0]?.index ?? -1;
  });
}

function editToggle({ element, binding }: Target, text: string): EditPlan | Refusal {
  const wanted = parseToggle(text);
  if (isRefusal(wanted)) return wanted;
  expectIn(element, { text: String(wanted) });
  if (wanted === isChecked(element)) return { method: "set" };
  if (wanted || !binding.role.endsWith("radio")) return { method: "toggle" };
  return unsuitable("A radio button cannot be turned off.", "Choose another one of its group.");
}

function placeCaret(field: Element, append: boolean): void {
  const selection = getSelection();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    field.select();
    // Email and number inputs have no selection range, but the caret can still be moved.
    if (append && field.selectionStart === null)
      selection?.modify("move", "forward", "documentboundary");
    else if (append) field.setSelectionRange(field.value.length, field.value.length);
    return;
  }
  selection?.selectAllChildren(field);
  if (append) selection?.modify("move", "forward", "character");
}

/** Editors learn of a selection from an event that comes later, and may put theirs back. */
async function selectInEditor(editor: Element, append: boolean): Promise<void> {
  for (let attempt = 0; attempt < 3; attempt++) {
    placeCaret(editor, append);
    const selected = String(getSelection());
    await waitFor(25, (wake) => {
      document.addEventListener("selectionchange", wake);
      return () => document.removeEventListener("selectionchange", wake);
    });
    await nextTurn();
    if (String(getSelection()) === selected) return;
  }
}

function needsKeys(field: Element, text: string): boolean {
  // A page that hides its field may go by the keys alone.
  if (isHiddenField(field) && text.length <= MAX_RAW_KEYS && !text.includes("\n")) return true;
  if (text.length < 2 || text.length > MAX_KEYS || !/^[ -~]+$/.test(text)) return false;
  if (codeBoxes(field).length > 1) return true;
  const isMasked =
    matches(field, "[data-mask],[data-inputmask],[mask]") ||
    /__/.test(attr(field, "placeholder") ?? "");
  return isMasked || (listensTo(field, "key") && !/[a-z]{3}/i.test(text));
}

/** Notes what to read back, and returns whether there is anything to change. */
function expectAtCaret(field: Element, text: string): boolean {
  const { value, selectionStart, selectionEnd } = field as Partial<HTMLInputElement>;
  const selected = String(getSelection());
  if (value !== undefined && selectionStart != null && selectionEnd != null) {
    expectIn(field, { text: value.slice(0, selectionStart) + text + value.slice(selectionEnd) });
  } else if (selected === text) {
    expectIn(field, null);
  } else {
    expectIn(field, { text, before: typedIn(field) });
  }
  return selected !== text;
}

function holdsCaret(element: Element): boolean {
  if (!hasFocus(element)) return false;
  if (isCodeEditor(element)) return true;
  if (!isEditable(element)) {
    return (
      matches(element, TEXT_FIELDS) &&
      !(element instanceof HTMLInputElement && isSetDirectly(element))
    );
  }
  const selection = getSelection();
  const ends = [selection?.anchorNode, selection?.focusNode];
  return activeElement() === element || ends.every((node) => node && isWithin(node, element));
}

async function editCode(target: Target, { text, how }: EditRequest): Promise<EditPlan> {
  const { element } = target;
  const before = valueOf(element);
  const whole = how === "append" ? copyCode(element) + text : text;
  if (how === "append") moveToEnd(element);
  else if (how !== "caret") selectAllCode(element);
  noteReady(element);
  const isPasted = (text === "" && how === "append") || (await pasteCode(element, text));
  if (how === "caret") expectIn(element, { text, before });
  else expectIn(element, { text: whole, copied: isPasted ? copyCode(element) : undefined });
  if (isPasted) return { method: "set" };
  arm(target, "keys", true);
  return { method: "insert" };
}

/** It draws what it is sent, as a sheet on a canvas does. Anywhere else, letters could be shortcuts. */
function takesRawKeys(element: Element): boolean {
  if (activeElement() !== element || declaredRole(element)) return false;
  if (isPageRoot(element)) return queryOne(element, "canvas:hover") !== null;
  return matches(element, "canvas,[role=application],[role=grid],[role=gridcell],:has(canvas)");
}

function sendRawKeys(target: Target, text: string): EditPlan | Refusal {
  if (text === "" || text.length > MAX_RAW_KEYS || /[\p{Cc}\u{10000}-\u{10ffff}]/u.test(text)) {
    return unsuitable(
      `The ${describe(target.binding)} takes only keys: from 1 to ${MAX_RAW_KEYS}, on one line.`,
      "Press Enter, Tab or Delete with browser_press_key.",
    );
  }
  noteReady(target.element);
  arm(target, "keys");
  return { method: "keys" };
}

async function editText(target: Target, request: EditRequest): Promise<EditPlan | Refusal> {
  const [{ element }, { text, how }] = [target, request];
  const append = how === "append";
  const before = activeElement();
  const { timers } = scheduledByPage();
  takeFocus(element);
  if (matches(element, "input") && scheduledByPage().timers !== timers) await awaitPopup();
  if (!hasFocus(element)) {
    const focused = activeElement();
    if (focused && isPassword(focused)) return PASSWORD_REFUSAL;
    // Some fields hand the focus to another, such as the search box of a popup.
    if (
      focused &&
      matches(focused, TEXT_FIELDS) &&
      !climb(element, (at) => matches(at, "[inert]"))
    ) {
      return { method: "click", handedOn: focused !== before };
    }
    return unsuitable(
      `The ${describe(target.binding)} does not take the focus.`,
      "Try clicking it first.",
    );
  }
  if (isPassword(element)) return PASSWORD_REFUSAL;
  if (isCodeEditor(element)) return editCode(target, request);
  if (how === "caret") {
    if (!expectAtCaret(element, text)) return { method: "set" };
  } else {
    expectIn(element, { text: append ? typedIn(element) + text : text });
    if (append && text === "") return { method: "set" };
    if (isEditable(element)) await selectInEditor(element, append);
    else placeCaret(element, append);
  }
  noteReady(element);
  // An editor of rich text may drop the line breaks of typed text, but takes those of a paste.
  const hasLines = isEditable(element) && text.trim().includes("\n");
  if (hasLines && pasteText(activeElement() ?? element, text)) return { method: "set" };
  arm(target, "keys", true);
  return { method: needsKeys(element, text) ? "keys" : "insert" };
}

/** Typing must never press a button or follow a link as a side effect. */
function actsWhenClicked(element: Element): boolean {
  const role = declaredRole(element);
  if (matches(element, "input,form button:not([type=button])")) return true;
  if (role === "button") return !matches(element, "[aria-haspopup],[aria-expanded]");
  return role !== null && (/^(link|menuitem|option)/.test(role) || isToggleRole(role));
}

function isChoice(element: Element, { text, how, chooses }: EditRequest): boolean {
  if (text === "" || how === "caret" || element instanceof HTMLSelectElement) return false;
  const isField = matches(element, TEXT_FIELDS) && !isReadOnly(element);
  if (how === "choose") {
    return (
      matches(element, "[role=combobox]:not([list]),[aria-haspopup],[aria-autocomplete]") ||
      (!isField && !declaredRole(element))
    );
  }
  return opensList(element) && (chooses === "all" || (chooses === "fieldless" && !isField));
}

export async function edit(request: EditRequest): Promise<EditPlan | Refusal> {
  const named = resolve(request.id);
  if (isRefusal(named)) return named;
  const field = fieldOf(named);
  if (isPassword(field.element)) return PASSWORD_REFUSAL;
  const target = await whenUsable(field.binding.id, "keys", deadlineIn(request.timeoutMs));
  if (isRefusal(target)) return target;
  const { element, binding } = target;
  forgetChoice(element);
  if (takesRawKeys(element)) return sendRawKeys(target, request.text);
  if (request.how === "caret" && !holdsCaret(element)) {
    return unsuitable(
      `The caret is not in the ${describe(binding)}.`,
      "Click in a text field first.",
    );
  }
  const covered = behindModal(element);
  if (covered) return covered;
  if (isToggleRole(binding.role)) return editToggle(target, request.text);
  if (binding.role === "file") return unsuitable("This field takes files.", "Use the upload tool.");
  if (isChoice(element, request))
    return { method: "choose", isOpen: beginChoice(element, request) };
  if (isReadOnly(element)) {
    return unsuitable(`The ${describe(binding)} is read-only.`, "Clicking it may open a picker.");
  }
  if (element instanceof HTMLSelectElement) return editSelect(element, request);
  if (element instanceof HTMLInputElement && isSetDirectly(element)) {
    const value = parseInputValue(element, request.text);
    if (isRefusal(value)) return value;
    expectIn(element, { text: value });
    return setDirectly(element, () => (element.value = value));
  }
  if (matches(element, TEXT_FIELDS) || isEditable(element) || isCodeEditor(element))
    return editText(target, request);
  const control = climb(element, (at) => declaredRole(at) !== null);
  if (control && declaredRole(control) === "slider") {
    return unsuitable("The page draws this slider itself.", "Press arrow keys on it, or drag it.");
  }
  if (control && actsWhenClicked(control)) {
    return unsuitable(`The ${describe(binding)} takes no text.`, "Click it, or choose a field.");
  }
  // If the click opens a list and not a field, the text names an option.
  beginChoice(element, request);
  return { method: "click", handedOn: false };
}

export const search: FrameApi["search"] = async ({ id, text, timeoutMs }) => {
  const target = await whenUsable(id, "keys", deadlineIn(timeoutMs));
  return isRefusal(target)
    ? target
    : editText(target, { id, text, timeoutMs, how: "replace", chooses: "none" });
};
