import type { Inputs } from "../tenant-client.ts";
import { followedBy, type Incident, type Scene } from "./incident.ts";

type Subscription = Partial<Inputs["subscriptions"]["put"]>;
type Webhook = Partial<NonNullable<Subscription["webhook"]>>;

/** A subscription to the scene's topic, whose failures are retried after an hour. */
function subscribe({ api, q, world }: Scene, settings: Subscription = {}, webhook: Webhook = {}): Promise<unknown> {
  const called = { url: `${world.receiver.url}/${q}`, retry: { delaysSeconds: [3600] }, ...webhook };
  return api.subscriptions.put.mutate({ name: q, topic: q, webhook: settings.queue ? null : called, ...settings });
}

/** Stages a topic, a customer and, unless it is null, a subscription, and publishes these messages. */
function published(
  subscription: Subscription | null | ((scene: Scene) => Subscription),
  webhook: Webhook = {},
  answers: Scene["answers"] = [200],
  ...messages: Parameters<Scene["put"]>
): Incident["stage"] {
  return async (scene) => {
    const { api, q: name } = scene;
    scene.answers = [...answers];
    await api.topics.put.mutate({ name });
    await api.customers.put.mutate({ name });
    if (subscription)
      await subscribe(scene, typeof subscription === "function" ? subscription(scene) : subscription, webhook);
    return scene.put(...messages);
  };
}

function patch(settings: Omit<Inputs["subscriptions"]["patch"], "name">): (scene: Scene) => Promise<unknown> {
  return ({ api, q }) => api.subscriptions.patch.mutate({ name: q, ...settings });
}

const remove = ({ api, q }: Scene): Promise<unknown> => api.subscriptions.delete.mutate({ name: q });
const ofCustomer = ({ q }: Scene): Subscription => ({ customer: q });
const toQueue = ({ q }: Scene): Subscription => ({ queue: `${q}.out` });
const noRetries = { retry: { delaysSeconds: [] } };
const paused = { paused: true };
const labelled = (label: string) => ({ body: "{}", label });
const grouped = (body: string) => ({ body, group: "g" });

