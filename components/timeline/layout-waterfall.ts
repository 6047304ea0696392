import { type TimeScale, timeScale } from "./time-scale.ts";
import { type Span, type TimedStep, timeSteps } from "./time-steps.ts";
import { placeOf, type Timeline } from "./timeline-data.ts";

interface Extent {
  left: number;
  width: number;
}

export interface Row extends TimedStep {
  bars: (Extent & Pick<Span, "kind">)[];
  offsetMs: number;
  /** Null for something that took no time. */
  durationMs: number | null;
}

/** The time on one queue of one message, or of one subscription's copy of it. */
export interface Stay extends Extent, Pick<TimedStep, "queue" | "messageId">, ReturnType<typeof placeOf> {
  key: string;
  rows: Row[];
}

export interface Band {
  manager: string;
  stays: Stay[];
}

export interface Waterfall extends Pick<TimeScale, "gaps" | "ticks"> {
  bands: Band[];
  /** In the order drawn. */
  rows: Row[];
  /** From the first event to the end of the last that has happened. */
  totalMs: number;
}

/** One band for each manager, in the order that the message reached them. Positions are fractions of the width. */
export function layoutWaterfall(timeline: Timeline, now: number): Waterfall {
  const steps = timeSteps(timeline, now);
  const spans = steps.flatMap((step) => step.spans);
  const { place, gaps, ticks } = timeScale(
    spans.flatMap(({ start, end }) => [start, end]),
    spans.filter(({ kind }) => kind === "running"),
  );
  const origin = spans.reduce((least, { start }) => Math.min(least, start), Number.POSITIVE_INFINITY);
  const latest = spans.reduce((most, { kind, end }) => (kind === "future" ? most : Math.max(most, end)), origin);

  function rowOf(timed: TimedStep): Row {
    const [{ kind, start, end }] = timed.spans;
    return {
      ...timed,
      bars: timed.spans.map((it) => ({ kind: it.kind, left: place(it.start), width: place(it.end) - place(it.start) })),
      offsetMs: start - origin,
      durationMs: kind === "instant" ? null : end - start,
    };
  }

  function stayOf([key, rows]: [string, Row[]]): Stay {
    const bars = rows.flatMap((row) => row.bars).filter(({ kind }) => kind !== "future");
    const left = bars.reduce((least, bar) => Math.min(least, bar.left), 1);
    const right = bars.reduce((most, bar) => Math.max(most, bar.left + bar.width), left);
    const { queue, messageId, step } = rows[0] as Row;
    return { ...placeOf(step), key, queue, messageId, rows, left, width: right - left };
  }

  const byManager = Map.groupBy(steps.map(rowOf), ({ manager }) => manager);
  const order = new Set([
    steps[0]?.manager,
    ...timeline.route.flatMap(({ from, to }) => [from, to]),
    ...byManager.keys(),
  ]);
  const bands = [...order].flatMap((manager) => {
    const rows = manager && byManager.get(manager);
    if (!rows) return [];
    // The message itself comes first, and then each copy with its dead letter.
    const copies = Map.groupBy(rows, ({ step }) => placeOf(step).subscription ?? "");
    const stays = ["", ...[...copies.keys()].filter(Boolean)].flatMap((whose) => [
      ...Map.groupBy(copies.get(whose) ?? [], (row) => `${row.messageId} ${manager} ${row.queue} ${whose}`),
    ]);
    // A subscription's queue is drawn below the copy that was put on it.
    const isFilled = ({ rows: [first] }: Stay): boolean =>
      first?.step.type === "arrived" && first.step.cause === "subscription";
    const own = stays.map(stayOf);
    const filled = own.findIndex(isFilled);
    const later = filled < 0 ? [] : own.slice(filled).filter(({ subscription }) => !subscription);
    return { manager, stays: [...own.filter((stay) => !later.includes(stay)), ...later] };
  });
  const rows = bands.flatMap(({ stays }) => stays.flatMap((stay) => stay.rows));
  return { bands, rows, gaps, ticks, totalMs: rows.length > 0 ? latest - origin : 0 };
}
