/** Prepares a field for real input, or sets it where no input could, and reads the result back. */

import { whenUsable } from "./aim";
import type { EditPlan, EditRequest, Id, Refusal } from "./api";
import { type Target, bind, describe, isRefusal, locate, resolve } from "./bindings";
import { attr, isEditable, matches, queryAll } from "./dom";
import { behindModal, hasFocus, takeFocus } from "./focus";
import { arm } from "./guard";
import { listensTo } from "./listeners";
import { PASSWORD_REFUSAL, isPassword } from "./passwords";
import { TEXT_FIELDS, declaredRole, isChecked, isReadOnly, isToggleRole } from "./roles";
import { endOwnEdit, startOwnEdit } from "./row-text";
import { seenTextOf } from "./seen-text";
import { noteReady } from "./settle";
import { valueOf } from "./states";
import { clean, shorten } from "./strings";
import { deadlineIn, nextTurn, waitFor } from "./timing";
import { activeElement, climb, isWithin, parentOf } from "./tree";
import { isSetDirectly, parseInputValue, parseOptions, parseToggle, unsuitable } from "./values";

const MAX_KEYS = 64;
const asked = new WeakMap<Element, string>();

/** What an editor held before text was typed into the middle of it. */
const heldBefore = new WeakMap<Element, string>();

const typedIn = (field: Element): string =>
  field instanceof HTMLInputElement ? field.value : valueOf(field);

function fieldOf(target: Target): Target {
  const control = target.element instanceof HTMLLabelElement ? target.element.control : null;
  return control ? { element: control, binding: bind(control) } : target;
}

/** This world's setters bypass the ones that frameworks install, so they see a real change. */
function setDirectly(field: Element, change: () => void): EditPlan {
  takeFocus(field);
  startOwnEdit(field);
  change();
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
  endOwnEdit(field);
  return { method: "set" };
}

function editSelect(select: HTMLSelectElement, { text, place }: EditRequest): EditPlan | Refusal {
  const chosen = parseOptions(select, text);
  if (isRefusal(chosen)) return chosen;
  if (place === "append" && select.multiple) chosen.push(...select.selectedOptions);
  const options = [...select.options];
  const wanted = options.filter((option) => chosen.includes(option));
  asked.set(select, wanted.map((option) => option.label).join(", "));
  return setDirectly(select, () => {
    if (select.multiple) for (const option of options) option.selected = wanted.includes(option);
    else select.selectedIndex = wanted[0]?.index ?? -1;
  });
}

function editToggle({ element, binding }: Target, text: string): EditPlan | Refusal {
  const wanted = parseToggle(text);
  if (isRefusal(wanted)) return wanted;
  asked.set(element, String(wanted));
  if (wanted === isChecked(element)) return { method: "set" };
  if (wanted || !binding.role.endsWith("radio")) return { method: "toggle" };
  return unsuitable("A radio button cannot be turned off. Choose another one of its group.");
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

/** The boxes of a code that is typed one character to a box, from this one on. */
function codeBoxes(field: Element): Element[] {
  const selector = "input[maxlength='1']";
  if (!matches(field, selector)) return [];
  const group = climb(parentOf(field), (at) => queryAll(at, selector).length > 1);
  const boxes = group ? [...queryAll(group, selector)] : [];
  return boxes.slice(boxes.indexOf(field));
}

function needsKeys(field: Element, text: string): boolean {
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
  heldBefore.delete(field);
  if (value !== undefined && selectionStart != null && selectionEnd != null) {
    asked.set(field, value.slice(0, selectionStart) + text + value.slice(selectionEnd));
  } else if (selected === text) {
    asked.delete(field);
  } else {
    asked.set(field, text);
    heldBefore.set(field, typedIn(field));
  }
  return selected !== text;
}

function holdsCaret(element: Element): boolean {
  if (!hasFocus(element)) return false;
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

async function editText(target: Target, { text, place }: EditRequest): Promise<EditPlan | Refusal> {
  const { element } = target;
  const append = place === "append";
  const before = activeElement();
  takeFocus(element);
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
      `The ${describe(target.binding)} does not take the focus. Try clicking it first.`,
    );
  }
  if (isPassword(element)) return PASSWORD_REFUSAL;
  if (place === "caret") {
    if (!expectAtCaret(element, text)) return { method: "set" };
  } else {
    heldBefore.delete(element);
    asked.set(element, append ? typedIn(element) + text : text);
    if (append && text === "") return { method: "set" };
    if (isEditable(element)) await selectInEditor(element, append);
    else placeCaret(element, append);
  }
  noteReady(element);
  arm(target, "keys");
  return { method: needsKeys(element, text) ? "keys" : "insert" };
}

