/** An editor's text as a person sees it. `innerText` includes what is transparent or off the page. */

import { isElement, isText, tagOf } from "./dom";
import { displayOf } from "./geometry";
import { eachChild } from "./tree";
import { isTextVisible } from "./visibility";

const MAX_CHARS = 2000;
const MAX_NODES = 2000;

/** With `range`, only the part in it. */
export function seenTextOf(editor: Element, range?: Range): string {
  let text = "";
  let left = MAX_NODES;
  const visit = (node: Node): boolean => {
    if (range && !range.intersectsNode(node)) return true;
    if (isText(node) && (node.data.trim() === "" || isTextVisible(node))) {
      const start = range?.startContainer === node ? range.startOffset : 0;
      text += node.data.slice(start, range?.endContainer === node ? range.endOffset : undefined);
    } else if (isElement(node)) {
      const edge =
        tagOf(node) === "br" || !/^(inline|contents|none)/.test(displayOf(node)) ? "\n" : "";
      text += edge;
      eachChild(node, visit);
      text += edge;
    }
    return text.length < MAX_CHARS && left-- > 0;
  };
  eachChild(editor, visit);
  return text.trim();
}
