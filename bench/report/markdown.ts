import type { Result } from "../scenarios/scenario.ts";
import { type Figures, METRICS, type Metric, median, valuesOf } from "./figures.ts";
import type { Verdict } from "./targets.ts";

const THREE_DIGITS = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 3 });

export function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

export function describeResult({ title, figures, verdicts }: Result): string {
  const targets = table(["Measure", "Target", "Result", "Outcome"], verdicts.map(verdictCells));
  return [`## ${title}\n`, figuresTable(figures), ...(verdicts.length > 0 ? [targets] : [])].join("\n");
}

/** Medians of every metric. The first metric also gets its range over the rounds, and its ratio to the first row. */
function figuresTable(figures: Figures): string {
  const names = Object.keys(figures);
  const isMeasured = (metric: Metric): boolean => names.some((name) => valuesOf(figures, name, metric).length > 0);
  const [main, ...others] = (Object.keys(METRICS) as Metric[]).filter(isMeasured);
  const [first] = names;
  if (!main || !first) return "Nothing was measured.\n";
  const rows = names.map((name) => {
    const values = valuesOf(figures, name, main);
    return [
      name,
      format(median(figures, name, main)),
      `${format(Math.min(...values))} to ${format(Math.max(...values))}`,
      format(median(figures, name, main) / median(figures, first, main)),
      ...others.map((metric) => format(median(figures, name, metric))),
    ];
  });
  return table(["", METRICS[main], "Range", `÷ ${first}`, ...others.map((metric) => METRICS[metric])], rows);
}

function verdictCells({ measure, bound, value, outcome }: Verdict): string[] {
  const target = "atLeast" in bound ? `at least ${bound.atLeast}` : `at most ${bound.atMost}`;
  return [measure, target, format(value), outcome === "missed" ? "**missed**" : outcome];
}

function format(value: number): string {
  return Number.isFinite(value) ? THREE_DIGITS.format(value) : "–";
}
