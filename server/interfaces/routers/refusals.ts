import { ManagerRef } from "../../catalog/refs.ts";
import { findRefusals, RefusalPage, RefusalQuery } from "../../history/refusals/find-refusals.ts";
import { RefusalSummary, SummaryQuery, summariseRefusals } from "../../history/refusals/summarise-refusals.ts";
import { forMember, permitted, permittedSomewhere, router } from "../api/procedures.ts";
import { findRecoverable, Recoverable, Recovered, RecoverInput, recoverRefused } from "../sources/check-again.ts";

export const refusalsRouter = router({
  list: forMember("GET /v1/refusals", "List refused puts and refused requests to sources, the newest first")
    .input(RefusalQuery)
    .output(RefusalPage)
    .query(({ ctx, input }) => findRefusals(ctx, input)),

  summary: permittedSomewhere("peek", "GET /v1/refusals/summary", "Count refused requests, by object and code")
    .input(SummaryQuery)
    .output(RefusalSummary)
    .query(({ ctx, input }) => summariseRefusals(ctx, input)),

  recoverable: permitted(
    "peek",
    "GET /v1/sources/:name/recoverable",
    "Count the refused requests that would now verify",
  )
    .input(ManagerRef)
    .output(Recoverable)
    .query(({ ctx, input }) => findRecoverable(ctx, input)),

  recover: permitted(
    "manage",
    "POST /v1/sources/:name/recover",
    "Check refused signatures again, and put what verifies",
  )
    .input(RecoverInput)
    .output(Recovered)
    .mutation(({ ctx, input }) => recoverRefused(ctx, input)),
});
