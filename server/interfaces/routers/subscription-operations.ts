import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { Rotated, RotationOptions, Secret } from "../../delivery/endpoints/rotate-secret.ts";
import { TestResult } from "../../delivery/endpoints/send-test.ts";
import {
  resetSubscriptionBreaker,
  revealSubscriptionSecret,
  rotateSubscriptionSecret,
  sendTestEvent,
  TestEvent,
} from "../../delivery/topics/webhook-operations.ts";
import type { Caller } from "../../engine/caller.ts";
import { MessageId } from "../../engine/messages/message.ts";
import { DeliveriesInput, DeliveriesPage, listDeliveries } from "../../history/subscriptions/list-deliveries.ts";
import { SentAgain, sendAgain } from "../../history/subscriptions/send-again.ts";
import { recoverFailures, SentSince, SinceInput, sendMissed } from "../../history/subscriptions/send-since.ts";
import { DeliveryDetail, showDelivery } from "../../history/subscriptions/show-delivery.ts";
import { permitted } from "../api/procedures.ts";
import { change } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";

const PATH = "/v1/subscriptions/:name";
const DeliveryRef = ManagerRef.extend({ id: MessageId });
const Since = ManagerRef.extend(SinceInput.shape);

function named({ catalog }: Caller, ref: ManagerRef): Definition<"subscription"> {
  return catalog.get("subscription", ref);
}

/** What can be done with one subscription, apart from changing its settings. */
export const subscriptionOperations = {
  deliveries: permitted("peek", `GET ${PATH}/deliveries`, "List a subscription's deliveries, the newest first")
    .input(ManagerRef.extend(DeliveriesInput.shape))
    .output(DeliveriesPage)
    .query(({ ctx, input }) => listDeliveries(ctx, named(ctx, input), input)),

  delivery: permitted("peek", `GET ${PATH}/deliveries/:id`, "Show one delivery, with its body and attempts")
    .input(DeliveryRef)
    .output(DeliveryDetail)
    .query(({ ctx, input }) => showDelivery(ctx, named(ctx, input), input.id)),

  sendAgain: permitted("manage", `POST ${PATH}/deliveries/:id/send-again`, "Send one message to a subscription again")
    .input(DeliveryRef)
    .output(SentAgain)
    .mutation(({ ctx, input }) => sendAgain(ctx, named(ctx, input), input.id)),

  recover: permitted("manage", `POST ${PATH}/recover`, "Send again what has failed since a time")
    .input(Since)
    .output(SentSince)
    .mutation(({ ctx, input }) => recoverFailures(ctx, named(ctx, input), input)),

  sendMissed: permitted("manage", `POST ${PATH}/send-missed`, "Send what a subscription has missed since a time")
    .input(Since)
    .output(SentSince)
    .mutation(({ ctx, input }) => sendMissed(ctx, named(ctx, input), input)),

  test: permitted("manage", `POST ${PATH}/test`, "Send a test event, and show the answer")
    .input(ManagerRef.extend(TestEvent.shape))
    .output(TestResult)
    .mutation(({ ctx, input }) => sendTestEvent(ctx, named(ctx, input), input)),

  revealSecret: permitted("manage", `POST ${PATH}/secret/reveal`, "Show the signing secret, and audit that")
    .input(ManagerRef)
    .output(Secret)
    .mutation(({ ctx, input }) => revealSubscriptionSecret(ctx, named(ctx, input))),

  rotateSecret: versioned(
    "subscription",
    permitted("manage", `POST ${PATH}/secret/rotate`, "Replace the secret, with an overlap"),
  )
    .input(ManagerRef.extend(RotationOptions.shape))
    .output(Rotated)
    .mutation(({ ctx, input }) => change(ctx, (draft) => rotateSubscriptionSecret(draft, named(ctx, input), input))),

  resetBreaker: permitted("manage", `POST ${PATH}/breaker/reset`, "Resume without waiting for a probe")
    .input(ManagerRef)
    .output(z.object({ wasOpen: z.boolean() }))
    .mutation(({ ctx, input }) => resetSubscriptionBreaker(ctx, named(ctx, input))),
};
