import { startChromium } from "../support/chromium.js";
import { sandbox } from "../support/sandbox.js";
import { pssMegabytes } from "./memory.js";

/** A driver with a Chromium of its own, and what has been measured of it. */
export class Contestant {
  recording = false;
  #samples = new Map();
  #browser;
  #box;

  constructor(name, driver) {
    this.name = name;
    this.driver = driver;
  }

  async openBrowser() {
    this.#box = await sandbox();
    this.#browser = await startChromium();
  }

  async connect() {
    this.session = await this.driver.connect(this.#browser.httpUrl, this.#box);
  }

  async disconnect() {
    const { session } = this;
    this.session = undefined;
    await session?.close();
  }

  /** Times `step`, which counts only if the text it gives back holds `expected`. */
  async measure(metric, expected, step) {
    const callsBefore = this.session?.calls() ?? 0;
    const started = performance.now();
    const text = await step();
    const elapsed = performance.now() - started;
    if (!text.includes(expected)) {
      throw new Error(`${metric}: "${expected}" did not come back in:\n${text.slice(0, 2000)}`);
    }
    this.record(metric, elapsed);
    this.record(`${metric}.calls`, this.session.calls() - callsBefore);
    this.record(`${metric}.kb`, Buffer.byteLength(text) / 1024);
    return text;
  }

  measureMemory(metric) {
    this.record(metric, pssMegabytes(this.session.pids()));
  }

  record(metric, value) {
    if (!this.recording || value === undefined) return;
    this.#samples.set(metric, [...(this.#samples.get(metric) ?? []), value]);
  }

  median(metric) {
    const sorted = this.#samples.get(metric)?.toSorted((a, b) => a - b);
    return sorted && (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  }

  async close() {
    try {
      await this.disconnect();
    } finally {
      await this.#browser?.close();
      await this.#box?.remove();
    }
  }
}
