import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { MAIN_MANAGER } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { errorStatus } from "../../platform/errors.ts";
import { Code, causeFor, RefusalQuery } from "./find-refusals.ts";
import { type CodeTally, readRefusalTallies } from "./read-tallies.ts";
import type { RefusalHost } from "./recorder.ts";

const MOST_OBJECTS = 100;
/** A name that no queue has can never accept a request, so its refusals are over when they have ceased for this long. */
const CEASED_MS = 15 * 60_000;

export const SummaryQuery = RefusalQuery.pick({ source: true, manager: true }).extend({
  queue: RefusalQuery.shape.queue.describe("This queue, with its aliases and the sources that put to it."),
});

const Tally = z.object({
  code: Code,
  status: z.int(),
  count: z.int().describe("In the last 7 days, whether kept or not."),
  lastDay: z.int().describe("In the last 24 hours, from a full hour on."),
  lastAt: Time,
  cause: z
    .string()
    .describe("Of the latest. For the tenant, one whose queue or source has accepted none since comes first."),
  acceptedSince: z
    .boolean()
    .describe(
      "Whether the queue or source accepted a request after the latest. If there is none: any did, and 15 minutes have passed.",
    ),
});

export const RefusalSummary = z.object({
  tenant: z
    .array(Tally)
    .nullable()
    .describe("All of the tenant's. Null with a filter, or without `peek` on every queue."),
  objects: z
    .array(
      z.object({ kind: z.enum(["queue", "source"]), name: z.string(), manager: z.string(), tallies: z.array(Tally) }),
    )
    .describe(`The ${MOST_OBJECTS} that refused last. A put to a name that no queue has counts only for the tenant.`),
});

/**
 * The tenant's tally for one code. That one queue has accepted a request again says nothing of the others, so it shows
 * the latest refusal of an object that is still refusing, if there is one.
 */
function tenantTally(tally: CodeTally, ofObjects: CodeTally[], now: number): CodeTally {
  const hasObject = ofObjects.some(({ code, lastAt }) => code === tally.code && lastAt === tally.lastAt);
  if (!hasObject && now - tally.lastAt < CEASED_MS) return { ...tally, acceptedSince: false };
  const refusing = ofObjects.filter(
    ({ code, acceptedSince, lastDay }) => code === tally.code && !acceptedSince && lastDay > 0,
  );
  const [latest] = refusing.sort((a, b) => b.lastAt - a.lastAt);
  return tally.acceptedSince && latest ? { ...latest, count: tally.count, lastDay: tally.lastDay } : tally;
}

/** How many requests were refused with each code, the latest first. */
export async function summariseRefusals(
  { services, scope, catalog }: Caller<RefusalHost>,
  { queue, source, manager }: z.infer<typeof SummaryQuery>,
): Promise<z.infer<typeof RefusalSummary>> {
  const named = queue ?? source;
  const onManager = manager ?? (named && MAIN_MANAGER);
  const chosen = (object: Definition<"queue"> | Definition<"source">): boolean =>
    !object.deleted &&
    object.manager === (onManager ?? object.manager) &&
    (object.kind === "queue"
      ? scope.allows("peek", object) && !source && (!queue || [object.name, object.settings.target].includes(queue))
      : scope.allows("peek") &&
        object.name === (source ?? object.name) &&
        object.settings.queue === (queue ?? object.settings.queue));
  const viewOf = (tally: CodeTally): z.infer<typeof Tally> => ({
    ...tally,
    status: errorStatus[tally.code],
    lastAt: isoTime(tally.lastAt),
    cause: causeFor(scope, tally.cause),
  });
  const { tenant, byObject } = await readRefusalTallies(services, scope.tenantId);
  const own = [...byObject].flatMap(([id, { byCode }]) =>
    (catalog.byId("queue", id) ?? catalog.byId("source", id))?.deleted ? [] : byCode,
  );
  const objects = [...byObject].flatMap(([id, { byCode }]) => {
    const object = catalog.byId("queue", id) ?? catalog.byId("source", id);
    if (!object || !chosen(object)) return [];
    return { kind: object.kind, name: object.name, manager: object.manager, tallies: byCode.map(viewOf) };
  });
  return {
    tenant:
      scope.allows("peek") && !onManager
        ? (tenant?.byCode ?? []).map((it) => viewOf(tenantTally(it, own, services.clock.now())))
        : null,
    objects: objects.slice(0, MOST_OBJECTS),
  };
}
