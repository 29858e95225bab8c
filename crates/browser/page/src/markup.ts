/** The page as it is drawn, as plain HTML: through shadow roots, and without what nobody can see. */

import { attr, isElement, isText, pageRoot, tagOf } from "./dom";
import { displayOf } from "./geometry";
import { eachChild } from "./tree";
import { isTextVisible, isVisible, mayShowContent } from "./visibility";

const MAX_CHARS = 2_000_000;
const MAX_DEPTH = 300;
const TIME_LIMIT_MS = 4000;
const MEANINGFUL = /^(a|b|blockquote|code|em|h[1-6]|i|li|main|ol|p|pre|strong|table|td|th|tr|ul)$/;
const CUT = "<p>(The page is too large to read whole, so its end is missing.)</p>";

const escape = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

function tagsFor(element: Element): [string, string] {
  const tag = attr(element, "role") === "main" ? "main" : tagOf(element);
  if (tag === "br" || tag === "hr") return [`<${tag}>`, ""];
  if (tag === "img")
    return [isVisible(element) ? `<img alt="${escape(attr(element, "alt") ?? "")}">` : "", ""];
  if (element instanceof HTMLAnchorElement && /^[^#]/.test(attr(element, "href") ?? "")) {
    return [`<a href="${escape(element.href)}">`, "</a>"];
  }
  if (MEANINGFUL.test(tag)) return [`<${tag}>`, `</${tag}>`];
  return /^(inline|contents|table-)/.test(displayOf(element)) ? ["", ""] : ["<div>", "</div>"];
}

export function markup(): string {
  const deadline = performance.now() + TIME_LIMIT_MS;
  let html = `<title>${escape(document.title)}</title>`;
  const write = (node: Node, depth: number): boolean => {
    if (isText(node) && (node.data.trim() === "" || isTextVisible(node))) {
      html += escape(node.data.slice(0, MAX_CHARS));
    } else if (isElement(node) && depth < MAX_DEPTH && mayShowContent(node)) {
      const [open, close] = tagsFor(node);
      html += open;
      eachChild(node, (child) => write(child, depth + 1));
      html += close;
    }
    return html.length < MAX_CHARS && performance.now() < deadline;
  };
  const root = pageRoot();
  return !root || write(root, 0) ? html : html + CUT;
}
