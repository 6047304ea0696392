import { type Labels, metric } from "./exposition.ts";
import type { Counters } from "./steps.ts";

export interface Flow {
  labels: Labels;
  depth: number;
  oldestAt: number | null;
  counters: Counters;
}

/** What is told alike of a queue and of a whole tenant. */
export function flowMetrics(prefix: string, flows: Flow[], now: number): string[] {
  const of = (name: string, help: string, value: (flow: Flow) => number): string =>
    metric(
      `${prefix}_${name}`,
      help,
      flows.map((flow) => [flow.labels, value(flow)]),
    );
  return [
    of("depth", "Messages held.", ({ depth }) => depth),
    of(
      "oldest_age_seconds",
      "Age of the oldest message.",
      ({ oldestAt }) => Math.max(0, now - (oldestAt ?? now)) / 1000,
    ),
    of("arrived_total", "Messages that arrived.", ({ counters }) => counters.arrived),
    of("consumed_total", "Messages that were consumed.", ({ counters }) => counters.consumed),
    of(
      "latency_seconds_total",
      "Time from arrival to consumption, summed.",
      ({ counters }) => counters.consumedMs / 1000,
    ),
    of("failed_attempts_total", "Attempts that failed.", ({ counters }) => counters.failedAttempts),
    of("dead_lettered_total", "Messages that were dead-lettered.", ({ counters }) => counters.deadLettered),
  ];
}
