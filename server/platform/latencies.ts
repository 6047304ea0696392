/** The upper bounds of a histogram's buckets, in seconds. */
export const BOUNDS = [
  0.001,
  0.0025,
  0.005,
  0.01,
  0.025,
  0.05,
  0.1,
  0.25,
  0.5,
  1,
  2.5,
  5,
  10,
  30,
  60,
  300,
  1800,
  Infinity,
];

export class Histogram {
  /** For each bucket, how many observations fell in it and not in an earlier one. */
  readonly counts: number[] = BOUNDS.map(() => 0);
  sumSeconds = 0;

  observe(milliseconds: number): void {
    const seconds = Math.max(0, milliseconds) / 1000;
    (this.counts[BOUNDS.findIndex((bound) => seconds <= bound)] as number)++;
    this.sumSeconds += seconds;
  }
}

/** How long things have taken in this process, for the operator's metrics. */
export class Latencies {
  readonly put = new Histogram();
  readonly commit = new Histogram();
  readonly webhook = { delivered: new Histogram(), failed: new Histogram() };
  readonly delivery = { trigger: new Histogram(), subscription: new Histogram(), reader: new Histogram() };
}
