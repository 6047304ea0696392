import { z } from "zod";
import { MAIN_MANAGER, Name } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { resolveForReading } from "../../engine/routing/resolve-name.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { Rates, ratesOf } from "./rates.ts";
import { COUNTER_SUMS, type Counters, sampledUpTo, WHOLE_TENANT } from "./steps.ts";

/** In seconds: the stored step that a range reads, and the step that it shows. */
const RANGES = {
  "15m": { stored: 10, step: 10, points: 90 },
  "1h": { stored: 10, step: 30, points: 120 },
  "6h": { stored: 300, step: 300, points: 72 },
  "24h": { stored: 300, step: 900, points: 96 },
  "7d": { stored: 3600, step: 3600, points: 168 },
};

export const SeriesInput = z.strictObject({
  range: z.enum(["15m", "1h", "6h", "24h", "7d"]).default("1h"),
  queue: Name.optional().describe("By default, all queues together but journals, dead-letter and backout queues."),
  manager: Name.default(MAIN_MANAGER),
});

const Point = Rates.extend({
  at: Time.describe("The end of the step."),
  depth: z.int(),
  oldestAgeSeconds: z.number(),
});
export const Series = z.object({ stepSeconds: z.int(), points: z.array(Point).describe("Oldest first.") });

interface Row extends Counters {
  /** Null for the gauge, which comes after every step. */
  start: number | null;
  depth: number;
  oldestAt: number | null;
}

function subjectOf({ scope, catalog }: Caller, { queue: name, manager }: z.infer<typeof SeriesInput>): number {
  scope.require("peek", name === undefined ? undefined : { name, manager });
  if (name === undefined) return WHOLE_TENANT;
  const named = catalog.get("queue", { name, manager });
  const route = resolveForReading(catalog, named);
  const queue = route.kind === "route" ? route.queue : named;
  scope.require("peek", queue);
  return queue.id;
}

export async function readSeries(caller: Caller, input: z.infer<typeof SeriesInput>): Promise<z.infer<typeof Series>> {
  const { pool, clock } = caller.services;
  const { stored, step, points: count } = RANGES[input.range];
  const stepMs = step * 1000;
  const upTo = sampledUpTo(clock.now());
  const lastStart = Math.ceil(upTo / stepMs - 1) * stepMs;
  const { rows } = await pool.query<Row>({
    name: "series",
    text: `
      select at / $5 * $5 as start, ${COUNTER_SUMS},
        (array_agg(depth_before order by at))[1] as depth, (array_agg(oldest_before order by at))[1] as "oldestAt"
      from sample where tenant_id = $1 and subject_id = $2 and step_seconds = $3 and at >= $4 group by 1
      union all select null, 0, 0, 0, 0, 0, depth, oldest_at from gauge where tenant_id = $1 and subject_id = $2
      order by 1`,
    values: [caller.scope.tenantId, subjectOf(caller, input), stored, lastStart - (count - 1) * stepMs, stepMs],
  });
  const points = Array.from({ length: count }, (_, index) => {
    const start = lastStart - (count - 1 - index) * stepMs;
    const end = Math.min(start + stepMs, upTo);
    const during = rows.find((row) => row.start === start);
    const after = rows.find((row) => row.start === null || row.start > start);
    return {
      at: isoTime(end),
      ...ratesOf(during, (end - start) / 1000),
      depth: after?.depth ?? 0,
      oldestAgeSeconds: Math.max(0, end - (after?.oldestAt ?? end)) / 1000,
    };
  });
  return { stepSeconds: step, points };
}
