/** Facts that a page draws and does not write: pictures, icons, bars and coloured dots. */

import { parseColour } from "./contrast";
import * as dom from "./dom";
import { attr, isText, matches, tagOf } from "./dom";
import { glyphOf, shapesOf } from "./generated";
import { boxOf, heightOf, styleOf } from "./geometry";
import { iconNameOf, isIcon, isIconSized } from "./icons";
import { contentOf } from "./names";
import { peersOf } from "./peers";
import { clean, hasWords, shorten } from "./strings";
import { hueOf } from "./tones";
import { climb, parentOf } from "./tree";
import { isVisible } from "./visibility";
import { CONTROLS } from "./roles";

const MAX_LABEL = 80;
const PALE = 220;

function progressOf(bar: Element): string {
  const spoken = attr(bar, "aria-valuetext");
  const isNative = bar instanceof HTMLProgressElement || bar instanceof HTMLMeterElement;
  const now = isNative ? attr(bar, "value") && bar.value : attr(bar, "aria-valuenow");
  const most = isNative ? bar.max : (attr(bar, "aria-valuemax") ?? 100);
  const least = bar instanceof HTMLMeterElement ? bar.min : Number(attr(bar, "aria-valuemin"));
  const range = least ? `in ${least} to ${most}` : `of ${most}`;
  const amount = spoken ?? (now === null ? "under way" : `${now} ${range}`);
  return `[progress: ${shorten(clean(`${attr(bar, "aria-label") ?? ""} ${amount}`), MAX_LABEL)}]`;
}

function labelOf(element: Element): string {
  const ids = attr(element, "aria-labelledby")?.split(/\s+/) ?? [];
  const sources = ids.flatMap((id) => dom.rootOf(element).getElementById(id) ?? []);
  const title = tagOf(element) === "svg" ? dom.queryOne(element, ":scope>title") : null;
  const labels = [
    sources.map((source) => contentOf(source, "any")).join(" "),
    ...["aria-label", "alt", "title"].map((name) => attr(element, name)),
    title && dom.rawText(title),
  ];
  return shorten(clean(labels.find((label) => label?.trim()) ?? ""), MAX_LABEL);
}

/** An icon is often hidden from screen readers, which get a wrapper's label or unseen words. */
function labelBeside(icon: Element): string {
  const wrapper = parentOf(icon);
  if (!wrapper || !dom.hasAtMost(wrapper, 6) || hasWords(contentOf(wrapper, "seen"))) return "";
  const isAlone = [...dom.childElements(wrapper)].filter(isIcon).length === 1;
  return isAlone ? labelOf(wrapper) || shorten(contentOf(wrapper, "spoken"), MAX_LABEL) : "";
}

const colourOf = (dot: Element): string => hueOf(parseColour(styleOf(dot).backgroundColor));

const lookOf = (icon: Element): string =>
  [iconNameOf(icon), glyphOf(icon), colourOf(icon), hueOf(parseColour(styleOf(icon).color))].join();

/** An icon that every row has, or that leads a heading or a control, is decoration. */
function tells(icon: Element): boolean {
  const peers = peersOf(icon);
  if (peers.some((peer) => tagOf(peer) !== tagOf(icon) || lookOf(peer) !== lookOf(icon)))
    return true;
  const cell = dom.closest(icon, "td,dd,[role=cell],[role=gridcell]");
  if (cell && !hasWords(dom.rawText(cell))) return true;
  if (peers.length > 0 || dom.closest(icon, "h1,h2,h3,h4,h5,h6,nav,header,footer,label"))
    return false;
  const line = climb(
    icon,
    (at) => hasWords(dom.rawText(at)) || dom.queryOne(at, CONTROLS) !== null,
  );
  return line !== null && dom.hasAtMost(line, 20) && !dom.queryOne(line, CONTROLS);
}

