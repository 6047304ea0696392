import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { Deleted, flatten, Named } from "../../catalog/listing.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { SubscriptionSettings } from "../../catalog/settings/subscription.ts";
import {
  defineSubscription,
  deleteSubscription,
  SubscriptionInput,
} from "../../delivery/topics/define-subscription.ts";
import type { Caller } from "../../engine/caller.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { subscriptionOperations } from "./subscription-operations.ts";

const SubscriptionView = Named.extend({ manager: z.string(), ...SubscriptionSettings.shape });

function subscriptionView(_caller: Caller, subscription: Definition<"subscription">): z.infer<typeof SubscriptionView> {
  return flatten(subscription);
}

export const subscriptionsRouter = router({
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

  delete: versioned(
    "subscription",
    permitted("manage", "DELETE /v1/subscriptions/:name", "Delete a subscription, and discard what waits for it"),
  )
    .input(ManagerRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteSubscription(draft, input))),

  ...subscriptionOperations,
});
