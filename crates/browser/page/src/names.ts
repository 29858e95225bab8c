/** Accessible names, and the labels they come from. */

import { hoverPanelOf } from "./affordances";
import * as dom from "./dom";
import { attr, isElement, isText, tagOf } from "./dom";
import { drawnBoxOf } from "./drawn-field";
import { displayOf, styleOf } from "./geometry";
import { memo } from "./memo";
import { isPassword } from "./passwords";
import { declaredRole, isFieldRole } from "./roles";
import { clean } from "./strings";
import { eachChild, isWithin, parentOf } from "./tree";
import { isTextVisible, isVisible } from "./visibility";
import { editorBoxOf } from "./editors";
import { joinerOf } from "./emphasis";

export const MAX_NAME = 80;
const MAX_CONTENT = 600;
const NO_CONTENT = /^(script|style|template|noscript|select|textarea|input|iframe|desc)$/;

/** `seen` is what is drawn, `spoken` what a screen reader says, `any` also what is hidden. */
type Audience = "seen" | "spoken" | "any";

export function contentOf(root: Element, audience: Audience, except?: Element | null): string {
  let text = "";
  let left = 300;
  let previous: Text | undefined;
  const visit = (node: Node): boolean => {
    if (isText(node)) {
      const counts = audience !== "seen" || node.data.trim() === "" || isTextVisible(node);
      if (!counts) return left-- > 0;
      const [words, joiner] = [
        node.data.slice(0, MAX_CONTENT * 4).replace(/\s+/g, " "),
        joinerOf(text, previous, node),
      ];
      text = joiner === null ? text + words : text.trimEnd() + joiner + words.trimStart();
      if (words !== " ") previous = node;
    } else if (isElement(node) && node !== except) {
      visitElement(node);
    }
    return text.length < MAX_CONTENT && left-- > 0;
  };
  const visitElement = (element: Element): void => {
    if (NO_CONTENT.test(tagOf(element)) || isPassword(element)) return;
    const display = displayOf(element);
    if (audience !== "any" && display === "none" && tagOf(element) !== "title") return;
    if (audience === "spoken") {
      if (attr(element, "aria-hidden") === "true" || attr(element, "role") === "group") return;
      if (styleOf(element).visibility !== "visible") return;
    }
    const label = audience === "seen" ? null : attr(element, "aria-label") || attr(element, "alt");
    const gap = label || tagOf(element) === "br" || !/^(inline|contents)$/.test(display) ? " " : "";
    text += gap;
    if (label) text += label;
    else eachChild(element, visit);
    text += gap;
  };
  eachChild(root, visit);
  return clean(text);
}

export const labelsByTarget = memo((root: Document | ShadowRoot) => {
  const labels = new Map<string, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll("label[for]")) {
    if (!(label instanceof HTMLLabelElement)) continue;
    labels.set(label.htmlFor, [...(labels.get(label.htmlFor) ?? []), label]);
  }
  return labels;
});

/** The DOM's own `labels` searches the whole document for each control. */
export const labelsOf = memo((control: Element): HTMLLabelElement[] => {
  if (!dom.matches(control, "input,select,textarea,button")) return [];
  const isOwn = (label: Element | null): label is HTMLLabelElement =>
    label instanceof HTMLLabelElement && label.control === control;
  const near = [
    dom.closest(control, "label"),
    dom.previousElement(control),
    dom.nextElement(control),
  ];
  const id = attr(control, "id");
  const found = near.filter(isOwn);
  if (!id || found.some((label) => dom.rawText(label).trim())) return found;
  return [...new Set([...found, ...(labelsByTarget(dom.rootOf(control)).get(id) ?? [])])].filter(
    isOwn,
  );
});

/** What a person sees and clicks for the element: itself, or what stands for a hidden input. */
export function surfaceOf(element: Element): Element | null {
  const drawn = drawnBoxOf(element) ?? editorBoxOf(element);
  if (drawn || isVisible(element)) return drawn ?? element;
  if (!dom.matches(element, "input:is([type=checkbox],[type=radio],[type=file])")) return null;
  return labelsOf(element).find(isVisible) ?? null;
}

