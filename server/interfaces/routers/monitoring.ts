import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { ManagerListInput, NextCursor, pageOf } from "../../catalog/listing.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { QueueSettings } from "../../catalog/settings/queue.ts";
import type { Caller } from "../../engine/caller.ts";
import { readSeries, Series, SeriesInput } from "../../health/metrics/series.ts";
import { FlowMap, MapInput, readMap } from "../../health/status/map.ts";
import { getVisible, maySee } from "../../health/status/may-see.ts";
import { Overview, readOverview } from "../../health/status/overview.ts";
import { readStatuses } from "../../health/status/read-statuses.ts";
import { SearchInput, SearchResult, search } from "../../health/status/search.ts";
import { ObjectKind, Status } from "../../health/status/states.ts";
import { permittedSomewhere, router } from "../api/procedures.ts";
import type { Services } from "../api/services.ts";

const StatusesInput = ManagerListInput.extend({
  kind: ObjectKind,
  type: QueueSettings.shape.type.unwrap().optional().describe("Only queues of this type."),
});

/** With this process's latest calls, which are otherwise saved every few seconds. */
async function statusesOf(caller: Caller<Services>, objects: Definition[]): Promise<Status[]> {
  await caller.services.dispatcher.attempts.save();
  return readStatuses(caller, objects);
}

export const monitoringRouter = router({
  statuses: permittedSomewhere("peek", "GET /v1/status/:kind", "List how objects of a kind are doing, and why")
    .input(StatusesInput)
    .output(z.object({ statuses: z.array(Status), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const ofType = ({ settings }: Definition): boolean =>
        !input.type || ("type" in settings && settings.type === input.type);
      const { items, nextCursor } = pageOf(ctx.catalog, input.kind, input, (it) => maySee(ctx.scope, it) && ofType(it));
      return { statuses: await statusesOf(ctx, items), nextCursor };
    }),

  status: permittedSomewhere("peek", "GET /v1/status/:kind/:name", "Show how an object is doing, why, and since when")
    .input(ManagerRef.extend({ kind: ObjectKind }))
    .output(Status)
    .query(async ({ ctx, input }) => (await statusesOf(ctx, [getVisible(ctx, input.kind, input)]))[0] as Status),

  overview: permittedSomewhere("peek", "GET /v1/overview", "Show what needs attention, with totals and rates")
    .input(z.strictObject({}))
    .output(Overview)
    .query(({ ctx }) => readOverview(ctx)),

  series: permittedSomewhere("peek", "GET /v1/series", "Show throughput, depth, age, latency and failures over time")
    .input(SeriesInput)
    .output(Series)
    .query(({ ctx, input }) => readSeries(ctx, input)),

  map: permittedSomewhere("peek", "GET /v1/map", "Show how objects are linked, with rates and health")
    .input(MapInput)
    .output(FlowMap)
    .query(({ ctx, input }) => readMap(ctx, input)),

  search: permittedSomewhere("peek", "GET /v1/search", "Find objects of any kind by a part of their name")
    .input(SearchInput)
    .output(z.object({ results: z.array(SearchResult) }))
    .query(({ ctx, input }) => ({ results: search(ctx, input) })),
});
