import { followedBy, hooked, type Incident, type Scene } from "./incident.ts";

const big = { conditions: ["json.total > 100"] };
const loosenRule = ({ api, q }: Scene) => api.rules.patch.mutate({ name: q, conditions: [] });
const falseCondition = 'no rule matched: in the rule "Q", json.total > 100 was false (json.total was 7)';

async function secondRule(scene: Scene, first: { stop?: boolean; conditions?: string[] }): Promise<string> {
  const { api, q } = scene;
  await scene.hook();
  await api.rules.put.mutate({ name: `${q}.first`, action: { type: "webhook", endpoint: q }, ...first });
  await api.triggers.patch.mutate({ name: q, rules: [`${q}.first`, q] });
  return scene.put();
}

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
];
