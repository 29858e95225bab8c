/**
 * A script is a list of steps. A step is a reply, or a function from the request to a reply.
 *
 * @typedef {object} Reply
 * @property {string} [text]
 * @property {{name: string, args?: object, raw?: string}[]} [calls] `raw` is sent unchecked.
 * @property {boolean} [cutOff] The token limit ends the reply halfway through the last call's
 *   arguments, or after its `raw` text.
 * @property {string} [streamError] An error event follows the content, in place of the ending.
 * @property {boolean} [drop] The connection breaks after the content, before the ending.
 * @property {ReturnType<typeof hold>} [hold]
 */

export const say = (text, extra) => ({ text, ...extra });

export const call = (name, args = {}, extra) => ({ calls: [{ name, args }], ...extra });

export const httpError = (status, { message = "Scripted failure", headers = {} } = {}) => ({
  httpError: { status, message, headers },
});

/** The next request must be refused under this rule. */
export const rejected = (rule) => ({ rejected: rule });

/** Answers every remaining request. */
export const forever = (step) => ({ forever: step });

/** The next request need not continue an earlier one. Answers nothing by itself. */
export const newConversation = Symbol("new conversation");

/**
 * Pauses a stream until `release()`: before its tool calls, or with "end", after them.
 * `reached` resolves at the pause, and `closed` once the response is over or the client has left.
 */
export function hold(before = "calls") {
  const [reached, released, closed] = [deferred(), deferred(), deferred()];
  return {
    before,
    reached: reached.promise,
    closed: closed.promise,
    release: released.resolve,
    close: closed.resolve,
    pause() {
      reached.resolve();
      return Promise.race([released.promise, closed.promise]);
    },
  };
}

function deferred() {
  let resolve;
  const promise = new Promise((done) => (resolve = done));
  return { promise, resolve };
}

export class Script {
  #steps = [];

  add(steps) {
    this.#steps.push(...steps);
  }

  get unused() {
    return this.#steps.filter((step) => step !== newConversation && !step.forever).length;
  }

  next() {
    const startsConversation = this.#steps[0] === newConversation;
    if (startsConversation) this.#steps.shift();
    return { startsConversation, step: this.#steps[0]?.forever ?? this.#steps.shift() };
  }
}
