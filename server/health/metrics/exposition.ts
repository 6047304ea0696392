import { BOUNDS, type Histogram } from "../../platform/latencies.ts";

export const EXPOSITION_TYPE = "text/plain; version=0.0.4; charset=utf-8";

export type Labels = Record<string, string>;

function line(name: string, labels: Labels, value: number): string {
  const pairs = Object.entries(labels).map(
    ([label, text]) => `${label}="${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`,
  );
  return `${name}${pairs.length > 0 ? `{${pairs}}` : ""} ${value}\n`;
}

function family(name: string, help: string, type: string, lines: string[]): string {
  return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join("")}`;
}

/** One metric in Prometheus's text format. A name that ends in `_total` is a counter. */
export function metric(name: string, help: string, samples: [Labels, number][]): string {
  const lines = samples.map(([labels, value]) => line(name, labels, value));
  return family(name, help, name.endsWith("_total") ? "counter" : "gauge", lines);
}

export function histogram(name: string, help: string, series: [Labels, Histogram][]): string {
  const lines = series.flatMap(([labels, { counts, sumSeconds }]) => {
    let total = 0;
    const buckets = BOUNDS.map((bound, index) => {
      total += counts[index] ?? 0;
      return line(`${name}_bucket`, { ...labels, le: Number.isFinite(bound) ? `${bound}` : "+Inf" }, total);
    });
    return [...buckets, line(`${name}_sum`, labels, sumSeconds), line(`${name}_count`, labels, total)];
  });
  return family(name, help, "histogram", lines);
}
