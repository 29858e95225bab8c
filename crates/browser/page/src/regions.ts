/** Divides the page into the parts that share a read's budget. */

import * as dom from "./dom";
import { hasAtMost, matches } from "./dom";
import { boxOf, heightOf, positionOf, viewportBox, widthOf } from "./geometry";
import { layoutMemo } from "./memo";
import { DIALOGS } from "./roles";
import { activeElement, climb, findLandmarks, isWithin, parentOf } from "./tree";
import { isInView, isVisible } from "./visibility";

const MAIN = "main,[role=main]";
const SITE =
  "nav,aside,header,footer,[role=navigation],[role=banner],[role=contentinfo]," +
  "[role=complementary],#sidebar,.sidebar,#footer,#header,.navbar";
const POPUPS = "[role=menu],[role=listbox],:popover-open";
const MAX_SITE_REGIONS = 12;

export interface Regions {
  /** Topmost first. */
  dialogs: Element[];
  /** Banners, toasts and open menus, which float above the page wherever they are in the DOM. */
  overlays: Element[];
  content: Element[];
  site: Element[];
  /** The dialog that makes everything else inert. */
  modal: Element | undefined;
  all: Set<Node>;
}

function outermost(elements: Element[]): Element[] {
  const all = new Set(elements);
  return [...all].filter((element) => !climb(parentOf(element), (at) => all.has(at)));
}

/** Cookie banners claim `aria-modal` while the page stays usable, so the claim is checked. */
function isModal(dialog: Element): boolean {
  if (matches(dialog, ":modal")) return true;
  if (!matches(dialog, "[aria-modal=true]")) return false;
  const { right, bottom } = viewportBox();
  return [0.1, 0.9].every((share) => {
    const hit = document.elementFromPoint(right * share, bottom * share);
    const isBackdrop = (at: Element): boolean =>
      positionOf(at) === "fixed" &&
      heightOf(boxOf(at)) > bottom * 0.9 &&
      widthOf(boxOf(at)) > right * 0.9;
    return hit === dom.pageRoot()
      ? matches(document.body ?? dialog, "[style*=pointer-events]")
      : climb(hit, isBackdrop) !== null;
  });
}

/** Portals and banners are appended near the end of the body or of the application's root. */
function floatingAtEnd(parent: Element, depth: number, position: RegExp): Element[] {
  const found: Element[] = [];
  let child = dom.lastElement(parent);
  for (let left = depth * 4; child && left > 0; child = dom.previousElement(child)) {
    if (matches(child, "script,style,link")) continue;
    left--;
    if (position.test(positionOf(child))) found.push(child);
    else if (depth > 1 && matches(child, "div"))
      found.push(...floatingAtEnd(child, depth - 1, position));
  }
  return found.reverse();
}

const regionsUnder = layoutMemo((root: Element): Regions => {
  const marked = findLandmarks([DIALOGS, MAIN, SITE, POPUPS].join()).slice(0, 400);
  const having = (selector: string): Element[] => marked.filter((at) => matches(at, selector));
  const focused = climb(activeElement(), (at) => matches(at, DIALOGS));
  const open = [...(focused ? [focused] : []), ...having(DIALOGS).reverse()];
  const dialogs = [...new Set(open)].filter(isVisible).slice(0, 5);
  const modal = dialogs.find(isModal);
  const main = having(MAIN).find(isVisible);
  const isApart = (element: Element): boolean =>
    !dom.isPageRoot(element) &&
    !(main && isWithin(main, element)) &&
    !dialogs.some((dialog) => isWithin(dialog, element) || isWithin(element, dialog));
  const isSiteWide = (element: Element): boolean =>
    !climb(parentOf(element), (at) => matches(at, `${MAIN},article,section,form,li`));
  const site = outermost(having(SITE).filter((at) => isSiteWide(at) && isApart(at)))
    .filter(isVisible)
    .slice(0, MAX_SITE_REGIONS);
  const popups = having(POPUPS).filter((at) =>
    climb(at, (up) => /fixed|absolute/.test(positionOf(up))),
  );
  // Nothing else outside a modal is read, so its dropdowns must be found, with a role or without.
  const floating = floatingAtEnd(document.body ?? root, 3, modal ? /fixed|absolute/ : /fixed/);
  const overlays = outermost(
    [...floating, ...popups.slice(-20)].filter(
      (at) =>
        isApart(at) && !matches(at, SITE) && hasAtMost(at, 300) && isVisible(at) && isInView(at),
    ),
  ).slice(0, 5);
  const all = new Set<Node>([...dialogs, ...overlays, ...site, ...(main ? [main] : [])]);
  if (modal) {
    const above = overlays.filter((at) => !matches(modal, ":modal") && isOnTop(at));
    return { dialogs: [modal], overlays: above, content: [], site: [], modal, all };
  }
  return {
    dialogs,
    overlays,
    content: [main ?? root],
    site: main ? [root, ...site] : site,
    modal,
    all,
  };
});

/** A portal's wrapper can have no size of its own. */
function isOnTop(element: Element): boolean {
  const box = boxOf(element);
  const inner = heightOf(box) < 1 && dom.firstElement(element);
  if (inner) return isOnTop(inner);
  const hit = document.elementFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2);
  return isWithin(hit, element);
}

export function findRegions(): Regions {
  const root = dom.pageRoot();
  if (root) return regionsUnder(root);
  return { dialogs: [], overlays: [], content: [], site: [], modal: undefined, all: new Set() };
}
