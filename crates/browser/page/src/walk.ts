/** Turns a part of the page into text lines and controls, in reading order. */

import { hoverPanelOf, roleOf } from "./affordances";
import * as dom from "./dom";
import { attr, isElement, isText, tagOf } from "./dom";
import { drawnBoxOf } from "./drawn-field";
import {
  boxOf,
  displayOf,
  heightOf,
  positionOf,
  styleOf,
  textBoxOf,
  viewportBox,
} from "./geometry";
import { type Item, LineBuilder, type Position } from "./lines";
import { MAX_NAME, labelsOf, nameOf, surfaceOf } from "./names";
import { isPassword } from "./passwords";
import { declaredRole, isFieldRole } from "./roles";
import { breakIndex } from "./strings";
import { eachChild, parentOf } from "./tree";
import { firstInView } from "./view";
import { isTextVisible, isVisible, mayShowContent, windowOnto } from "./visibility";

const MAX_LINE = 1000;
const MAX_DEPTH = 300;
const MAX_VISITS = 20_000;
const OPAQUE = /^(input|select|textarea|iframe|frame|video|audio|canvas|object|embed)$/;

export interface Segment {
  root: Node;
  from?: Position;
  /** The walk ends just before this node. */
  until?: Node;
}

export interface Visitor {
  /** Returns false to end the walk. */
  take(item: Item): boolean;
  /** Subtrees that are walked on their own. */
  skip?: ReadonlySet<Node>;
  /** If given, scrollers are read from where they stand, and the rest is handed over here. */
  defer?(segment: Segment): void;
  /** Passes over whatever lies below the viewport. */
  inViewOnly?: boolean;
  /** An editor at the root gives its content, which is otherwise only its value. */
  opensEditor?: boolean;
  meet?(element: Element): void;
}

/** Returns where to go on, if the walk gave up on a long stretch with nothing to show. */
export function walk(segment: Segment, visitor: Visitor): Position | undefined {
  return new Walk(segment, visitor).run();
}

/** What joins the children of a row that reads as one line; null for any other element. */
export function separatorOf(element: Element): string | null {
  const display = displayOf(element);
  if (display === "table-row" || attr(element, "role") === "row" || tagOf(element) === "tr") {
    const isLayout = !dom.hasAtMost(element, 200) || dom.queryOne(element, "tr,h1,h2,h3") !== null;
    return isLayout ? null : " | ";
  }
  if (!/flex|grid/.test(display) || heightOf(boxOf(element)) > 64) return null;
  return styleOf(element).flexDirection.startsWith("row") && dom.hasAtMost(element, 40)
    ? " "
    : null;
}

export function isInline(element: Element): boolean {
  return /^(inline|contents|ruby|math)/.test(displayOf(element));
}

function headingLevel(element: Element): number {
  const level = /^h([1-6])$/.exec(tagOf(element))?.[1];
  if (level) return Number(level);
  return attr(element, "role") === "heading"
    ? Math.min(6, Number(attr(element, "aria-level")) || 2)
    : 0;
}

class Walk {
  private readonly line: LineBuilder;
  /** For each ancestor of the starting node, the child to start at. */
  private readonly path = new Map<Node, Node>();
  private visits = 0;
  private depth = 0;
  private gaveUpAt: Position | undefined;
  /** How the text at hand counts: as prose, as part of a control's name, or not at all. */
  private voice: "prose" | "link" | "caption" | "mute" = "prose";
  private inControl = false;
  private inRow = false;
  private fold: { scroller: Element; bottom: number; isPassed: boolean } | undefined;

  constructor(
    private readonly segment: Segment,
    private readonly visitor: Visitor,
  ) {
    this.line = new LineBuilder((item) => visitor.take(item), segment.from);
  }

  run(): Position | undefined {
    const { root, from } = this.segment;
    if (from) this.aimAt(from.node, root);
    else if (isElement(root) && roleOf(root) !== "scrollable") this.startInView(root);
    this.visit(root);
    this.line.flush();
    return this.line.isRefused ? undefined : this.gaveUpAt;
  }

