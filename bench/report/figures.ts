export const METRICS = {
  rate: "Messages/s",
  p50: "p50, ms",
  p99: "p99, ms",
  slowest: "Slowest, ms",
  answerMs: "Answered after, ms",
  deliveredMs: "All delivered after, ms",
  lastPutSeconds: "Last put after, s",
  corePercent: "% of a core",
  megabytesPerSecond: "MB/s",
  memoryGrowth: "Peak growth of the server's heap and buffers, MB",
  residentMegabytes: "Server memory, MB",
  queues: "Queues served",
  backlog: "Backlog left",
  keptRows: "Rows kept",
  tableMegabytes: "Tables on disk, MB",
  messageBytes: "Message, bytes",
  historyBytes: "History, bytes",
  walBytes: "WAL, bytes",
  frontCpu: "Front, CPU µs/message",
  storeCpu: "Store, CPU µs/message",
  loadCpu: "Generator and receiver, CPU µs/message",
  relayCpu: "Relay, CPU µs/message",
  applicationCpu: "Application's database, CPU µs/message",
  relayPercent: "Relay, %",
  frontPercent: "Server, %",
  storePercent: "Database, %",
};

export type Metric = keyof typeof METRICS;
export type Reading = Partial<Record<Metric, number>>;
/** Each contender's readings, one a round. */
export type Figures = Record<string, Reading[]>;

export function percentile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(position)] ?? NaN;
  return below + ((sorted[Math.ceil(position)] ?? NaN) - below) * (position % 1);
}

export function valuesOf(figures: Figures, name: string, metric: Metric): number[] {
  return (figures[name] ?? []).map((reading) => reading[metric] ?? NaN).filter(Number.isFinite);
}

/** NaN when the contender did not run. */
export function median(figures: Figures, name: string, metric: Metric): number {
  return percentile(valuesOf(figures, name, metric), 0.5);
}
