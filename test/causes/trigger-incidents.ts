import type { Incident, Scene } from "./incident.ts";

const big = { conditions: ["json.total > 100"] };
const noRetries = { endpoint: { retry: { delaysSeconds: [] } } };
const loosenRule = ({ api, q }: Scene) => api.rules.patch.mutate({ name: q, conditions: [] });
const falseCondition = 'no rule matched: in the rule "Q", json.total > 100 was false (json.total was 7)';

/** Stages a webhook trigger, and puts these messages. */
export function hooked(
  trigger: Parameters<Scene["hook"]>[0],
  answers: Scene["answers"] = [],
  ...messages: Parameters<Scene["put"]>
) {
  return (scene: Scene) => scene.hook(trigger, ...answers).then(() => scene.put(...messages));
}

/** Stages something, and then does more to it. */
export function followedBy(
  stage: Incident["stage"],
  more: (scene: Scene, id: string) => Promise<unknown>,
): Incident["stage"] {
  return async (scene) => {
    const id = await stage(scene);
    await more(scene, id);
    await scene.world.runUntilIdle();
    return id;
  };
}

async function forwarded(scene: Scene, target: Parameters<Scene["world"]["queue"]>[1] | "missing"): Promise<string> {
  if (target !== "missing") await scene.world.queue(`${scene.q}.out`, target);
  await scene.act({ type: "forward", queues: [`${scene.q}.out`] });
  return scene.put();
}
const drainForward = ({ world, q }: Scene) => world.drain(`${q}.out`);

async function secondRule(scene: Scene, first: { stop?: boolean; conditions?: string[] }): Promise<string> {
  const { api, q } = scene;
  await scene.hook();
  await api.rules.put.mutate({ name: `${q}.first`, action: { type: "webhook", endpoint: q }, ...first });
  await api.triggers.patch.mutate({ name: q, rules: [`${q}.first`, q] });
  return scene.put();
}

async function commanded(scene: Scene): Promise<string> {
  const initiationQueue = `${scene.q}.init`;
  await scene.world.queue(initiationQueue);
  await scene.act({ type: "command", initiationQueue, program: "my program", retry: { delaysSeconds: [3600] } });
  return scene.put();
}
const runCommand = (scene: Scene) => scene.runProgram(`${scene.q}.init`, 0);