  private aimAt(start: Node, root: Node): void {
    let node = start;
    for (let parent = parentOf(node); parent && node !== root; parent = parentOf(node)) {
      this.path.set(parent, node);
      node = parent;
    }
  }

  private startInView(root: Element): void {
    const start = this.visitor.defer && firstInView(root, this.visitor.skip);
    if (!start) return;
    const isListed = roleOf(root) === "scrollable";
    const first = isListed ? dom.firstChild(root) : null;
    this.visitor.defer?.({ root, until: start, ...(first && { from: { node: first } }) });
    this.aimAt(start, root);
  }

  private visit = (node: Node): boolean => {
    if (node === this.segment.until || this.line.isRefused) return false;
    if (this.visits++ > MAX_VISITS && !this.path.has(node)) {
      this.gaveUpAt = { node };
      return false;
    }
    if (isText(node)) this.visitText(node);
    if (!isElement(node) || this.depth > MAX_DEPTH) return true;
    if (node !== this.segment.root && this.visitor.skip?.has(node)) return true;
    if (!mayShowContent(node) && !drawnBoxOf(node)) return true;
    if (this.isBelowFold(node)) return false;
    this.depth++;
    const goesOn = this.visitElement(node);
    this.depth--;
    return goesOn;
  };

  private isBelowFold(element: Element): boolean {
    const { fold } = this;
    if (!fold || this.inRow || this.inControl || isInline(element)) return false;
    if (boxOf(element).top <= fold.bottom || positionOf(element) === "fixed") return false;
    this.visitor.defer?.({ root: fold.scroller, from: { node: element } });
    return (fold.isPassed = true);
  }

  private visitText(node: Text): void {
    const { data } = node;
    if (this.voice === "mute") return;
    if (!/\S/.test(data)) {
      const parent = data.includes("\n") && this.line.isStarted ? parentOf(node) : null;
      if (parent && this.keepsBreaks(parent)) this.line.flush();
      else this.line.gap();
      return;
    }
    const parent = parentOf(node);
    if (!parent || !isTextVisible(node)) return;
    const keepsBreaks = data.includes("\n") && this.keepsBreaks(parent);
    const { from } = this.segment;
    let offset = from?.node === node ? (from.offset ?? 0) : 0;
    while (offset < data.length && !this.line.isRefused) {
      let end = breakIndex(data, offset, MAX_LINE);
      const lineEnd = keepsBreaks ? data.slice(offset, end).indexOf("\n") : -1;
      if (lineEnd >= 0) end = offset + lineEnd + 1;
      this.line.addText(node, offset, data.slice(offset, end), this.voice, textBoxOf(node));
      if (lineEnd >= 0 || end < data.length || this.line.length > MAX_LINE * 2) this.line.flush();
      offset = end;
    }
  }

  private keepsBreaks(parent: Element): boolean {
    return !this.inRow && styleOf(parent).getPropertyValue("white-space-collapse") !== "collapse";
  }

  private breakLine(): void {
    if (this.inRow || this.voice !== "prose") this.line.gap();
    else this.line.flush();
  }

  private visitElement(element: Element): boolean {
    this.visitor.meet?.(element);
    const tag = tagOf(element);
    const isBlock = tag === "br" || !isInline(element);
    const { voice, inControl, inRow } = this;
    if (isBlock) this.breakLine();
    const level = inRow ? 0 : headingLevel(element);
    if (level > 0) this.line.prefix = `${"#".repeat(level)} `;

    const role = inControl ? declaredRole(element) : roleOf(element);
    const isListed = role !== null && (isVisible(element) || drawnBoxOf(element) !== null);
    if (isListed) this.enterControl(element, role);
    else if (element instanceof HTMLLabelElement) this.enterLabel(element);
    else if (tag === "img" && voice === "prose") this.line.addPicture(element);

    const isOpened =
      element === this.segment.root &&
      this.visitor.opensEditor === true &&
      dom.isEditable(element) &&
      !isPassword(element);
    if (isOpened) this.voice = voice;
    const isField =
      isListed &&
      !isOpened &&
      isFieldRole(role) &&
      (dom.isEditable(element) || dom.hasAtMost(element, 0));
    const goesOn =
      OPAQUE.test(tag) || isField || this.visitChildren(element, isListed ? role : null);
    Object.assign(this, { voice, inControl, inRow });
    if (isBlock) this.breakLine();
    if (level > 0) this.line.prefix = "";
    return goesOn;
  }

