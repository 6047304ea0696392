import { z } from "zod";
import { readSeries, Series, SeriesInput } from "../../health/metrics/series.ts";
import { FlowMap, MapInput, readMap } from "../../health/status/map.ts";
import { Overview, readOverview } from "../../health/status/overview.ts";
import { SearchInput, SearchResult, search } from "../../health/status/search.ts";
import { permittedSomewhere, router } from "../api/procedures.ts";

export const monitoringRouter = router({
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
