/**
 * Code editors, which draw only some of their text, and often take keys through a hidden field.
 * All of them answer select-all, copy and paste, so their exact text is had and set that way, with
 * a clipboard of our own and not the system's.
 */

import { inkOf } from "./contrast";
import * as dom from "./dom";
import { attr, hintsOf, isEditable, isElement, isText, matches } from "./dom";
import { boxOf, heightOf, overlaps, styleOf, textBoxOf, widthOf } from "./geometry";
import { forget, layoutMemo } from "./memo";
import { deadlineIn, nextFrame } from "./timing";
import { climb, eachChild, findLandmarks, knownRoots, parentOf } from "./tree";
import { isTextVisible, isVisible, mayShowContent } from "./visibility";

const MAX_LEVELS = 4;
const MAX_NODES = 3000;
const MONOSPACE = /mono|courier|consol|menlo|monaco/i;
const GUTTER = /gutter|line-?number|margin|cursors?(-layer)?(\s|$)|measure|sticky/i;
const IS_MAC = /Mac/.test(navigator.platform);

const PASTE_MS = 600;

let pasting = (): number => 0;

const hasEditContext = (element: Element): boolean => !!Reflect.get(element, "editContext");

function isUnseen(field: Element): boolean {
  const box = boxOf(field);
  return (
    !isVisible(field) ||
    widthOf(box) < 12 ||
    heightOf(box) < 6 ||
    hasEditContext(field) ||
    inkOf(field)[3] === 0
  );
}

function looksLikeCode(surface: Element): boolean {
  const { left, right, top, bottom } = boxOf(surface);
  const parts = [surface, ...[...dom.queryAll(surface, "div,pre")].slice(0, 300)];
  return (
    right - left >= 80 &&
    bottom - top >= 14 &&
    parts.some(
      (part) => isMonospace(part) && /^(pre|nowrap|break-spaces)/.test(styleOf(part).whiteSpace),
    )
  );
}

/** Where an editor is an editable element, its line numbers stand beside that. */
function guttersBoxOf(field: Element): Element | null {
  const parent = parentOf(field);
  const others =
    parent && isEditableCode(field)
      ? [...dom.childElements(parent)].filter((at) => at !== field)
      : [];
  return others.length > 0 && others.every((at) => matches(at, "[aria-hidden=true]") || isAside(at))
    ? parent
    : null;
}

function isEditableCode(field: Element): boolean {
  if (attr(field, "contenteditable") === null || !isEditable(field)) return false;
  return isMonospace(field) && /^(pre|break-spaces)/.test(styleOf(field).whiteSpace);
}

export const isMonospace = (element: Element): boolean =>
  MONOSPACE.test(styleOf(element).fontFamily);

/** The box in which an editor draws, for the field that takes its keys. */
export const editorBoxOf = layoutMemo((field: Element): Element | null => {
  if (!matches(field, "textarea:not([aria-hidden=true]),[role=textbox]")) return null;
  if (isEditable(field)) return guttersBoxOf(field);
  if (!field.checkVisibility({ visibilityProperty: true }) || !isUnseen(field)) return null;
  let at = parentOf(field);
  for (let level = 0; at && level < MAX_LEVELS; level++, at = parentOf(at)) {
    if (dom.isPageRoot(at) || matches(at, "form,main") || dom.queryOne(at, "h1,h2,h3,label[for]"))
      break;
    if (isVisible(at) && looksLikeCode(at)) return at;
  }
  return null;
});

/** Each such box on the page, with its field. */
export const editorsIn = layoutMemo((page: Document): Map<Element, Element> => {
  const fields = [
    ...[...page.getElementsByTagName("textarea")].slice(0, 100),
    ...knownRoots()
      .slice(-300)
      .flatMap((root) => [...root.querySelectorAll("textarea")]),
    ...findLandmarks("div[role=textbox]").slice(0, 100),
  ];
  return new Map(
    fields.flatMap((field): [Element, Element][] => {
      const box = editorBoxOf(field);
      return box ? [[box, field]] : [];
    }),
  );
});

export const isCodeEditor = layoutMemo(
  (field: Element): boolean => editorBoxOf(field) !== null || isEditableCode(field),
);

export const isInEditor = (node: Node): boolean =>
  editorsIn(document).size > 0 && climb(node, (at) => editorsIn(document).has(at)) !== null;

/** Such as the one that ends most files. They hold no text node. */
function blankLinesAfter(last: Text | undefined, box: Element): number {
  const isLine = (at: Element): boolean =>
    at === box || (!styleOf(at).display.startsWith("inline") && !matches(at, "span"));
  const line = climb(last ?? null, isLine);
  if (!line || line === box) return 0;
  const isBlankBelow = (other: Element): boolean =>
    dom.tagOf(other) === dom.tagOf(line) &&
    dom.rawText(other) === "" &&
    heightOf(boxOf(other)) > 0 &&
    boxOf(other).top > boxOf(line).top;
  return [...dom.childElements(parentOf(line) ?? box)].filter(isBlankBelow).length;
}

/** An editor has other spaces too, with which it measures and draws its caret. */
function isInLine(space: Text): boolean {
  const line = climb(space, (at) => !styleOf(at).display.startsWith("inline"));
  return (
    space.data === "\u200b" ||
    (line !== null && /\S/.test(dom.rawText(line)) && heightOf(boxOf(line)) < 200)
  );
}

