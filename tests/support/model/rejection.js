/** A request that the provider would refuse. `rule` is what a script names to expect it. */
export class Rejection extends Error {
  constructor(rule, message, status = 400) {
    super(message);
    this.rule = rule;
    this.status = status;
  }
}

export function demand(condition, rule, message, status) {
  if (!condition) throw new Rejection(rule, message, status);
}
