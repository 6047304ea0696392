import { z } from "zod";
import { ListInput, NextCursor, pageOf } from "../../catalog/listing.ts";
import { TenantRef } from "../../catalog/refs.ts";
import { defineEndpoint } from "../../delivery/endpoints/define-endpoint.ts";
import { EndpointInput } from "../../delivery/endpoints/endpoint-input.ts";
import { recentAttempts, ShownAttempt } from "../../delivery/endpoints/recent-attempts.ts";
import { resetBreaker } from "../../delivery/endpoints/reset-breaker.ts";
import { revealSecret } from "../../delivery/endpoints/reveal-secret.ts";
import { Rotated, Rotation, rotateSecret, Secret } from "../../delivery/endpoints/rotate-secret.ts";
import { sendTest, TestCall, TestResult } from "../../delivery/endpoints/send-test.ts";
import { EndpointHealth } from "../../health/status/endpoint-health.ts";
import { EndpointSummary, EndpointView, endpointSummaries, endpointView } from "../../health/status/endpoint-view.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { change, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";
import { deletions } from "./deletions.ts";

export const endpointsRouter = router({
  list: permitted("peek", "GET /v1/endpoints", "List endpoints")
    .input(ListInput)
    .output(z.object({ endpoints: z.array(EndpointSummary), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const { items, nextCursor } = pageOf(ctx.catalog, "endpoint", input);
      return { endpoints: await endpointSummaries(ctx, items), nextCursor };
    }),

  get: permitted("peek", "GET /v1/endpoints/:name", "Show an endpoint's settings, health and users")
    .input(TenantRef)
    .output(EndpointView)
    .query(({ ctx, input }) => endpointView(ctx, ctx.catalog.get("endpoint", input))),

  put: versioned(
    "endpoint",
    permitted("manage", "PUT /v1/endpoints/:name", "Create or replace an endpoint, keeping its secrets"),
  )
    .input(EndpointInput)
    .output(
      savedOf(EndpointView).extend({ secret: z.string().optional().describe("Given only when the endpoint is new.") }),
    )
    .mutation(async ({ ctx, input }) => {
      let created: { secret?: string } = {};
      const saved = await save(ctx, endpointView, (draft) => {
        created = defineEndpoint(draft, input);
      });
      return { ...saved, ...created };
    }),

  patch: versioned(
    "endpoint",
    permitted("manage", "PATCH /v1/endpoints/:name", "Change some of an endpoint's settings, or pause it"),
  )
    .input(patchOf(EndpointInput))
    .output(savedOf(EndpointView))
    .mutation(({ ctx, input }) =>
      save(ctx, endpointView, (draft) =>
        defineEndpoint(draft, applyPatch(EndpointInput, draft.get("endpoint", input).settings, input)),
      ),
    ),

  delete: deletions.endpoint,

  ...changeProcedures("endpoint"),

  revealSecret: permitted("manage", "POST /v1/endpoints/:name/secret/reveal", "Show the signing secret, and audit that")
    .input(TenantRef)
    .output(Secret)
    .mutation(({ ctx, input }) => revealSecret(ctx, ctx.catalog.get("endpoint", input))),

  rotateSecret: versioned(
    "endpoint",
    permitted("manage", "POST /v1/endpoints/:name/secret/rotate", "Replace the secret, with an overlap"),
  )
    .input(Rotation)
    .output(Rotated)
    .mutation(({ ctx, input }) => change(ctx, (draft) => rotateSecret(draft, input))),

  test: permitted("manage", "POST /v1/endpoints/:name/test", "Make one signed call, and show the answer")
    .input(TestCall)
    .output(TestResult)
    .mutation(({ ctx, input }) => sendTest(ctx.services, ctx.catalog.get("endpoint", input), input)),

  attempts: permitted("peek", "GET /v1/endpoints/:name/attempts", "List the last 50 calls, or the last 50 that failed")
    .input(TenantRef.extend({ failed: z.boolean().default(false) }))
    .output(z.object({ attempts: z.array(ShownAttempt) }))
    .query(async ({ ctx, input }) => {
      const endpoint = ctx.catalog.get("endpoint", input);
      await ctx.services.dispatcher.attempts.save();
      return { attempts: await recentAttempts(ctx.services, endpoint, input.failed ? "failures" : "attempts") };
    }),

  health: permitted("peek", "GET /v1/endpoints/:name/health", "Show an endpoint's breaker and counters")
    .input(TenantRef)
    .output(EndpointHealth)
    .query(async ({ ctx, input }) => (await endpointView(ctx, ctx.catalog.get("endpoint", input))).health),

  resetBreaker: permitted("manage", "POST /v1/endpoints/:name/breaker/reset", "Resume without waiting for a probe")
    .input(TenantRef)
    .output(z.object({ wasOpen: z.boolean() }))
    .mutation(({ ctx, input }) => resetBreaker(ctx, ctx.catalog.get("endpoint", input))),
});
