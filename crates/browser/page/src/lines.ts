/** Gathers inline text into one line, followed by the controls that stand in it. */

import { attr } from "./dom";
import { type Box, boxOf, heightOf } from "./geometry";
import { clean, hasWords, shorten } from "./strings";
import { isVisible } from "./visibility";

/** A place at which a walk can start again. */
export interface Position {
  node: Node;
  /** Into a text node. */
  offset?: number;
  /** How many items of the line that starts here were already given. */
  items?: number;
  /** How much of its text was already given. */
  chars?: number;
}

export interface TextItem {
  kind: "text";
  text: string;
  nodes: Node[];
  at: Position;
}

export interface ControlItem {
  kind: "control";
  element: Element;
  role: string;
  at: Position;
}

export type Item = TextItem | ControlItem;

export class LineBuilder {
  prefix = "";
  isRefused = false;
  private text = "";
  private prose = "";
  /** A button's caption is part of the line only if the sentence goes on after it. */
  private caption = "";
  private hasBorders = false;
  private nodes: Node[] = [];
  private controls: { element: Element; role: string }[] = [];
  private start: Position | undefined;
  private lastBox: Box | undefined;

  constructor(
    private readonly take: (item: Item) => boolean,
    private resumed: Position | undefined,
  ) {}

  get length(): number {
    return this.text.length;
  }

  get isStarted(): boolean {
    return this.start !== undefined;
  }

  gap(): void {
    if (this.caption) this.caption += " ";
    else if (this.text) this.text += " ";
  }

  addBorder(): void {
    this.text += " | ";
    this.caption = "";
    this.hasBorders = true;
  }

  addText(node: Text, offset: number, text: string, voice: string, box: Box): void {
    this.start ??= { node, offset };
    if (this.lastBox && box.left - this.lastBox.right > 2) this.gap();
    this.lastBox = box;
    if (voice === "caption") {
      this.caption += text;
      return;
    }
    const isMidSentence = voice === "prose" && hasWords(this.prose) && /^\s*[\p{Ll}.,]/u.test(text);
    if (this.caption) this.text += isMidSentence ? this.caption : " ";
    this.caption = "";
    this.text += text;
    this.nodes.push(node);
    if (voice === "prose") this.prose += text;
  }

  addPicture(image: Element): void {
    const alt = clean(attr(image, "alt") ?? "");
    if (!alt || !isVisible(image) || heightOf(boxOf(image)) < 10) return;
    this.start ??= { node: image };
    this.text += ` [image: ${shorten(alt, 80)}] `;
    this.prose += alt;
    this.nodes.push(image);
  }

  addControl(element: Element, role: string, place: Element = element): void {
    this.start ??= { node: place };
    this.controls.push({ element, role });
    if (this.controls.length >= 200) this.flush();
  }

  flush(): void {
    if (this.start && !this.isRefused) this.emit(this.start);
    this.text = this.prose = this.caption = "";
    this.hasBorders = false;
    this.lastBox = undefined;
    if (!this.start) return;
    this.nodes = [];
    this.controls = [];
    this.start = undefined;
  }

  private emit(start: Position): void {
    const { items: given = 0, chars = 0 } = this.resumed?.node === start.node ? this.resumed : {};
    this.resumed = undefined;
    const items: Item[] = [];
    const saysMore = this.controls.length > 0 ? hasWords(this.prose) : this.prose !== "";
    let text = saysMore || this.prefix ? clean(this.text) : "";
    if (this.hasBorders) text = text.replace(/( ?\|)+$/, "");
    if (text) {
      text = (this.prefix + text).slice(chars);
      this.prefix = "";
      items.push({ kind: "text", text, nodes: this.nodes, at: { ...start, chars } });
    }
    for (const control of this.controls) {
      items.push({ kind: "control", ...control, at: { ...start, items: items.length } });
    }
    this.isRefused = !items.slice(given).every(this.take);
  }
}
