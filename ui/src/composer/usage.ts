import { countOf } from "../common/count";
import type { Usage } from "../protocol";

const compact = formatOf({ notation: "compact", maximumFractionDigits: 1 });
const cents = dollars({});
const tiny = dollars({ maximumSignificantDigits: 2 });
const exact = dollars({ maximumFractionDigits: 6 });

/** Such as "12.3K in · 800 out · 87% cached · $0.04". */
export function briefUsage(usage: Usage): string {
  const { inputTokens, outputTokens, cachedTokens } = usage;
  // Rounded down, since 100% would say that nothing was paid for in full.
  const hits = cachedTokens > 0 ? Math.floor((100 * cachedTokens) / inputTokens) : 0;
  return [
    `${compact(inputTokens)} in`,
    `${compact(outputTokens)} out`,
    ...(hits > 0 ? [`${hits}% cached`] : []),
    cost(usage, rounded),
  ].join(" · ");
}

export function exactUsage(usage: Usage): string {
  const { inputTokens, outputTokens, cachedTokens, costUsd } = usage;
  const [cached, output] = [cachedTokens, outputTokens].map((count) => count.toLocaleString("en"));
  return [
    `${countOf(inputTokens, "token")} in, ${cached} of them from the cache; ${output} out; ${cost(usage, exact)}.`,
    ...(costUsd === null ? ["Reins does not know the price of a model that was used."] : []),
    "Subagents are included.",
  ].join("\n");
}

function cost({ costUsd, knownCostUsd }: Usage, format: (amount: number) => string): string {
  if (costUsd !== null) return format(costUsd);
  return knownCostUsd > 0 ? `at least ${format(knownCostUsd)}` : "cost unknown";
}

function dollars(digits: Intl.NumberFormatOptions): (amount: number) => string {
  return formatOf({ style: "currency", currency: "USD", ...digits });
}

/** Made at its first use, since the first one loads the locale's data. */
function formatOf(options: Intl.NumberFormatOptions): (amount: number) => string {
  let made: Intl.NumberFormat | undefined;
  return (amount) => (made ??= new Intl.NumberFormat("en", options)).format(amount);
}

function rounded(amount: number): string {
  return amount > 0 && amount < 0.01 ? tiny(amount) : cents(amount);
}