export const triggerIncidents: Incident[] = [
  {
    way: "its trigger is disabled",
    stage: followedBy(hooked({ enabled: false }), ({ api, q }) =>
      api.triggers.patch.mutate({ name: q, description: "Later." }),
    ),
    kind: "triggerDisabled",
    sentence: 'It waits on "Q" because the trigger "Q" was disabled by test at TIME.',
    fixes: ["enableTrigger", "skip"],
  },
  {
    way: "no rule matched",
    stage: hooked(big),
    kind: "unmatched",
    sentence: `It waits on "Q" because ${falseCondition}.`,
    fixes: ["editRule", "skip"],
    byHand: loosenRule,
  },
  {
    way: "its trigger has no rules",
    stage: hooked({ rules: [] }),
    kind: "unmatched",
    sentence: 'It waits on "Q" because the trigger "Q" has no rules.',
    fixes: ["editTrigger", "skip"],
    byHand: ({ api, q }) => api.triggers.patch.mutate({ name: q, rules: [q] }),
  },
  {
    way: "no rule of a peek trigger matched",
    stage: hooked({ ...big, processing: "peek" }),
    kind: "unmatched",
    sentence: `It fired no action, and waits on "Q" for a reader, because ${falseCondition}.`,
    fixes: ["editRule", "skip"],
    byHand: loosenRule,
    consume: ({ world, q }) => world.drain(q),
  },
  {
    way: "it was discarded as unmatched",
    stage: hooked({ ...big, unmatched: "discard" }),
    kind: "unmatched",
    sentence: `It was discarded from "Q", as its trigger asks, because ${falseCondition}.`,
    fixes: ["editRule", "replay"],
    byHand: loosenRule,
  },
  {
    way: "it was dead-lettered as unmatched",
    stage: hooked({ ...big, unmatched: "deadLetter" }),
    kind: "unmatched",
    sentence: `It was dead-lettered from "Q" because ${falseCondition}.`,
    fixes: ["editRule", "redrive"],
    byHand: loosenRule,
  },
  {
    way: "a condition could not be evaluated",
    stage: hooked({ conditions: ["int(json.total) / 0 > 1"] }),
    kind: "ruleError",
    sentence:
      'It was dead-lettered from "Q" because condition 1 of the rule "Q" could not be evaluated; int divide by zero.',
    fixes: ["editRule", "redrive"],
    byHand: loosenRule,
  },
  {
    way: "an earlier rule stopped the later one",
    stage: (scene) => secondRule(scene, { stop: true }),
    kind: "ruleStopped",
    sentence: 'It never reached the rule "Q", because the earlier rule "Q.first" matched and has stop.',
    fixes: ["editRule", "editTrigger"],
    final: true,
  },
  {
    way: "one of two rules did not match",
    stage: (scene) => secondRule(scene, big),
    kind: "ruleNotMatched",
    sentence: 'It did not match every rule: in the rule "Q.first", json.total > 100 was false (json.total was 7).',
    fixes: ["editRule"],
    final: true,
  },
  {
    way: "one of two triggers was disabled",
    stage: (scene) => scene.hook({ name: `${scene.q}.off`, enabled: false }).then(() => hooked({})(scene)),
    kind: "triggerDisabled",
    sentence: 'It was not seen by every trigger, because the trigger "Q.off" was disabled by test at TIME.',
    fixes: [],
    final: true,
  },
  {
    way: "two rules sent it to one endpoint",
    stage: (scene) => secondRule(scene, {}),
    kind: "calledByTwoRules",
    sentence:
      'It was delivered twice to the endpoint "Q", because the rule "Q.first" of the trigger "Q" and the rule "Q" of the trigger "Q" each matched it.',
    fixes: ["editRule"],
    final: true,
  },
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
    way: "its call failed",
    stage: hooked({}, [422, 200]),
    kind: "callFailed",
    sentence: 'It waits until TIME for its next try because the endpoint "Q" answered 422.',
    fixes: ["editEndpoint", "retry", "skip"],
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
      'It may have been processed twice by the endpoint "Q", because attempt 1 timed out and was repeated with the same webhook-id, ID.',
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
      'It may have been processed twice by the endpoint "Q", because attempt 1 succeeded in a transaction that was rolled back and was repeated with the same webhook-id, ID.',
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
  {
    way: "it was erased",
    stage: followedBy(hooked(big), ({ api }, id) => api.recovery.erase.mutate({ id })),
    kind: "erased",
    sentence: "It was erased by test at TIME, which cannot be undone.",
    fixes: [],
    final: true,
  },
  {
    way: "it was replayed",
    stage: followedBy(hooked({}), ({ api, q }, id) => api.tracing.replay.mutate({ id, queue: q })),
    kind: "replayed",
    sentence: 'It was replayed to "Q" as ID.',
    fixes: ["openMessage"],
    final: true,
  },
  {
    way: "its sender put it twice",
    stage: followedBy(hooked({}), (scene) => scene.put()),
    kind: "putTwice",
    sentence:
      "It has the same body, label and correlation id as ID, a separate put that a shared Idempotency-Key would have prevented.",
    fixes: ["openMessage"],
    final: true,
  },
  {
    way: "its forward's queue is inhibited",
    stage: (scene) => forwarded(scene, { putEnabled: false }),
    kind: "putRefused",
    sentence:
      'It waits until TIME for its next try because the action of the rule "Q" failed: puts to "Q.out" are inhibited.',
    fixes: ["allowPuts", "editRule", "retry", "skip"],
    consume: drainForward,
  },
  {
    way: "its forward's queue is full",
    stage: (scene) => forwarded(scene, { maxDepth: 0 }),
    kind: "putRefused",
    sentence:
      'It waits until TIME for its next try because the action of the rule "Q" failed: the queue "Q.out" is full: it holds 0 of at most 0 messages.',
    fixes: ["editQueue", "editRule", "retry", "skip"],
    byHand: ({ world, q }) => world.queue(`${q}.out`),
    consume: drainForward,
  },
  {
    way: "its forward's queue does not exist",
    stage: (scene) => forwarded(scene, "missing"),
    kind: "putRefused",
    sentence:
      'It waits until TIME for its next try because the action of the rule "Q" failed: there is no queue "Q.out".',
    fixes: ["addQueue", "editRule", "retry", "skip"],
    byHand: ({ world, q }) => world.queue(`${q}.out`),
    consume: drainForward,
  },
  {
    way: "its forward is held further on",
    stage: (scene) => scene.hook({ queue: `${scene.q}.out`, enabled: false }).then(() => forwarded(scene, {})),
    kind: "triggerDisabled",
    sentence: 'Its forward waits on "Q.out" because the trigger "Q.out" was disabled by test at TIME.',
    fixes: ["enableTrigger", "skip"],
  },
  {
    way: "it was forwarded in a loop",
    stage: (scene) => scene.act({ type: "forward", queues: [scene.q] }).then(() => scene.put()),
    kind: "loop",
    sentence: 'It was dead-lettered from "Q" because it has made 30 hops, so it is taken to be in a loop.',
    fixes: ["editRule", "redrive"],
    final: true,
  },
  {
    way: "nobody reads its reply",
    async stage(scene) {
      const { api, world, q } = scene;
      await scene.hook();
      await world.queue(`${q}.out`);
      await api.rules.patch.mutate({ name: q, action: { type: "webhook", endpoint: q, reply: true } });
      return scene.put({ body: "", replyTo: `${q}.out` });
    },
    kind: "noReader",
    sentence: 'Its reply is ready for a reader on "Q.out": no trigger watches the queue, and no reader has ever asked.',
    fixes: ["addTrigger", "skip"],
    consume: drainForward,
  },
  {
    way: "it named no queue for its reply",
    async stage(scene) {
      await scene.hook();
      await scene.api.rules.patch.mutate({
        name: scene.q,
        action: { type: "webhook", endpoint: scene.q, reply: true },
      });
      return scene.put();
    },
    kind: "noReplyTo",
    sentence: 'It got no reply from the rule "Q", because it was put with no replyTo.',
    fixes: [],
    final: true,
  },
  {
    way: "its command has no monitor",
    stage: commanded,
    kind: "noMonitor",
    sentence: 'It waits for its command, which waits because no monitor has the initiation queue "Q.init" open.',
    fixes: ["startMonitor", "skip"],
    consume: runCommand,
  },
  {
    way: "it is a command whose message was purged",
    async stage(scene) {
      const { api, q } = scene;
      const id = await commanded(scene);
      await api.recovery.purge.mutate({ name: q });
      return (await api.tracing.timeline.query({ id })).related[0]?.id as string;
    },
    kind: "left",
    sentence: 'It left "Q.init": discarded, since the message that it was to be run for no longer needs it.',
    fixes: [],
    final: true,
  },
  {
    way: "its command's program failed",
    stage: followedBy(commanded, (scene) => scene.runProgram(`${scene.q}.init`, 3)),
    kind: "programFailed",
    sentence:
      'It waits for its command, which waits until TIME for its next try because "my program" exited with code 3 on box.',
    fixes: ["retry", "skip"],
    consume: runCommand,
  },
];
