import { once } from "node:events";
import { Rpc } from "../rpc.js";

/** Runs in the page. A control's "ref" is the point at its centre. */
function outline() {
  const controls = [...document.querySelectorAll("button, input")].map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const role = element.localName === "input" ? "textbox" : "button";
    const name = (element.labels[0] ?? element).innerText.trim();
    return `${role} "${name}" [${x + width / 2},${y + height / 2}]`;
  });
  return [document.body.innerText, ...controls].join("\n");
}

/** Runs in the page. */
function selectField(x, y) {
  const field = document.elementFromPoint(x, y);
  field.focus();
  field.select();
}

/** The least that real input can cost: no checks, no waiting and no process in between. */
export const floor = {
  title: "raw CDP",
  refPattern: /\[([\d.]+,[\d.]+)\]/,
  isFloor: true,

  async connect(cdpUrl) {
    const targets = await (await fetch(`${cdpUrl}/json/list`)).json();
    const socket = new WebSocket(targets.find(({ type }) => type === "page").webSocketDebuggerUrl);
    const rpc = new Rpc((message) => socket.send(JSON.stringify(message)));
    const events = new EventTarget();
    socket.onclose = () => rpc.fail(new Error("Chromium closed the connection"));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.method) events.dispatchEvent(new Event(message.method));
      rpc.receive(message);
    };
    await once(socket, "open");

    let calls = 0;
    const send = (method, params) => {
      calls += 1;
      return rpc.request(method, params);
    };
    const read = async () =>
      (await send("Runtime.evaluate", { expression: `(${outline})()` })).result.value;
    const press = (point) => {
      const [x, y] = point.split(",").map(Number);
      const mouse = (type) =>
        send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
      return Promise.all([mouse("mousePressed"), mouse("mouseReleased")]);
    };
    const enter = async (point, text) => {
      await send("Runtime.evaluate", { expression: `(${selectField})(${point})` });
      await send("Input.insertText", { text });
    };
    await send("Page.enable");

    return {
      read,
      navigate: (url) =>
        Promise.all([once(events, "Page.loadEventFired"), send("Page.navigate", { url })]).then(
          read,
        ),
      click: (point) => press(point).then(read),
      type: (point, text) => enter(point, text).then(read),
      async fill(fields, submit) {
        for (const { ref, value } of fields) await enter(ref, value);
        return press(submit).then(read);
      },
      calls: () => calls,
      pids: () => [],
      close: () => socket.close(),
    };
  },
};
