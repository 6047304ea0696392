import { type Figures, METRICS, type Metric, median } from "./figures.ts";

export type Bound = { atLeast: number } | { atMost: number };

export interface Verdict {
  measure: string;
  bound: Bound;
  value: number;
  outcome: "met" | "missed" | "not measured";
}

export function judge(measure: string, value: number, bound: Bound): Verdict {
  const met = "atLeast" in bound ? value >= bound.atLeast : value <= bound.atMost;
  return { measure, bound, value, outcome: Number.isNaN(value) ? "not measured" : met ? "met" : "missed" };
}

/** Judges the ratio of `subject`'s median to that of each contender in `bounds`. */
export function judgeRatios(
  figures: Figures,
  subject: string,
  metric: Metric,
  bounds: Record<string, Bound>,
): Verdict[] {
  return Object.entries(bounds).map(([other, bound]) => {
    const ratio = median(figures, subject, metric) / median(figures, other, metric);
    return judge(`${METRICS[metric]}: ${subject} ÷ ${other}`, ratio, bound);
  });
}

/** Judges Signalbox against the peer that did best. The relay stores nothing, and so is no peer. */
export function judgeAgainstBest(figures: Figures, metric: Metric, bound: Bound): Verdict {
  const better = "atLeast" in bound ? -1 : 1;
  const [best = "the best peer"] = Object.keys(figures)
    .filter((name) => name !== "signalbox" && name !== "relay")
    .sort((a, b) => better * (median(figures, a, metric) - median(figures, b, metric)));
  return judgeRatios(figures, "signalbox", metric, { [best]: bound })[0] as Verdict;
}