/** The lines that are drawn, by where they stand, since an editor keeps them in any order. */
export const drawnCodeOf = layoutMemo((field: Element): string => {
  const box = isEditable(field) ? field : (editorBoxOf(field) ?? field);
  const lines = new Map<number, string>();
  let last: { at: number; node: Text } | undefined;
  let left = MAX_NODES;
  const visit = (node: Node): boolean => {
    if (isText(node) && heightOf(textBoxOf(node)) > 0) {
      const isSpace =
        /^[\s\u200b]*$/.test(node.data) &&
        isInLine(node) &&
        overlaps(textBoxOf(node), boxOf(box), -1);
      if (isSpace || isTextVisible(node)) {
        const middle =
          textBoxOf(node).top + parseFloat(styleOf(parentOf(node) ?? box).fontSize) / 2;
        const at = [...lines.keys()].findLast((top) => Math.abs(top - middle) < 5) ?? middle;
        if (at >= (last?.at ?? -Infinity)) last = { at, node };
        lines.set(at, (lines.get(at) ?? "") + node.data.slice(0, 2000));
      }
    } else if (isElement(node) && (node === box || !isAside(node)) && mayShowContent(node)) {
      eachChild(node, visit);
    }
    return left-- > 0;
  };
  visit(box);
  const tops = [...lines.keys()].sort((a, b) => a - b);
  const first = dom.queryOne(box, "[class*=line]:not([class*=lines]),pre") ?? box;
  const height =
    parseFloat(styleOf(first).lineHeight) ||
    Math.min(...tops.slice(1).map((top, at) => top - (tops[at] ?? 0)));
  const text = tops.map((top, at) => {
    const above = lines.get(tops[at - 1] ?? NaN) ?? "";
    const steps = at === 0 ? 0 : Math.round((top - (tops[at - 1] ?? 0)) / height);
    return (
      "\n".repeat(Math.max(0, Math.min(steps, 20) - (above.split("\n").length - 1))) +
      lines.get(top)
    );
  });
  return (text.join("") + "\n".repeat(blankLinesAfter(last?.node, box)))
    .replaceAll("\u00a0", " ")
    .replaceAll("\u200b", "");
});

const isAside = (part: Element): boolean =>
  matches(part, "textarea,[role=listbox],[role=tooltip],[class*=placeholder]") ||
  GUTTER.test(hintsOf(part));

/** Returns whether the page handled it. */
function sendKey(field: Element, key: string, keyCode: number, isCommand: boolean): boolean {
  const code = key.length === 1 ? `Key${key.toUpperCase()}` : key;
  const held = { ctrlKey: isCommand && !IS_MAC, metaKey: isCommand && IS_MAC };
  const init = {
    key,
    code,
    keyCode,
    which: keyCode,
    ...held,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  const isHandled = !field.dispatchEvent(new KeyboardEvent("keydown", init));
  field.dispatchEvent(new KeyboardEvent("keyup", init));
  forget();
  return isHandled;
}

function sendClipboard(field: Element, type: string, clipboardData: DataTransfer): boolean {
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  const isHandled = !field.dispatchEvent(new ClipboardEvent(type, init));
  forget();
  return isHandled;
}

/** The field must have the focus, here and below. */
export function selectAllCode(field: Element): void {
  if (!sendKey(field, "a", 65, true) && isEditable(field)) getSelection()?.selectAllChildren(field);
}

export function moveToEnd(field: Element): void {
  selectAllCode(field);
  if (!sendKey(field, "ArrowRight", 39, false) && isEditable(field))
    getSelection()?.collapseToEnd();
}

/** Typed text would be indented and have its brackets closed. Returns whether the editor took it. */
export async function pasteCode(field: Element, text: string): Promise<boolean> {
  if (text === "") {
    const isTaken = sendKey(field, "Backspace", 8, false);
    // Only what is drawn tells an empty editor from one that holds an empty line.
    await nextFrame();
    return isTaken;
  }
  // One character alone may be taken for a key, and be given its closing partner.
  if (/^["'`([{<]$/.test(text)) return (await pasteCode(field, `${text} `)) && pasteCode(field, "");
  const before = drawnCodeOf(field);
  const isTaken = pasteText(field, text);
  // Some paste later, and drop the paste if the selection changes first. All draw in the next frame.
  while (isTaken && isPasting() && drawnCodeOf(field) === before) await nextFrame();
  return isTaken;
}

/** Returns whether the page handled it. */
export function pasteText(field: Element, text: string): boolean {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  pasting = deadlineIn(PASTE_MS);
  return sendClipboard(field, "paste", data);
}

/** An editor that is pasted into may look at the system's clipboard too, which is not worth telling. */
export const isPasting = (): boolean => pasting() > 0;

/** All of the text, exactly. It leaves the caret at the end. */
export function copyCode(field: Element): string {
  const data = new DataTransfer();
  const isEmpty = drawnCodeOf(field).trim() === "";
  selectAllCode(field);
  const isHandled = sendClipboard(field, "copy", data);
  // Some editors leave the copying to the browser, from what they have put in their field.
  const handedOver =
    field instanceof HTMLTextAreaElement
      ? field.value.slice(field.selectionStart, field.selectionEnd)
      : "";
  const copied = isHandled ? data.getData("text/plain") : handedOver;
  moveToEnd(field);
  // With nothing to select, an editor copies the line that the caret is on.
  if (isEmpty && copied.trim() === "") return "";
  const plain =
    field instanceof HTMLElement && isEditable(field) ? field.innerText.replace(/\n$/, "") : "";
  return (copied || plain || drawnCodeOf(field)).replaceAll("\r\n", "\n");
}
