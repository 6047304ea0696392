import { batchTrigger } from "../batches.ts";
import { followedBy, hooked, type Incident } from "./incident.ts";

const noRetries = { endpoint: { retry: { delaysSeconds: [] } } };

export const endpointIncidents: Incident[] = [
  {
    way: "its endpoint is paused",
    stage: hooked({ endpoint: { paused: true } }),
    kind: "endpointPaused",
    sentence: 'It waits on "Q" because the endpoint "Q" was paused by test at TIME.',
    fixes: ["resumeEndpoint", "skip"],
  },
  {
    way: "its endpoint answered 410",
    stage: hooked({}, [410, 200]),
    kind: "endpointPaused",
    sentence: 'It waits on "Q" because the endpoint "Q" answered 410 Gone at TIME, which paused it.',
    fixes: ["editEndpoint", "resumeEndpoint", "skip"],
  },
  {
    way: "its endpoint's breaker is open",
    stage: hooked({}, [429, 200]),
    kind: "endpointDown",
    sentence: 'It waits on "Q" because the breaker of the endpoint "Q" is open: the endpoint answered 429.',
    fixes: ["editEndpoint", "resetBreaker", "skip"],
  },
  {
    way: "its endpoint is at its limit",
    stage: followedBy(hooked({ endpoint: { rateLimit: 0.001 } }, [], "first", "second"), ({ world }) =>
      world.advance(2),
    ),
    kind: "endpointAtLimit",
    sentence: 'It waits on "Q" because the endpoint "Q" is at its limit of 0.001 calls a second.',
    fixes: ["editEndpoint", "skip"],
    byHand: ({ api, q }) => api.endpoints.patch.mutate({ name: q, rateLimit: null }),
  },
  {
    way: "its endpoint is in listen mode",
    stage: (scene) => scene.world.queue(`LISTEN.${scene.q}`).then(() => hooked({ endpoint: { listen: true } })(scene)),
    kind: "delivered",
    sentence: 'It was held for signalbox listen, since the endpoint "Q" is in listen mode.',
    fixes: ["editEndpoint"],
    final: true,
  },
  {
    way: "its batch is not yet full",
    async stage(scene) {
      await batchTrigger(scene.world, { queue: scene.q }, { waitSeconds: 300 });
      return scene.put();
    },
    kind: "awaitingBatch",
    sentence: 'It waits on "Q" for its batch to the endpoint "Q", which goes when it is full, or by TIME.',
    fixes: ["retry", "skip"],
  },
  {
    way: "its call failed",
    stage: hooked({}, [422, 200]),
    kind: "callFailed",
    sentence: 'It waits until TIME for its next try because the endpoint "Q" answered 422.',
    fixes: ["editEndpoint", "retry", "skip"],
  },
  {
    way: "its endpoint's token server failed",
    stage(scene) {
      const tokenUrl = `${scene.world.receiver.url}/${scene.q}/token`;
      const auth = { type: "oauth2" as const, tokenUrl, clientId: "shop", clientSecret: "sesame" };
      return hooked({ endpoint: { auth } }, [503, 200])(scene);
    },
    kind: "tokenFailed",
    sentence:
      'It waits until TIME for its next try because the endpoint "Q" had no access token: the token server at RECEIVER/Q/token answered 503.',
    fixes: ["editEndpoint", "retry", "skip"],
    byHand: ({ api, q }) => api.endpoints.patch.mutate({ name: q, auth: { type: "none" } }),
  },
  {
    way: "its retries ran out",
    stage: hooked({ endpoint: { retry: { delaysSeconds: [0] } } }, [500, 500, 200]),
    kind: "callFailed",
    sentence: 'It was dead-lettered from "Q" because the endpoint "Q" answered 500 twice.',
    fixes: ["editEndpoint", "redrive"],
  },
  {
    way: "its dead letter cannot go back",
    stage: followedBy(hooked(noRetries, [500, 200]), ({ api, q }) =>
      api.queues.patch.mutate({ name: q, putEnabled: false }),
    ),
    kind: "callFailed",
    sentence: 'It was dead-lettered from "Q" because the endpoint "Q" answered 500.',
    fixes: ["allowPuts", "editEndpoint", "redrive"],
  },
  {
    way: "a peek trigger's retries ran out",
    stage: hooked({ ...noRetries, processing: "peek" }, [500, 200]),
    kind: "callFailed",
    sentence: 'It had a copy dead-lettered from "Q" because the endpoint "Q" answered 500.',
    fixes: ["editEndpoint", "redrive"],
    consume: ({ world, q }) => world.drain(q),
  },
  {
    way: "it arrived late",
    stage: followedBy(hooked({ endpoint: { retry: { delaysSeconds: [5] } } }, [503, 200]), ({ world }) =>
      world.advance(6),
    ),
    kind: "delivered",
    sentence: 'It was delivered to the endpoint "Q" (200), late because the endpoint "Q" answered 503.',
    fixes: [],
    final: true,
  },
  {
    way: "it arrived late behind another",
    stage: followedBy(
      hooked({ serialized: true, endpoint: { retry: { delaysSeconds: [5] } } }, [503, 200], "1", "2"),
      ({ world }) => world.advance(6),
    ),
    kind: "delivered",
    sentence:
      'It was delivered to the endpoint "Q" (200), late because its turn on the serialized queue came only at TIME.',
    fixes: [],
    final: true,
  },
  {
    way: "a call timed out and was repeated",
    async stage(scene) {
      const { world, q } = scene;
      await scene.hook({ endpoint: { timeoutSeconds: 1, retry: { delaysSeconds: [0] } } }, "hold", 200);
      const calls = world.receiver.requests.length;
      const [id = ""] = await world.put(q, "slow");
      await world.receiver.received(calls + 1);
      world.clock.advance(1000);
      await world.advance(0);
      return id;
    },
    kind: "callRepeated",
    sentence:
      'It may have been processed twice by the endpoint "Q", because attempt 1 timed out and was repeated with the same webhook-id, ID, by which a receiver can drop repeats.',
    fixes: ["editEndpoint"],
    final: true,
  },
  {
    way: "a transaction repeated a call",
    async stage(scene) {
      const { api, q } = scene;
      await scene.hook({ processing: "transactional", endpoint: { retry: { delaysSeconds: [0] } } }, 200, 500, 200);
      await api.rules.put.mutate({ name: `${q}.2`, action: { type: "webhook", endpoint: q, path: "/2" } });
      await api.triggers.patch.mutate({ name: q, rules: [q, `${q}.2`] });
      return scene.put();
    },
    kind: "callRepeated",
    sentence:
      'It may have been processed twice by the endpoint "Q", because attempt 1 succeeded in a transaction that was rolled back and was repeated with the same webhook-id, ID, by which a receiver can drop repeats.',
    fixes: [],
    final: true,
  },
  {
    way: "the head of its group fails",
    stage: hooked({}, [500, 200], { body: "1", group: "g" }, { body: "2", group: "g" }),
    kind: "callFailed",
    sentence:
      'It waits in the group "g" behind ID, which waits until TIME for its next try because the endpoint "Q" answered 500.',
    fixes: ["editEndpoint", "retryAhead", "skipAhead", "openMessage", "skip"],
  },
  {
    way: "its group's head is behind a serialized trigger's failing message",
    stage: hooked({ serialized: true }, [500, 200], "0", { body: "1", group: "g" }, { body: "2", group: "g" }),
    kind: "callFailed",
    sentence:
      'It waits in the group "g" behind ID, which waits on the serialized queue "Q" behind ID, which waits until TIME for its next try because the endpoint "Q" answered 500.',
    fixes: ["editEndpoint", "retryAhead", "skipAhead", "openMessage", "skip"],
  },
  {
    way: "its sender delayed it",
    stage: hooked({}, [], { body: "", delaySeconds: 3600 }),
    kind: "delayed",
    sentence: 'It waits on "Q" because it was put by test with a delay until TIME.',
    fixes: ["endDelay", "skip"],
  },
  {
    way: "it expired while its trigger was disabled",
    stage: followedBy(hooked({ enabled: false }, [], { body: "", ttlSeconds: 1 }), ({ world }) => world.advance(1)),
    kind: "expired",
    sentence: 'It expired on "Q" because the trigger "Q" was disabled by test at TIME.',
    fixes: ["enableTrigger", "redrive"],
  },
  {
    way: "it expired at an endpoint that has since been resumed",
    stage: followedBy(
      hooked({ endpoint: { paused: true } }, [], { body: "", ttlSeconds: 1 }),
      async ({ world, api, q }) => {
        await world.advance(1);
        await api.endpoints.patch.mutate({ name: q, paused: false });
      },
    ),
    kind: "expired",
    sentence: 'It expired on "Q" because the endpoint "Q" was paused by test at TIME.',
    fixes: ["redrive"],
  },
  {
    way: "it was skipped",
    stage: followedBy(hooked({}, [500, 200]), ({ api }, id) => api.recovery.skip.mutate({ id })),
    kind: "skipped",
    sentence: 'It was skipped on "Q" by test, after it had waited because the endpoint "Q" answered 500.',
    fixes: ["editEndpoint", "redrive"],
  },
  {
    way: "it was purged",
    stage: followedBy(hooked({}, [500, 200]), ({ api, q }) => api.recovery.purge.mutate({ name: q })),
    kind: "purged",
    sentence: 'It was purged from "Q" by test at TIME.',
    fixes: ["replay"],
  },
  {
    way: "its dead letter was purged",
    stage: followedBy(hooked(noRetries, [500, 200]), ({ api, q }) =>
      api.recovery.purge.mutate({ name: "SYSTEM.DEAD.LETTER", origin: q }),
    ),
    kind: "callFailed",
    sentence:
      'It was dead-lettered from "Q" because the endpoint "Q" answered 500, and then was purged from "SYSTEM.DEAD.LETTER" by test at TIME.',
    fixes: ["editEndpoint", "replay"],
  },
];
