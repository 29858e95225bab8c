import type { Scale } from "chart.js";
import type { ChartKind } from "../protocol";
import { dateTicks, timeOf } from "./dates";
import { shortLabels } from "./labels";

/** How the labels lie along the bottom of a chart. */
export interface Axis {
  /** Where each one lies. Null for names, which are spaced evenly. */
  places: number[] | null;
  scale: object;
  ticks: object;
}

/** A year has no comma and no fraction. */
export function numberTicks(values: (number | null)[]): object {
  const areYears = values.every(
    (value) => value === null || (Number.isInteger(value) && value >= 1500 && value <= 2200),
  );
  return areYears ? { precision: 0, format: { useGrouping: false } } : {};
}

export function axisOf(kind: ChartKind, labels: string[]): Axis {
  const numbers = labels.map((label) => (label.trim() === "" ? NaN : Number(label)));
  if (kind === "scatter") return { places: numbers, scale: {}, ticks: numberTicks(numbers) };

  if ((kind === "line" || kind === "area") && new Set(labels).size > 1) {
    const scale = { type: "linear", bounds: "data" };
    if (numbers.every(Number.isFinite)) {
      const whole = numbers.every(Number.isInteger) ? { precision: 0 } : {};
      return { places: numbers, scale, ticks: { ...whole, ...numberTicks(numbers) } };
    }
    const times = labels.map(timeOf);
    if (times.every(Number.isFinite)) {
      const ticks = dateTicks(times);
      const afterBuildTicks = (built: Scale): void => {
        built.ticks = [...ticks.keys()].map((value) => ({ value }));
      };
      return {
        places: times,
        scale: { ...scale, afterBuildTicks },
        ticks: { callback: (time: number) => ticks.get(time) },
      };
    }
  }
  const names = shortLabels(labels);
  return { places: null, scale: {}, ticks: { callback: (at: number) => names[at] } };
}