/** Typing must never press a button or follow a link as a side effect. */
function actsWhenClicked(element: Element): boolean {
  const role = declaredRole(element);
  if (matches(element, "input,form button:not([type=button])")) return true;
  if (role === "button") return !matches(element, "[aria-haspopup],[aria-expanded]");
  return role !== null && (/^(link|menuitem|option)/.test(role) || isToggleRole(role));
}

export async function edit(request: EditRequest): Promise<EditPlan | Refusal> {
  const named = resolve(request.id);
  if (isRefusal(named)) return named;
  const field = fieldOf(named);
  if (isPassword(field.element)) return PASSWORD_REFUSAL;
  const target = await whenUsable(field.binding.id, true, deadlineIn(request.timeoutMs));
  if (isRefusal(target)) return target;
  const { element, binding } = target;
  if (request.place === "caret" && !holdsCaret(element)) {
    return unsuitable(`The caret is not in the ${describe(binding)}. Click in a text field first.`);
  }
  const covered = behindModal(element);
  if (covered) return covered;
  if (isToggleRole(binding.role)) return editToggle(target, request.text);
  if (binding.role === "file") return unsuitable("This field takes files. Use the upload tool.");
  if (isReadOnly(element)) {
    const advice =
      binding.role === "combobox"
        ? "Click it, then click an option."
        : "Clicking it may open a picker.";
    return unsuitable(`The ${describe(binding)} is read-only. ${advice}`);
  }
  if (element instanceof HTMLSelectElement) return editSelect(element, request);
  if (element instanceof HTMLInputElement && isSetDirectly(element)) {
    const value = parseInputValue(element, request.text);
    if (isRefusal(value)) return value;
    asked.set(element, value);
    return setDirectly(element, () => (element.value = value));
  }
  if (matches(element, TEXT_FIELDS) || isEditable(element)) return editText(target, request);
  const control = climb(element, (at) => declaredRole(at) !== null);
  if (control && declaredRole(control) === "slider") {
    return unsuitable("The page draws this slider itself. Press arrow keys on it, or drag it.");
  }
  if (control && actsWhenClicked(control)) {
    return unsuitable(`The ${describe(binding)} takes no text. Click it, or choose a field.`);
  }
  return { method: "click", handedOn: false };
}

export function readBack({ id }: { id: Id }): { value: string; asAsked: boolean } | Refusal {
  const target = locate(id);
  if (isRefusal(target)) return target;
  const { element, binding } = fieldOf(target);
  if (isPassword(element)) return PASSWORD_REFUSAL;
  const wanted = asked.get(element);
  const boxes = (wanted?.length ?? 0) > 1 ? codeBoxes(element) : [];
  let value = boxes.length > 1 ? boxes.map(valueOf).join("") : valueOf(element);
  if (isToggleRole(binding.role)) value = String(isChecked(element));
  const before = heldBefore.get(element);
  const asAsked =
    wanted === undefined ||
    value === wanted ||
    (before !== undefined && value !== before && clean(value).includes(clean(wanted))) ||
    (matches(element, "input") ? false : clean(value) === clean(wanted));
  const shown = isEditable(element) ? seenTextOf(element) : value;
  return { value: shorten(clean(shown.slice(0, 2000)), 200), asAsked };
}
