/**
 * The frame, the badge and the ripples. They live in a closed shadow root that reads never enter,
 * and are built without markup, which a page's content policy could forbid.
 */

import type { Hold, Point } from "./api";
import { pageRoot } from "./dom";
import STYLES from "./overlay.css";

interface Overlay {
  host: HTMLElement;

  frame: HTMLElement;
  words: HTMLElement;
  resume: HTMLElement;
  /** What the page had in the top layer when ours was last raised. */
  raisedOver?: Element | undefined;
}

let overlay: Overlay | undefined;

function part(tag: string, className: string, ...children: Element[]): HTMLElement {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  element.className = className;
  element.append(...children);
  return element;
}

function build(): Overlay {
  const host = part("div", "");
  const root = host.attachShadow({ mode: "closed" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`:host { all: initial !important; display: contents !important }
    :host::before, :host::after { content: none !important } ${STYLES}`);
  root.adoptedStyleSheets = [sheet];
  const [words, resume] = [part("div", "words"), part("button", "resume")];
  const badge = part("div", "badge", part("div", "dot"), words, part("div", "hint"), resume);
  badge.role = "status";
  const frame = part("div", "frame", badge);
  frame.popover = "manual";
  root.append(frame);
  return { host, frame, words, resume };
}

export const isOverlay = (node: Node | undefined): boolean =>
  node !== undefined && node === overlay?.host;

export function drawOverlay(hold: Exclude<Hold, { stance: "free" }>): void {
  const page = pageRoot();
  if (!(page instanceof HTMLElement)) return;
  const { host, frame, words } = (overlay ??= build());
  const isPaused = hold.stance === "paused";
  frame.classList.toggle("paused", isPaused);
  words.dataset.heading = isPaused ? "You have the browser" : "Reins is controlling the browser";
  words.dataset.detail = isPaused ? "Reins is paused" : hold.action;
  if (host.parentNode !== page) page.append(host);
  // The top layer is ordered by time, so a dialog that opened since would be drawn over ours.
  const uppermost = [...document.querySelectorAll("dialog[open],[popover]:popover-open")].at(-1);
  if (uppermost !== overlay.raisedOver) frame.togglePopover(false);
  overlay.raisedOver = uppermost;
  frame.togglePopover(true);
}

export function removeOverlay(): void {
  overlay?.host.remove();
}

export function ripple({ x, y }: Point): void {
  const ring = part("div", "ripple");
  Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
  ring.onanimationend = () => ring.remove();
  overlay?.frame.prepend(ring);
}

export function veil(hidden: boolean): void {
  overlay?.frame.classList.toggle("veiled", hidden);
}

export function isOnResumeButton(event: Event): boolean {
  if (!overlay || event.target !== overlay.host) return false;
  return overlay.resume.matches(":hover,:focus");
}
