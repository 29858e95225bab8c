import { canonical } from "./json.js";
import { Rejection } from "./rejection.js";

/** Remembers the last request of each conversation, and refuses one that rewrites history. */
export class Conversations {
  #latest = [];

  advance(conversation, startsNew) {
    if (startsNew || this.#latest.length === 0) {
      this.#latest.unshift(conversation);
      return;
    }
    const changes = this.#latest.map((earlier) => findChange(earlier, conversation));
    const continued = changes.indexOf(undefined);
    if (continued < 0) throw new Rejection("prefix", `The prefix changed: ${changes[0]}`);
    this.#latest.splice(continued, 1);
    this.#latest.unshift(conversation);
  }
}

function findChange(earlier, current) {
  if (!same(earlier.system, current.system)) return "the system prompt differs";

  let expected = earlier.messages;
  if (!same(earlier.tools, current.tools)) {
    if (!same(current.messages, withoutThinking(current.messages))) {
      return "the tools differ, yet earlier thinking blocks remain";
    }
    expected = withoutThinking(expected);
  }

  const index = expected.findIndex((message, at) => {
    const mayGrow = at === expected.length - 1 && message.role === "user";
    return !(mayGrow ? startsWith : same)(current.messages[at], message);
  });
  if (index < 0) return undefined;
  const [was, now] = [expected, current.messages].map((all) => canonical(all[index] ?? null));
  return `messages.${index} was ${was.slice(0, 600)} and is now ${now.slice(0, 600)}`;
}

const same = (a, b) => canonical(a) === canonical(b);

function withoutThinking(messages) {
  return messages.map(({ role, parts }) => ({
    role,
    parts: parts.filter((part) => part.type !== "thinking"),
  }));
}

function startsWith(message, earlier) {
  if (message?.role !== earlier.role) return false;
  return earlier.parts.every((part, at) => {
    const now = message.parts[at];
    const isFinalText = at === earlier.parts.length - 1 && part.type === "text";
    return isFinalText ? now?.text?.startsWith(part.text) : same(now, part);
  });
}
