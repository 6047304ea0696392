import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { pageOfNumerous } from "../../catalog/list-numerous.ts";
import { flatten, ManagerListInput, Named, NextCursor } from "../../catalog/listing.ts";
import { Name } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { SubscriptionSettings } from "../../catalog/settings/subscription.ts";
import { webhookOf } from "../../catalog/webhook-of.ts";
import { Certificates, describeCertificates } from "../../delivery/certificates/describe-certificates.ts";
import { withHeaderValues } from "../../delivery/endpoints/header-values.ts";
import { overlapsEndAt } from "../../delivery/endpoints/rotate-secret.ts";
import { defineSubscription, SubscriptionInput } from "../../delivery/topics/define-subscription.ts";
import { readSubscriptionHealth, SubscriptionHealth } from "../../delivery/topics/subscription-health.ts";
import type { Caller } from "../../engine/caller.ts";
import { Time } from "../../platform/clock.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { save, savedOf } from "../api/save.ts";
import type { Services } from "../api/services.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";
import { deletions } from "./deletions.ts";
import { subscriptionOperations } from "./subscription-operations.ts";

const SubscriptionSummary = Named.extend({
  manager: z.string(),
  ...SubscriptionSettings.shape,
  health: SubscriptionHealth,
});
const SubscriptionView = SubscriptionSummary.extend({
  overlapsEndAt: z.array(Time).describe("When each earlier secret stops signing."),
  certificates: Certificates,
});

const SubscriptionsInput = ManagerListInput.extend({
  topic: Name.optional(),
  customer: Name.optional(),
  failing: z.boolean().default(false).describe("Only those whose webhook has failed, with no success since."),
});

async function summaries(
  caller: Caller<Services>,
  subscriptions: Definition<"subscription">[],
): Promise<z.infer<typeof SubscriptionSummary>[]> {
  const healthOf = await readSubscriptionHealth(caller, subscriptions);
  return subscriptions.map((it) => ({ ...flatten(withHeaderValues(caller, it)), health: healthOf(it) }));
}

async function subscriptionView(
  caller: Caller<Services>,
  subscription: Definition<"subscription">,
): Promise<z.infer<typeof SubscriptionView>> {
  const [summary] = await summaries(caller, [subscription]);
  const webhook = webhookOf(subscription);
  return {
    ...(summary as z.infer<typeof SubscriptionSummary>),
    overlapsEndAt: webhook ? overlapsEndAt(caller.services, webhook) : [],
    certificates: describeCertificates(webhook?.settings ?? {}),
  };
}

export const subscriptionsRouter = router({
  list: permitted("peek", "GET /v1/subscriptions", "List subscriptions")
    .input(SubscriptionsInput)
    .output(z.object({ subscriptions: z.array(SubscriptionSummary), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      if (input.failing) await ctx.services.dispatcher.attempts.save();
      const { items, nextCursor } = await pageOfNumerous(ctx, "subscription", input);
      return { subscriptions: await summaries(ctx, items), nextCursor };
    }),

  get: permitted("peek", "GET /v1/subscriptions/:name", "Show a subscription")
    .input(ManagerRef)
    .output(SubscriptionView)
    .query(({ ctx, input }) => subscriptionView(ctx, ctx.catalog.get("subscription", input))),

  put: versioned(
    "subscription",
    permitted(
      "manage",
      "PUT /v1/subscriptions/:name",
      "Create or replace a subscription, keeping its backlog and secrets",
    ),
  )
    .input(SubscriptionInput)
    .output(
      savedOf(SubscriptionView).extend({
        secret: z.string().optional().describe("Given only when the webhook is new."),
      }),
    )
    .mutation(async ({ ctx, input }) => {
      let created: { secret?: string } = {};
      const saved = await save(ctx, subscriptionView, (draft) => {
        created = defineSubscription(draft, input);
      });
      return { ...saved, ...created };
    }),

  patch: versioned(
    "subscription",
    permitted(
      "manage",
      "PATCH /v1/subscriptions/:name",
      "Change some of a subscription's settings, or pause its webhook",
    ),
  )
    .input(patchOf(SubscriptionInput))
    .output(savedOf(SubscriptionView))
    .mutation(({ ctx, input }) =>
      save(ctx, subscriptionView, (draft) =>
        defineSubscription(draft, applyPatch(SubscriptionInput, draft.get("subscription", input).settings, input)),
      ),
    ),

  delete: deletions.subscription,

  ...changeProcedures("subscription"),

  ...subscriptionOperations,
});
