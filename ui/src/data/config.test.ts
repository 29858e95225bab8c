import { expect, test } from "vitest";
import type { ChartKind } from "../protocol";
import { configOf, type Config } from "./config";

const theme = { colours: ["#112233"], text: "", ink: "", grid: "", surface: "" };

function drawn(
  kind: ChartKind,
  values: (number | null)[],
  labels = values.map((_, at) => `${at}.5`),
): Config {
  return configOf(kind, { sql: "", x: "x", labels, series: [{ name: "y", values }] }, theme);
}

test("a scatter plot places points by number, and leaves out those with no value", () => {
  expect(drawn("scatter", [4, null, 0]).data.datasets[0]?.data).toEqual([
    { x: 0.5, y: 4 },
    { x: 2.5, y: 0 },
  ]);
});

test("a long line marks only the values that no stroke reaches", () => {
  const values = [0, null, 0, 0, ...Array<number>(60).fill(1), null, 7];
  const pointRadius = [2, 0, ...Array<number>(63).fill(0), 2];
  const names = values.map((_, at) => `Week ${at}`);
  expect(drawn("line", values, names).data.datasets[0]).toMatchObject({
    data: values,
    pointRadius,
  });
});

test.each<ChartKind>(["bar", "area", "histogram"])("a %s chart starts at zero", (kind) => {
  expect(drawn(kind, [100, 101]).options?.scales?.["y"]).toMatchObject({ beginAtZero: true });
});

test("a line places dates by their distance, and in order", () => {
  const { data, options } = drawn("line", [365, 1, 2], ["2025-12-31", "2025-01-01", "2025-01-02"]);
  expect(options?.scales?.["x"]).toMatchObject({ type: "linear" });
  expect(data.datasets[0]?.data).toEqual([1, 2, 365].map((y) => ({ x: Date.UTC(2025, 0, y), y })));
});

test("years have no comma, and amounts keep theirs", () => {
  const scales = drawn("scatter", [2005, 90_000], ["2005.0", "2010.0"]).options?.scales;
  expect(scales?.["x"]?.ticks).toMatchObject({ format: { useGrouping: false } });
  expect(scales?.["y"]?.ticks).not.toHaveProperty("format");
});
