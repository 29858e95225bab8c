const DEADLINE_MS = 180_000;

/** Matches answers to requests by id, as both MCP and CDP need. */
export class Rpc {
  #pending = new Map();
  #nextId = 1;
  #send;

  constructor(send) {
    this.#send = send;
  }

  request(method, params = {}) {
    const id = this.#nextId++;
    const answer = Promise.withResolvers();
    const deadline = setTimeout(() => answer.reject(new Error(`${method} hung`)), DEADLINE_MS);
    this.#pending.set(id, answer);
    this.#send({ id, method, params });
    return answer.promise.finally(() => {
      clearTimeout(deadline);
      this.#pending.delete(id);
    });
  }

  receive({ id, method, result, error }) {
    if (method) return;
    if (error) this.#pending.get(id)?.reject(new Error(error.message));
    else this.#pending.get(id)?.resolve(result);
  }

  fail(error) {
    for (const answer of this.#pending.values()) answer.reject(error);
  }
}
