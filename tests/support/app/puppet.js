import { callsOf } from "../mcp.js";
import { call, say } from "../model/index.js";

// Only turns a hang into a failure.
const DEADLINE_MS = 90_000;

/**
 * Lets a test make the model's calls one at a time, within one run. Between calls the model is
 * thinking, so the run stays live. Results come back as they were sent to the model.
 */
export function puppetOf(app, model) {
  let answer;

  /** Resolves when the model is next asked, with that request. */
  const nextRequest = () =>
    new Promise((asked, fail) => {
      setTimeout(() => fail(new Error("The model was not asked again")), DEADLINE_MS).unref();
      model.add((request) => new Promise((resolve) => ((answer = resolve), asked(request))));
    });

  async function send(name, input) {
    const next = nextRequest();
    answer(call(name, input));
    const { lastResult, images } = await next;
    return { ...lastResult, images: images.map(({ bytes }) => bytes) };
  }

  return {
    ...callsOf(send),

    /** Starts a run with a message, or with what `begin` does. Gives the first request. */
    async start(begin) {
      const first = nextRequest();
      await (typeof begin === "string" ? app.send(begin) : begin());
      return first;
    },

    /** Makes several calls in one reply. */
    together(...calls) {
      const next = nextRequest();
      answer({ calls: calls.map(([name, args]) => ({ name, args })) });
      return next;
    },

    /** Makes a call after which the run is expected to be stopped. */
    lastCall: (name, input) => answer(call(name, input)),

    async finish(reply) {
      answer(say(reply));
      await app.finished(reply);
    },
  };
}