  private enterControl(element: Element, role: string): void {
    const isContainer = role === "scrollable" || role === "dropzone";
    const isInProse = role === "link" || role === "button" || role === "clickable";
    if (!isInProse && !this.inRow && this.voice === "prose") this.line.flush();
    if (!this.path.has(element)) this.line.addControl(element, role);
    if (!isInProse && !this.inRow && this.voice === "prose") this.line.flush();
    if (isContainer) {
      const isNamedByText = role === "dropzone" && dom.hasAtMost(element, 0);
      if (isNamedByText && nameOf(element, role).length <= MAX_NAME) this.voice = "mute";
      return;
    }
    this.inControl = !hoverPanelOf(element) && dom.hasAtMost(element, 4);
    if (role === "link" || role === "button") this.inControl = true;
    const isRow = role === "clickable" && separatorOf(element) === " | ";
    if (isRow || this.voice === "mute") return;
    if (nameOf(element, role).length > MAX_NAME && !isFieldRole(role)) return;
    this.voice = role === "button" ? "caption" : isInProse ? "link" : "mute";
  }

  private enterLabel(label: HTMLLabelElement): void {
    const { control } = label;
    const role = control && declaredRole(control);
    const surface = control && surfaceOf(control);
    if (!control || !role || !surface) return;
    if (surface === label && !this.path.has(label)) {
      if (!this.inRow) this.line.flush();
      this.line.addControl(control, role, label);
    }
    const isItsName = !dom.matches(control, "[aria-label]") && labelsOf(control).includes(label);
    const name = nameOf(control, role);
    if (name.length > MAX_NAME || (!isItsName && name !== dom.rawText(label).trim())) return;
    if (!dom.queryOne(label, "[role=alert],[aria-live],[class*=error i]")) this.voice = "mute";
  }

  private visitChildren(element: Element, role: string | null): boolean {
    const separator = this.inRow ? null : separatorOf(element);
    const panel = role === "clickable" ? hoverPanelOf(element) : null;
    const outerFold = this.fold;
    if (separator) this.inRow = true;
    if (role === "scrollable" && this.visitor.defer) this.enterScroller(element);
    let cells = 0;
    let below = 0;
    let isCulled = false;
    const visitChild = (child: Node): boolean => {
      if (isElement(child)) {
        if (separator === " | " && mayShowContent(child) && cells++ > 0) this.line.addBorder();
        if (child === panel) {
          this.voice = "prose";
          this.breakLine();
        }
        if (this.visitor.inViewOnly && !this.inRow && isBelowView(child)) {
          return !(isCulled = ++below > 8);
        }
      }
      return this.visit(child);
    };
    const goesOn = eachChild(element, visitChild, this.path.get(element)) || isCulled;
    const leftScroller = this.fold !== outerFold && this.fold?.isPassed === true;
    this.fold = outerFold;
    return goesOn || leftScroller;
  }

  /** A long list in a small box must not use up the budget of everything after it. */
  private enterScroller(scroller: Element): void {
    if (!this.path.has(scroller)) this.startInView(scroller);
    const box = boxOf(scroller);
    if (heightOf(box) < viewportBox().bottom * 0.7) {
      this.fold = { scroller, bottom: box.bottom + heightOf(box), isPassed: false };
    }
  }
}

function isBelowView(element: Element): boolean {
  return boxOf(element).top >= windowOnto(element).bottom;
}