export const topicIncidents: Incident[] = [
  {
    way: "its topic has no subscription",
    stage: published(null),
    kind: "noSubscription",
    sentence: 'It reached no subscription of "Q" because the topic had none.',
    fixes: ["addSubscription", "replay"],
    byHand: (scene) => subscribe(scene),
  },
  {
    way: "its customer has no subscription",
    stage: async (scene) => {
      await published(ofCustomer)(scene);
      await scene.api.customers.put.mutate({ name: `${scene.q}.other` });
      return scene.put({ body: "{}", customer: `${scene.q}.other` });
    },
    kind: "noSubscription",
    sentence: 'It reached no subscription of "Q" because the customer "Q.other" has no subscription to "Q".',
    fixes: ["addSubscription", "replay"],
    byHand: (scene) => subscribe(scene, { name: `${scene.q}.other`, customer: `${scene.q}.other` }),
  },
  {
    way: "it named no customer",
    stage: published(ofCustomer),
    kind: "otherCustomer",
    sentence:
      'It reached no subscription of "Q" because it named no customer, and the subscription "Q" gets only what is for "Q" or for all.',
    fixes: [],
    final: true,
  },
  {
    way: "nobody wants its label",
    stage: published({ labels: ["a", "b"] }, {}, [200], labelled("order.paid")),
    kind: "labelUnwanted",
    sentence:
      'It reached no subscription of "Q" because the subscription "Q" wanted only "a" and "b", and its label is "order.paid".',
    fixes: ["editSubscription", "sendCopy"],
    byHand: patch({ labels: [] }),
  },
  {
    way: "its label is a near miss, which has since been mended",
    stage: followedBy(
      published({ labels: ["order.*", "invoice.*"] }, {}, [200], labelled("invoices.paid")),
      async (scene) => {
        await scene.world.advance(1);
        await patch({ labels: ["invoices.*"] })(scene);
      },
    ),
    kind: "labelUnwanted",
    sentence:
      'It reached no subscription of "Q" because the subscription "Q" wanted "invoice.*", which its label "invoices.paid" only resembles.',
    fixes: ["editSubscription", "sendCopy"],
  },
  {
    way: "a subscription's condition did not hold",
    stage: published({ conditions: ["json.total > 100"] }),
    kind: "conditionNotMet",
    sentence:
      'It reached no subscription of "Q" because in the subscription "Q", json.total > 100 was false (json.total was 7).',
    fixes: ["editSubscription", "sendCopy"],
    byHand: patch({ conditions: [] }),
  },
  {
    way: "a subscription's condition erred",
    stage: published({ conditions: ["int(json.total) / 0 > 1"] }),
    kind: "ruleError",
    sentence:
      'Its copy for "Q" was dead-lettered from "Q" because condition 1 of the subscription "Q" could not be evaluated; int divide by zero.',
    fixes: ["editSubscription", "redrive"],
    byHand: patch({ conditions: [] }),
  },
  {
    way: "its redriven copy was not wanted after all",
    stage: followedBy(published({ conditions: ["int(json.total) / 0 > 1"] }), async (scene, id) => {
      await patch({ conditions: ["false"] })(scene);
      await scene.api.recovery.redrive.mutate({ id });
    }),
    kind: "conditionNotMet",
    sentence: `Its copy for "Q" was discarded because the subscription's labels and conditions, tested again, did not match it.`,
    fixes: ["editSubscription"],
    final: true,
  },
  {
    way: "its subscription was made later",
    stage: followedBy(published(null), (scene) => scene.world.advance(1).then(() => subscribe(scene))),
    kind: "subscribedLater",
    sentence: 'It reached no subscription of "Q" because the subscription "Q" was made only later, at TIME.',
    fixes: ["sendCopy"],
  },
  {
    way: "its subscription is paused",
    stage: published({}, paused),
    kind: "subscriptionPaused",
    sentence: 'Its copy for "Q" waits on "Q" because the subscription "Q" was paused by test at TIME.',
    fixes: ["resumeSubscription", "skip"],
  },
  {
    way: "its subscription had been paused",
    stage: followedBy(published({}, paused), (scene) =>
      scene.world.advance(10).then(() => patch({ webhook: { paused: false } })(scene)),
    ),
    kind: "delivered",
    sentence:
      'Its copy for "Q" was delivered to the subscription "Q" (200), late because the subscription "Q" was paused by test at TIME.',
    fixes: [],
    final: true,
  },
  {
    way: "its subscription answered 410",
    stage: published({}, {}, [410, 200]),
    kind: "switchedOff",
    sentence:
      'Its copy for "Q" waits on "Q" because the subscription "Q" was switched off at TIME, when it answered 410 Gone.',
    fixes: ["editSubscription", "resumeSubscription", "skip"],
  },
  {
    way: "its subscription's call failed",
    stage: published({}, {}, [422, 200]),
    kind: "callFailed",
    sentence: 'Its copy for "Q" waits until TIME for its next try because the subscription "Q" answered 422.',
    fixes: ["editSubscription", "retry", "skip"],
  },
  {
    way: "its subscription's breaker is open",
    stage: published({}, {}, [429, 200]),
    kind: "endpointDown",
    sentence:
      'Its copy for "Q" waits on "Q" because the breaker of the subscription "Q" is open: the endpoint answered 429.',
    fixes: ["editSubscription", "resetSubscriptionBreaker", "skip"],
  },
  {
    way: "its subscription is at its limit",
    stage: followedBy(published({}, { rateLimit: 0.001 }, [200], "first", "second"), ({ world }) => world.advance(2)),
    kind: "endpointAtLimit",
    sentence: 'Its copy for "Q" waits on "Q" because the subscription "Q" is at its limit of 0.001 calls a second.',
    fixes: ["editSubscription", "skip"],
    byHand: patch({ webhook: { rateLimit: null } }),
  },
  {
    way: "its copy is behind its group",
    stage: published({}, {}, [422, 200], grouped("first"), grouped("second")),
    kind: "callFailed",
    sentence:
      'Its copy for "Q" waits in the group "g" behind ID, which waits until TIME for its next try because the subscription "Q" answered 422.',
    fixes: ["editSubscription", "retryAhead", "skipAhead", "openMessage", "skip"],
  },
  {
    way: "its subscription is full",
    stage: published({ maxDepth: 2 }, paused, [200], ...["first", "second", "third"].map(grouped)),
    kind: "undeliverable",
    sentence:
      'Its copy for "Q" was dead-lettered from "Q" because the subscription is full: 2 messages already wait for it.',
    fixes: ["editSubscription", "redrive"],
    byHand: patch({ webhook: { paused: false } }),
  },
  {
    way: "its subscription's queue is full",
    stage: (scene) =>
      scene.world
        .queue(`${scene.q}.out`, { maxDepth: 1 })
        .then(() => published(toQueue, {}, [200], "first", "second")(scene)),
    kind: "undeliverable",
    sentence:
      'Its copy for "Q" was dead-lettered from "Q" because the queue "Q.out" is full: it holds 1 of at most 1 messages.',
    fixes: ["editQueue", "editSubscription", "redrive"],
    byHand: ({ world, q }) => world.drain(`${q}.out`),
    consume: ({ world, q }) => world.drain(`${q}.out`),
  },
  {
    way: "its subscription's queue is missing",
    stage: published(toQueue),
    kind: "undeliverable",
    sentence: 'Its copy for "Q" was dead-lettered from "Q" because there is no queue "Q.out".',
    fixes: ["addQueue", "editSubscription", "redrive"],
    byHand: ({ world, q }) => world.queue(`${q}.out`),
    consume: ({ world, q }) => world.drain(`${q}.out`),
  },
  {
    way: "its subscription's retries ran out, and its topic now takes nothing",
    stage: followedBy(published({}, { retry: { delaysSeconds: [0] } }, [500, 500, 200]), ({ api, q }) =>
      api.topics.patch.mutate({ name: q, putEnabled: false }),
    ),
    kind: "callFailed",
    sentence: 'Its copy for "Q" was dead-lettered from "Q" because the subscription "Q" answered 500 twice.',
    fixes: ["allowPublishing", "editSubscription", "redrive"],
  },
  {
    way: "its subscription was deleted while it waited",
    stage: followedBy(published({}, paused), remove),
    kind: "unsubscribed",
    sentence: 'Its copy for "Q" was discarded because the subscription was deleted at TIME.',
    fixes: [],
    final: true,
  },
  {
    way: "its dead letter's subscription was deleted",
    stage: followedBy(published({}, noRetries, [500]), remove),
    kind: "callFailed",
    sentence:
      'Its copy for "Q" was dead-lettered from "Q" because the subscription "Q" answered 500, and can be redriven only to a queue, since the subscription was deleted at TIME.',
    fixes: [],
    final: true,
  },
  {
    way: "its copy expired",
    stage: followedBy(published({}, paused, [200], { body: "{}", ttlSeconds: 5 }), ({ world }) => world.advance(6)),
    kind: "expired",
    sentence: 'Its copy for "Q" expired on "Q" because the subscription "Q" was paused by test at TIME.',
    fixes: ["resumeSubscription", "redrive"],
  },
  {
    way: "its copy was purged",
    stage: followedBy(published({}, {}, [422, 200]), ({ api, q }) =>
      api.recovery.purge.mutate({ name: q, subscription: q }),
    ),
    kind: "purged",
    sentence: 'Its copy for "Q" was purged from "Q" by test at TIME.',
    fixes: ["sendCopy"],
  },
  {
    way: "its copy was sent again",
    stage: followedBy(published({}), ({ api, q }, id) => api.subscriptions.sendAgain.mutate({ name: q, id })),
    kind: "callRepeated",
    sentence:
      'Its copy for "Q" may have been processed twice by the subscription "Q", because attempt 1 succeeded and was repeated with the same webhook-id, ID, by which a receiver can drop repeats.',
    fixes: [],
    final: true,
  },
  {
    way: "only some of its copies were delivered",
    stage: async (scene) => {
      await published({})(scene);
      await subscribe(scene, { name: `${scene.q}.paused` }, paused);
      return scene.put("another");
    },
    kind: "partlyDelivered",
    sentence: "It was delivered to 1 of 2 subscriptions: 1 still waits.",
    fixes: [],
    byHand: ({ api, q }) => api.subscriptions.patch.mutate({ name: `${q}.paused`, webhook: { paused: false } }),
  },
];
