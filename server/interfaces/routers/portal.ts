import { z } from "zod";
import { Deleted } from "../../catalog/listing.ts";
import { Label } from "../../catalog/names.ts";
import { Rotated, RotationOptions, Secret } from "../../delivery/endpoints/rotate-secret.ts";
import { deleteSubscription } from "../../delivery/topics/define-subscription.ts";
import {
  revealSubscriptionSecret,
  rotateSubscriptionSecret,
  sendTestEvent,
} from "../../delivery/topics/webhook-operations.ts";
import { MessageId } from "../../engine/messages/message.ts";
import { DeliveriesPage, listDeliveries } from "../../history/subscriptions/list-deliveries.ts";
import { SentAgain, sendAgain } from "../../history/subscriptions/send-again.ts";
import { recoverFailures, SentSince, SinceInput, sendMissed } from "../../history/subscriptions/send-since.ts";
import { showDelivery } from "../../history/subscriptions/show-delivery.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { forCustomer, type PortalRoute, router } from "../api/procedures.ts";
import { Conditions, withoutConditions } from "../api/versioned.ts";
import { addEndpoint, changeEndpoint, EndpointEdit, editEndpoint, NewEndpoint } from "../portal/change-endpoints.ts";
import { Attempt, DeliveriesFilter, Delivery, DeliveryWithAttempts, inCustomersWords } from "../portal/deliveries.ts";
import {
  EndpointId,
  EndpointView,
  endpointView,
  endpointViews,
  maxEndpoints,
  ownEndpoint,
  ownEndpoints,
} from "../portal/endpoints.ts";
import { asOnlyRecovery, spend } from "../portal/limits.ts";
import { invalidField, PortalRefusal, passOnConflict } from "../portal/refusals.ts";
import { Branding, readSettings } from "../portal/settings.ts";

const ENDPOINT = "/v1/portal/endpoints/:id";
const OF_ENDPOINT = "/v1/portal/endpoints/:endpointId";

const Nothing = z.strictObject({});
const EndpointRef = z.strictObject({ id: EndpointId });
const DeliveryRef = z.strictObject({ endpointId: EndpointId, id: MessageId });
const EventType = z.object({ name: z.string(), description: z.string() });

/** Takes the version of the endpoint, as a `versioned` procedure does. */
function changing(rest: PortalRoute, summary: string) {
  return forCustomer(rest, summary, { versioned: true })
    .input(Conditions)
    .use(({ input, next }) => next({ ctx: { conditions: input }, input: {} }))
    .use(({ getRawInput, next }) => next({ getRawInput: () => withoutConditions(getRawInput) }));
}

function sendingSince(rest: PortalRoute, summary: string, send: typeof recoverFailures) {
  return forCustomer(rest, summary)
    .input(SinceInput.extend({ endpointId: EndpointId }))
    .output(SentSince)
    .mutation(({ ctx, input }) => {
      const subscription = ownEndpoint(ctx, input.endpointId);
      return asOnlyRecovery(ctx, () => send(ctx, subscription, input));
    });
}

