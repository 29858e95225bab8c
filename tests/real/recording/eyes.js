// Finds where things are on the screen. It only reads the page, and sends it no input.
import { once } from "node:events";
import { WebSocket } from "ws";

const ANSWER_MS = 10_000;

/** Runs in the page. Of several that fit, it takes the one with the least text. */
function locate({ css, text, within }) {
  const wordsOf = (at) => (at.innerText || at.value || "").replace(/\s+/g, " ").trim();
  const fits = (at) => !text || new RegExp(text).test(wordsOf(at));
  const isInPlace = (at) => {
    const around = within && at.closest(within.css);
    return !within || (around && new RegExp(within.text).test(wordsOf(around)));
  };
  function search(view, left, top) {
    if (view.document.readyState !== "complete") return [];
    const own = [...view.document.querySelectorAll(css)]
      .filter((at) => at.checkVisibility({ visibilityProperty: true }) && fits(at) && isInPlace(at))
      .map((at) => ({ at, box: at.getClientRects()[0], left, top }))
      .filter(({ box }) => box && box.width > 1 && box.right > 0);
    const frames = [...view.document.querySelectorAll("iframe")].filter((at) => at.contentDocument);
    const inner = frames.flatMap((frame) => {
      const { x, y } = frame.getBoundingClientRect();
      return search(frame.contentWindow, left + x, top + y);
    });
    return [...own, ...inner];
  }

  const all = search(globalThis, 0, 0);
  if (text) all.sort((a, b) => wordsOf(a.at).length - wordsOf(b.at).length);
  if (all.length === 0) return null;
  const [{ at, box, left, top }] = all;
  const { screenX, screenY, outerWidth, outerHeight, innerWidth, innerHeight } = globalThis;
  const side = (outerWidth - innerWidth) / 2;
  const view = { x: screenX + side, y: screenY + outerHeight - innerHeight - side };
  const [x, y] = [box.x + Math.min(box.width / 2, 120), box.y + Math.min(box.height / 2, 40)];
  const hit = at.ownerDocument.elementFromPoint(x, y);
  return {
    x: Math.round(view.x + left + x),
    y: Math.round(view.y + top + y),
    view: { ...view, width: innerWidth, height: innerHeight },
    isCovered: !hit || !(at.contains(hit) || hit.contains(at)),
    hasFocus: at === at.ownerDocument.activeElement,
    options: at.options && [...at.options].map((option) => option.text.trim()),
    chosen: at.selectedIndex,
  };
}

/** For the first tab of the browser whose debugging port this is. */
export function eyesOn(port) {
  async function call(script, argument) {
    const tabs = await (await fetch(`http://127.0.0.1:${port}/json`)).json();
    const tab = tabs.find(({ type, url }) => type === "page" && url.startsWith("http"));
    const socket = new WebSocket(tab.webSocketDebuggerUrl).on("error", () => {});
    const signal = AbortSignal.timeout(ANSWER_MS);
    try {
      await once(socket, "open", { signal });
      const expression = `(${script})(${JSON.stringify(argument)})`;
      const params = { expression, returnByValue: true };
      socket.send(JSON.stringify({ id: 1, method: "Runtime.evaluate", params }));
      const [reply] = await once(socket, "message", { signal });
      return JSON.parse(reply).result?.result.value;
    } finally {
      socket.terminate();
    }
  }

  // There is no answer while the browser starts, or between two pages.
  const read = (script, argument) => call(script, argument).catch(() => undefined);
  return { read, find: (thing) => read(locate, thing) };
}

const sourceOf = (text) =>
  text instanceof RegExp ? text.source : text && `^${text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}$`;

/** What fits `css` and shows `text`, inside the nearest `within` if that is given. */
export const the = (css, text, within) => ({ css, text: sourceOf(text), within });
export const link = (text, within) => the("a", text, within);
export const button = (text, within) => the("button,input[type=submit],.button", text, within);
export const words = (text) => the("p,div,li,span,h1", text);
