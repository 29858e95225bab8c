import { setImmediate } from "node:timers/promises";

export const INPUT_TOKENS = 100;
export const OUTPUT_TOKENS = 20;

/** Short uneven pieces, so that cuts fall inside keys, numbers, escapes and escape codes. */
export function fragments(text) {
  const rest = [...text];
  const scale = Math.ceil(rest.length / 200);
  const pieces = [];
  while (rest.length > 0) {
    pieces.push(rest.splice(0, [1, 2, 5, 3][pieces.length % 4] * scale).join(""));
  }
  return pieces;
}

/** Each call with the exact text of its arguments. */
export function callsOf({ calls = [], cutOff }) {
  return calls.map(({ name, args = {}, raw }, index) => {
    const whole = JSON.stringify(args);
    const isCut = cutOff && index === calls.length - 1;
    return { name, json: raw ?? (isCut ? [...whole].slice(0, whole.length / 2).join("") : whole) };
  });
}

/** Writes the `content`, `calls` and `ending` events of a reply, with its scripted mishaps. */
export async function streamReply(response, reply, events) {
  const send = async (texts) => {
    for (const piece of texts.flatMap(cutAwkwardly)) {
      if (response.destroyed) return;
      response.write(piece);
      await setImmediate();
    }
  };
  if (reply.hold) response.once("close", reply.hold.close);
  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" });

  await send(events.content);
  if (reply.hold?.before === "calls") await reply.hold.pause();
  await send(events.calls);
  if (reply.hold?.before === "end") await reply.hold.pause();

  if (reply.drop) return void response.socket?.end();
  await send(reply.streamError ? [events.error(reply.streamError)] : events.ending);
  response.end();
}

/** Cuts inside a multi-byte character if there is one, and between the two closing newlines. */
function cutAwkwardly(event) {
  const bytes = Buffer.from(event);
  const wide = bytes.findIndex((byte) => byte >= 0x80);
  const cut = wide < 0 ? bytes.length >> 1 : wide + 1;
  return [bytes.subarray(0, cut), bytes.subarray(cut, -1), bytes.subarray(-1)];
}
