/** Select widgets that draw a box, and keep their real input transparent or tiny inside it. */

import { hasAtMost, isPageRoot, matches, queryAll } from "./dom";
import { boxOf, heightOf, styleOf, widthOf } from "./geometry";
import { layoutMemo } from "./memo";
import { parentOf } from "./tree";
import { isVisible } from "./visibility";

const MAX_LEVELS = 7;
const MAX_SIZE = 120;
const MIN_WIDTH = 8;
const MAX_HEIGHT = 160;
const MORE_THAN_A_FIELD =
  "li,tr,td,form,fieldset,article,section,dialog,[role=row],[role=dialog],:has(label,h1,h2,h3,h4)";

/** The bordered box that a person takes for the field, if the input itself cannot be seen. */
export const drawnBoxOf = layoutMemo((input: Element): Element | null => {
  if (!matches(input, "input[role=combobox]")) return null;
  if (!input.checkVisibility({ visibilityProperty: true })) return null;
  if (styleOf(input).opacity !== "0" && widthOf(boxOf(input)) >= MIN_WIDTH) return null;
  let at = parentOf(input);
  for (let level = 0; at && level < MAX_LEVELS; level++, at = parentOf(at)) {
    if (isPageRoot(at) || !hasAtMost(at, MAX_SIZE) || matches(at, MORE_THAN_A_FIELD)) break;
    if (heightOf(boxOf(at)) > MAX_HEIGHT) break;
    if (queryAll(at, "input:not([type=hidden])").length > 1) break;
    const { borderBottomWidth, borderLeftWidth } = styleOf(at);
    // A line below alone is how rows are ruled.
    if (parseFloat(borderBottomWidth) > 0 && parseFloat(borderLeftWidth) > 0)
      return isVisible(at) ? at : null;
  }
  return null;
});
