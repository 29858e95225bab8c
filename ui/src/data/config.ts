import type { ChartConfiguration, ChartDataset } from "chart.js";
import type { ChartData, ChartKind } from "../protocol";
import { axisOf, numberTicks } from "./axis";

export interface Theme {
  /** One for each series, as `#rrggbb`. */
  colours: string[];
  text: string;
  ink: string;
  grid: string;
  surface: string;
}

type Drawn = "bar" | "line" | "scatter";
export type Config = ChartConfiguration<Drawn>;

const TYPES: Record<ChartKind, Drawn> = {
  bar: "bar",
  histogram: "bar",
  line: "line",
  area: "line",
  scatter: "scatter",
};
const MOST_MARKED_POINTS = 40;

function datasetOf(
  kind: ChartKind,
  places: number[] | null,
  values: (number | null)[],
  colour: string,
): ChartDataset<Drawn> {
  switch (kind) {
    case "bar":
      return { data: values, backgroundColor: colour, borderRadius: 3, maxBarThickness: 56 };
    case "histogram":
      return { data: values, backgroundColor: colour, categoryPercentage: 1, barPercentage: 0.96 };
    case "scatter":
      return {
        data: values.flatMap((y, at) => (y === null ? [] : [{ x: places?.[at] ?? at, y }])),
        backgroundColor: `${colour}b3`,
        borderWidth: 0,
        pointRadius: 3.5,
      };
    case "line":
    case "area":
      return {
        data: places ? places.map((x, at) => ({ x, y: values[at] ?? NaN })) : values,
        borderColor: colour,
        borderWidth: 2,
        backgroundColor: kind === "area" ? `${colour}33` : colour,
        fill: kind === "area",
        pointBackgroundColor: colour,
        // A value between two gaps has no line to show it.
        pointRadius: values.map((_, at) => {
          const alone = (values[at - 1] ?? values[at + 1] ?? null) === null;
          return alone || values.length <= MOST_MARKED_POINTS ? 2 : 0;
        }),
      };
  }
}

export function configOf(kind: ChartKind, data: ChartData, theme: Theme): Config {
  const { labels, series } = data;
  const { places, scale, ticks } = axisOf(kind, labels);
  // A line through rows that are out of order would double back.
  const order = [...labels.keys()];
  if (places) order.sort((a, b) => (places[a] ?? 0) - (places[b] ?? 0));
  const ordered = <Value>(list: Value[]): Value[] => order.flatMap((at) => list.slice(at, at + 1));
  const titles = ordered(labels);
  const [only] = series.length === 1 ? series : [];
  const scatter = kind === "scatter";
  const titled = (text = ""): object => ({ display: text !== "", text, color: theme.text });
  return {
    type: TYPES[kind],
    data: {
      labels: places ? [] : labels,
      datasets: series.map(({ name, values }, at) => ({
        label: name,
        ...datasetOf(
          kind,
          places && ordered(places),
          ordered(values),
          theme.colours[at] ?? theme.ink,
        ),
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: "en",
      interaction: { mode: scatter ? "nearest" : "index", intersect: false },
      scales: {
        x: {
          ...scale,
          title: titled(data.x),
          border: { color: theme.grid },
          grid: { display: scatter, color: theme.grid },
          ticks: {
            color: theme.text,
            autoSkipPadding: kind === "bar" ? 2 : 16,
            maxRotation: kind === "bar" ? 50 : 0,
            ...ticks,
          },
        },
        y: {
          title: titled(only?.name),
          beginAtZero: kind !== "line" && !scatter,
          border: { display: false },
          grid: { color: theme.grid },
          ticks: {
            color: theme.text,
            maxTicksLimit: 7,
            ...(kind === "histogram" ? { precision: 0 } : {}),
            ...(scatter ? numberTicks(series.flatMap(({ values }) => values)) : {}),
          },
        },
      },
      plugins: {
        legend: {
          display: !only,
          align: "end",
          labels: { color: theme.text, usePointStyle: true, pointStyle: "circle", boxHeight: 7 },
        },
        tooltip: {
          backgroundColor: theme.ink,
          titleColor: theme.surface,
          bodyColor: theme.surface,
          boxPadding: 4,
          padding: 8,
          callbacks: scatter ? {} : { title: ([point]) => point && titles[point.dataIndex] },
        },
      },
    },
  };
}
