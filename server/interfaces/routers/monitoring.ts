import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { isNumerous, pageOfNumerous } from "../../catalog/list-numerous.ts";
import { ManagerListInput, NextCursor, pageOf } from "../../catalog/listing.ts";
import { Name } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { QueueSettings } from "../../catalog/settings/queue.ts";
import { ShownKind, shownKindOf, storedKindOf } from "../../catalog/shown-kind.ts";
import { readSeries, Series, SeriesInput } from "../../health/metrics/series.ts";
import { FlowMap, MapInput, readMap } from "../../health/status/map.ts";
import { getVisible, maySee } from "../../health/status/may-see.ts";
import { Overview, readOverview } from "../../health/status/overview.ts";
import { readStatuses } from "../../health/status/read-statuses.ts";
import { SearchInput, SearchResult, search } from "../../health/status/search.ts";
import { Status } from "../../health/status/states.ts";
import { permittedSomewhere, type RestRoute, router } from "../api/procedures.ts";

const StatusesInput = ManagerListInput.extend({
  kind: ShownKind,
  type: QueueSettings.shape.type.unwrap().optional().describe("Only queues of this type."),
  topic: Name.optional().describe("Only this topic's subscriptions."),
  customer: Name.optional().describe("Only this customer's subscriptions."),
  failing: z.boolean().default(false).describe("Only subscriptions whose webhook has failed, with no success since."),
});

/** This process's latest calls are otherwise saved only every few seconds. */
const upToDate = (rest: RestRoute, summary: string): ReturnType<typeof permittedSomewhere> =>
  permittedSomewhere("peek", rest, summary).use(async ({ ctx, next }) => {
    await ctx.services.dispatcher.attempts.save();
    return next();
  });

export const monitoringRouter = router({
  statuses: upToDate("GET /v1/status", "List how objects of a kind are doing, and why")
    .input(StatusesInput)
    .output(z.object({ statuses: z.array(Status), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const ofType = ({ settings }: Definition): boolean =>
        !input.type || ("type" in settings && settings.type === input.type);
      const kind = input.kind === "queue" && input.type === "topic" ? "topic" : input.kind;
      const listed = (it: Definition): boolean => shownKindOf(it) === kind && maySee(ctx, it) && ofType(it);
      if (isNumerous(kind) && (input.type || !ctx.scope.allows("peek"))) return { statuses: [], nextCursor: null };
      if (kind !== "subscription" && (input.topic || input.customer || input.failing))
        return { statuses: [], nextCursor: null };
      const { items, nextCursor } = isNumerous(kind)
        ? await pageOfNumerous(ctx, kind, input)
        : pageOf(ctx.catalog, storedKindOf(kind), input, listed);
      return { statuses: await readStatuses(ctx, items), nextCursor };
    }),

  status: upToDate("GET /v1/status/:kind/:name", "Show how an object is doing, why, and since when")
    .input(ManagerRef.extend({ kind: ShownKind }))
    .output(Status)
    .query(async ({ ctx, input }) => (await readStatuses(ctx, [getVisible(ctx, input.kind, input)]))[0] as Status),

  overview: upToDate("GET /v1/overview", "Show what needs attention, with totals and rates")
    .input(z.strictObject({}))
    .output(Overview)
    .query(({ ctx }) => readOverview(ctx)),

  series: permittedSomewhere("peek", "GET /v1/series", "Show throughput, depth, age, latency and failures over time")
    .input(SeriesInput)
    .output(Series)
    .query(({ ctx, input }) => readSeries(ctx, input)),

  map: upToDate("GET /v1/map", "Show how objects are linked, with rates and health")
    .input(MapInput)
    .output(FlowMap)
    .query(({ ctx, input }) => readMap(ctx, input)),

  search: permittedSomewhere("peek", "GET /v1/search", "Find objects of any kind by a part of their name")
    .input(SearchInput)
    .output(z.object({ results: z.array(SearchResult) }))
    .query(async ({ ctx, input }) => ({ results: await search(ctx, input) })),
});