function iconOf(icon: Element): string | null {
  const label = labelBeside(icon);
  if (label) return `[image: ${label}]`;
  if (attr(icon, "alt") === "" || !tells(icon)) return null;
  const hue = hueOf(parseColour(styleOf(icon).color));
  const isTinted = peersOf(icon).some((peer) => hueOf(parseColour(styleOf(peer).color)) !== hue);
  const isOneOfSeveral = [dom.previousElement(icon), dom.nextElement(icon)].some(
    (other) => other && tagOf(other) === tagOf(icon) && isIcon(other),
  );
  const words = [(isTinted || isOneOfSeveral) && hue, iconNameOf(icon)].filter(Boolean).join(" ");
  return words ? `[icon: ${words}?]` : peersOf(icon).length > 0 ? "[icon]" : null;
}

/** For an element with nothing in it. */
function shapeOf(element: Element): string | null {
  const width = /(?:^|;)\s*width:\s*([\d.]+%)/.exec(attr(element, "style") ?? "")?.[1];
  if (width && heightOf(boxOf(element)) <= 40 && isPainted(element)) return `[bar: ${width}]`;
  if (!isIconSized(element) || !colourOf(element)) return null;
  return tells(element) ? `[dot: ${colourOf(element)}]` : null;
}

function isPainted(element: Element): boolean {
  const { backgroundColor, backgroundImage } = styleOf(element);
  const [red, green, blue, alpha] = parseColour(backgroundColor);
  // Pale grey is the part of a bar that is left.
  return backgroundImage !== "none" || (alpha > 0.2 && Math.min(red, green, blue) < PALE);
}

function isWordless(element: Element): boolean {
  const first = dom.firstChild(element);
  return !first || (isText(first) && first === dom.lastChild(element) && !hasWords(first.data));
}

/** A tick or a cross that an icon font draws at the start of an item. */
function leadingGlyphOf(item: Element): string | null {
  const own = attr(item, "class");
  if (!own || !/\p{Co}/u.test(glyphOf(item))) return null;
  const other = peersOf(item).find((peer) => glyphOf(peer) !== glyphOf(item));
  const telling = own.split(/\s+/).filter((name) => other && !other.classList.contains(name));
  return telling.length > 0 ? `[icon: ${shorten(telling.join(" "), 40)}?]` : null;
}

function dotColourOf(element: Element): string {
  const isDot = ({ width, height }: CSSStyleDeclaration): boolean =>
    [width, height].map(parseFloat).every((length) => length >= 5 && length <= 20);
  const dot = shapesOf(element).find(isDot);
  return dot ? hueOf(parseColour(dot.backgroundColor)) : "";
}

function leadingDotOf(element: Element): string | null {
  const colour = isText(dom.firstChild(element)) ? dotColourOf(element) : "";
  const differs = colour !== "" && peersOf(element).some((peer) => dotColourOf(peer) !== colour);
  return differs ? `[dot: ${colour}]` : null;
}

/** How the element reads, if it is a figure. A name with `?` is a guess. */
export function figureOf(element: Element): string | null {
  const [tag, role] = [tagOf(element), attr(element, "role")];
  if (tag === "progress" || tag === "meter" || role === "progressbar" || role === "meter") {
    return isVisible(element) ? progressOf(element) : null;
  }
  const isPicture = tag === "img" || tag === "svg" || role === "img";
  if (!isPicture && !isWordless(element)) {
    return (tag === "li" ? leadingGlyphOf(element) : null) ?? leadingDotOf(element);
  }
  const isPart = element instanceof SVGElement && tag !== "svg";
  if (isPart || matches(element, "br,hr,wbr,input,textarea,iframe,col,slot") || !isVisible(element))
    return null;
  const label = labelOf(element);
  if (label) return heightOf(boxOf(element)) >= 5 ? `[image: ${label}]` : null;
  if (isIcon(element)) return iconOf(element);
  return isPicture || dom.rawText(element).trim() !== "" ? null : shapeOf(element);
}

/** Its children are the strokes of a figure that has been told already. */
export const isWholeFigure = (element: Element): boolean =>
  matches(element, "progress,meter") ||
  (matches(element, "[role=img],[role=progressbar],[role=meter]") &&
    !hasWords(dom.rawText(element)));