function authoredName(element: Element): string {
  const root = dom.rootOf(element);
  const sources = (attr(element, "aria-labelledby")?.split(/\s+/) ?? [])
    .flatMap((id) => (dom.isLive(element) ? (root.getElementById(id) ?? []) : []))
    // A select that is labelled by its own content would be named after its value.
    .filter(
      (source) =>
        source === element || !isWithin(source, element) || declaredRole(element) !== "combobox",
    )
    .map(
      (source) =>
        attr(source, "aria-label") || contentOf(source, "spoken") || contentOf(source, "any"),
    );
  return clean(sources.join(" ")) || clean(attr(element, "aria-label") ?? "");
}

/** A validation message often appears inside the label, and must not rename the field. */
export const MESSAGES =
  "[role=alert],[role=status],[role=tooltip],[aria-live],output," +
  "[class*=error i],[class*=invalid i],[class*=validation i],[class*=feedback i]";

function labelText(element: Element): string {
  const texts = labelsOf(element).map((label) => {
    const withoutMessage = contentOf(label, "spoken", dom.queryOne(label, MESSAGES));
    return withoutMessage || contentOf(label, "spoken") || authoredName(label) || hintOf(label);
  });
  return clean(texts.join(" "));
}

function buttonCaption(input: HTMLInputElement): string {
  if (input.type === "image") return input.alt || input.value || "Submit";
  if (input.type === "submit") return input.value || "Submit";
  if (input.type === "reset") return input.value || "Reset";
  return input.type === "button" ? input.value : "";
}

function hintOf(element: Element): string {
  const names = ["placeholder", "aria-placeholder", "data-placeholder", "title", "alt"];
  return clean(names.map((name) => attr(element, name)).find(Boolean) ?? "");
}

const controlName = memo((element: Element): string => {
  const role = declaredRole(element);
  const given = authoredName(element) || (tagOf(element) === "button" ? "" : labelText(element));
  if (given) return given;
  if (element instanceof HTMLInputElement) return clean(buttonCaption(element)) || hintOf(element);
  if (role === null)
    return contentOf(element, "seen", hoverPanelOf(element)) || pictureName(element);
  if (isFieldRole(role) || role === "frame") return hintOf(element) || hostName(element);
  const spoken = contentOf(element, "spoken") || labelText(element);
  const written = spoken || hintOf(element) || contentOf(element, "seen");
  return written || pictureName(element);
});

function pictureName(element: Element): string {
  const picture = dom.queryOne(element, "img[alt],[aria-label],[title]");
  const described = picture && isVisible(picture) && (authoredName(picture) || hintOf(picture));
  return described || hintOf(element);
}

function hostName(element: Element): string {
  const host = dom.parentNode(element) instanceof ShadowRoot ? parentOf(element) : null;
  return host ? authoredName(host) : "";
}

/** The whole name. Containers are not named after their content, which is expected to change. */
export function nameOf(element: Element, role: string): string {
  const isContainer = role === "scrollable" || role === "document" || role === "group";
  if (isContainer) return authoredName(element);
  if (role === "dropzone" && !dom.hasAtMost(element, 0)) {
    const title = dom.firstElement(element);
    const isTitle = title && !dom.matches(title, "[draggable=true]");
    return authoredName(element) || (isTitle && contentOf(title, "seen")) || ownText(element);
  }
  return controlName(element);
}

/**
 * An icon's words may be drawn only under the pointer, and otherwise its title names it. This gives the
 * name that it has in the other case, or its present one.
 */
export function otherHoverNameOf(element: Element, role: string): string {
  const [name, title] = [nameOf(element, role), clean(attr(element, "title") ?? "")];
  if (title === "") return name;
  const words = name === title ? contentOf(element, "any") : name;
  if (words === "" || !title.startsWith(words)) return name;
  return name === title ? words : dom.matches(element, ":hover") ? title : name;
}

function ownText(element: Element): string {
  const first = dom.firstChild(element);
  return isText(first) && isTextVisible(first) ? clean(first.data) : "";
}