/** What a tenant's customer can do, with the token of a link. */
export const portalRouter = router({
  session: forCustomer("GET /v1/portal", "Show whose portal this is, and until when the link works")
    .input(Nothing)
    .output(
      z.object({ branding: z.object(Branding.shape), customer: z.string(), readOnly: z.boolean(), expiresAt: Time }),
    )
    .query(async ({ ctx: { services, link, customer } }) => ({
      branding: await readSettings(services.prisma, link.tenantId),
      customer: customer.settings.displayName,
      readOnly: link.readOnly,
      expiresAt: isoTime(+link.expiresAt),
    })),

  eventTypes: forCustomer("GET /v1/portal/event-types", "List the event types that an endpoint can listen for")
    .input(Nothing)
    .output(z.object({ eventTypes: z.array(EventType.extend({ hasExample: z.boolean() })) }))
    .query(({ ctx: { topic } }) => ({
      eventTypes: (topic.settings.labels ?? []).map((label) => ({ ...label, hasExample: label.example !== "" })),
    })),

  eventType: forCustomer("GET /v1/portal/event-types/:name", "Show an event type with its example")
    .input(z.strictObject({ name: Label }))
    .output(EventType.extend({ example: z.string() }))
    .query(({ ctx, input }) => {
      const listed = ctx.topic.settings.labels?.find(({ name }) => name === input.name);
      if (!listed) throw new PortalRefusal("not_found", "There is no such event type.");
      return listed;
    }),

  endpoints: forCustomer("GET /v1/portal/endpoints", "List your endpoints")
    .input(Nothing)
    .output(z.object({ endpoints: z.array(EndpointView), maxEndpoints: z.int() }))
    .query(async ({ ctx }) => ({
      maxEndpoints: maxEndpoints(ctx),
      endpoints: await endpointViews(ctx, ownEndpoints(ctx)),
    })),

  endpoint: forCustomer(`GET ${ENDPOINT}`, "Show an endpoint")
    .input(EndpointRef)
    .output(EndpointView)
    .query(({ ctx, input }) => endpointView(ctx, input.id)),

  addEndpoint: forCustomer("POST /v1/portal/endpoints", "Add an endpoint", { status: 201 })
    .input(NewEndpoint)
    .output(EndpointView.extend(Secret.shape))
    .mutation(async ({ ctx, input }) => {
      const { id, secret } = await addEndpoint(ctx, input);
      return { ...(await endpointView(ctx, id)), secret };
    }),

  editEndpoint: changing(`PATCH ${ENDPOINT}`, "Change, pause or resume an endpoint")
    .input(EndpointEdit)
    .output(EndpointView)
    .mutation(({ ctx, input }) => editEndpoint(ctx, input).then(() => endpointView(ctx, input.id))),

  deleteEndpoint: changing(`DELETE ${ENDPOINT}`, "Delete an endpoint, and discard what waits for it")
    .input(EndpointRef)
    .output(Deleted)
    .mutation(async ({ ctx, input }) => {
      await changeEndpoint(ctx, input.id, deleteSubscription);
      return { deleted: true };
    }),

  revealSecret: forCustomer(`POST ${ENDPOINT}/secret/reveal`, "Show an endpoint's signing secret")
    .input(EndpointRef)
    .output(Secret)
    .mutation(async ({ ctx, input }) => {
      const subscription = ownEndpoint(ctx, input.id);
      await spend(ctx, "looks at secrets");
      return revealSubscriptionSecret(ctx, subscription);
    }),

  rotateSecret: changing(`POST ${ENDPOINT}/secret/rotate`, "Replace an endpoint's secret, with an overlap")
    .input(RotationOptions.extend(EndpointRef.shape))
    .output(Rotated)
    .mutation(({ ctx, input }) =>
      changeEndpoint(ctx, input.id, (draft, subscription) =>
        rotateSubscriptionSecret(draft, subscription, input),
      ).catch(passOnConflict),
    ),

  sendTest: forCustomer(`POST ${OF_ENDPOINT}/test`, "Send a test event, and show the response")
    .input(z.strictObject({ endpointId: EndpointId, eventType: Label.min(1).optional() }))
    .output(Attempt)
    .mutation(async ({ ctx, input: { endpointId, eventType } }) => {
      const subscription = ownEndpoint(ctx, endpointId);
      if (eventType && !ctx.topic.settings.labels?.some(({ name }) => name === eventType))
        throw invalidField("eventType", `"${eventType}" is not an event type`);
      await spend(ctx, "test events");
      return sendTestEvent(ctx, subscription, { label: eventType });
    }),

  deliveries: forCustomer(`GET ${OF_ENDPOINT}/deliveries`, "List an endpoint's deliveries, the newest first")
    .input(DeliveriesFilter)
    .output(DeliveriesPage.extend({ deliveries: z.array(Delivery) }))
    .query(async ({ ctx, input: { endpointId, eventType: label, ...filter } }) => {
      const { deliveries, nextCursor } = await listDeliveries(ctx, ownEndpoint(ctx, endpointId), { ...filter, label });
      return { deliveries: deliveries.map(inCustomersWords), nextCursor };
    }),

  delivery: forCustomer(`GET ${OF_ENDPOINT}/deliveries/:id`, "Show a delivery, with its event and attempts")
    .input(DeliveryRef)
    .output(DeliveryWithAttempts)
    .query(({ ctx, input }) => showDelivery(ctx, ownEndpoint(ctx, input.endpointId), input.id).then(inCustomersWords)),

  sendAgain: forCustomer(`POST ${OF_ENDPOINT}/deliveries/:id/send-again`, "Send one event again")
    .input(DeliveryRef)
    .output(SentAgain)
    .mutation(async ({ ctx, input }) => {
      const subscription = ownEndpoint(ctx, input.endpointId);
      await spend(ctx, "events sent again");
      return sendAgain(ctx, subscription, input.id).catch(passOnConflict);
    }),

  recover: sendingSince(`POST ${OF_ENDPOINT}/recover`, "Send again what has failed since a time", recoverFailures),
  sendMissed: sendingSince(
    `POST ${OF_ENDPOINT}/send-missed`,
    "Send what an endpoint has missed since a time",
    sendMissed,
  ),
});
