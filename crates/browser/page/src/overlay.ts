/**
 * The frame, the badge and the ripples. They live in a closed shadow root that reads never enter,
 * and are built without markup, which a page's content policy could forbid.
 */

import type { Hold, Point, RecordingCommand, RecordingState } from "./api";
import { pageRoot } from "./dom";
import STYLES from "./overlay.css";

interface Overlay {
  host: HTMLElement;
  frame: HTMLElement;
  badge: HTMLElement;
  words: HTMLElement;
  resume: HTMLElement;
  commands: HTMLElement;
  /** Round what the user is about to keep. */
  outline: HTMLElement;
  /** What the page had in the top layer when ours was last raised. */
  raisedOver?: Element | undefined;
}

type Button = [label: string, command: RecordingCommand];

const STOP: Button = ["Stop", "finish"];
const REMOVE: Button = ["Remove last step", "removeLast"];
const RECORDING: Record<RecordingState, { heading: string; detail?: string; buttons: Button[] }> = {
  recording: {
    heading: "Recording",
    buttons: [
      ["Keep a value", "keepValue"],
      ["Keep a list", "keepList"],
      REMOVE,
      ["Pause", "pause"],
      STOP,
    ],
  },
  paused: {
    heading: "Recording is paused",
    detail: "Nothing that you do is kept",
    buttons: [REMOVE, ["Go on", "resume"], STOP],
  },
  signingIn: {
    heading: "Recording",
    detail: "Signing in is left out",
    buttons: [["Keep a value", "keepValue"], ["Keep a list", "keepList"], ["Pause", "pause"], STOP],
  },
  keepingValue: {
    heading: "Recording",
    detail: "Click the value to keep, or select it",
    buttons: [["Cancel", "resume"]],
  },
  keepingList: {
    heading: "Recording",
    detail: "Click the list or table to keep",
    buttons: [["Cancel", "resume"]],
  },
};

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
  const [commands, outline] = [part("div", "commands"), part("div", "outline")];
  const hint = part("div", "hint");
  const badge = part("div", "badge", part("div", "dot"), words, hint, resume, commands);
  badge.role = "status";
  const frame = part("div", "frame", outline, badge);
  frame.popover = "manual";
  root.append(frame);
  return { host, frame, badge, words, resume, commands, outline };
}

function button([label, command]: Button): HTMLElement {
  const element = part("div", "command");
  Object.assign(element.dataset, { label, command });
  return element;
}

function wordsFor(hold: Exclude<Hold, { stance: "free" }>): { heading: string; detail: string } {
  if (hold.stance === "paused")
    return { heading: "You have the browser", detail: "Reins is paused" };
  if (hold.stance === "driving")
    return { heading: "Reins is controlling the browser", detail: hold.action };
  const { heading, detail = hold.latest } = RECORDING[hold.state];
  return { heading, detail };
}

export const isOverlay = (node: Node | undefined): boolean =>
  node !== undefined && node === overlay?.host;

export function drawOverlay(hold: Exclude<Hold, { stance: "free" }>): void {
  const page = pageRoot();
  if (!(page instanceof HTMLElement)) return;
  const { host, frame, words, commands } = (overlay ??= build());
  const state = hold.stance === "recording" ? hold.state : undefined;
  frame.classList.toggle("paused", hold.stance === "paused");
  frame.classList.toggle("recording", state !== undefined);
  if (frame.dataset.state !== (state ?? "")) {
    frame.dataset.state = state ?? "";
    commands.replaceChildren(...(state ? RECORDING[state].buttons.map(button) : []));
    drawOutline(null);
  }
  Object.assign(words.dataset, wordsFor(hold));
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

export function drawOutline(box: DOMRect | null): void {
  if (!overlay) return;
  overlay.outline.style.cssText = box
    ? `display:block;left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px`
    : "";
}

/** It goes by the place, since a modal dialog keeps events from everything outside it. */
export function badgePartAt({ x, y }: Point): RecordingCommand | "words" | undefined {
  const holdsPoint = (element: Element): boolean => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return x >= left && x < right && y >= top && y < bottom;
  };
  if (!overlay || !holdsPoint(overlay.badge)) return undefined;
  const pressed = [...overlay.commands.children].find(holdsPoint);
  return (pressed?.getAttribute("data-command") as RecordingCommand | undefined) ?? "words";
}

/** To the other edge, for a page that has a control under it. */
export function moveBadge(): void {
  overlay?.badge.classList.toggle("above");
}
