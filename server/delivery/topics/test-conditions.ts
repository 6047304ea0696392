import type { Definition } from "../../catalog/kinds.ts";
import type { Work } from "../../engine/lanes/claim.ts";
import type { Failure } from "../../engine/messages/delivery-data.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import { type Conditions, compileConditions, evaluateConditions, type Verdict } from "../../expressions/conditions.ts";
import { hasLargeBody } from "../../expressions/large-body.ts";
import { createSubject, type MessageFacts, type Subject } from "../../expressions/subject.ts";
import { asBuffer, threadTask } from "../../platform/threads.ts";
import type { PassHost } from "../triggers/pass.ts";

interface Test {
  name: string;
  conditions: string[];
}

const MATCH: Verdict = { kind: "match" };
const compiled = new WeakMap<string[], Conditions>();

/** In a subscription's conditions, the rule's name is the subscription's name, and the trigger's name is empty. */
export function testSubscription({ name, conditions }: Test, subject: Subject): Verdict {
  if (conditions.length === 0) return MATCH;
  if (!compiled.has(conditions)) compiled.set(conditions, compileConditions(conditions));
  return evaluateConditions(compiled.get(conditions) as Conditions, subject, { trigger: "", rule: name });
}

/** Runs in a worker thread. */
export function testSubscriptions({ facts, tests }: { facts: MessageFacts; tests: Test[] }): Verdict[] {
  const subject = createSubject({ ...facts, body: asBuffer(facts.body) });
  return tests.map((test) => testSubscription(test, subject));
}

const inThread = threadTask(import.meta.url, testSubscriptions);

/**
 * Each subscription's verdict on the message. The body is parsed once for all, and off the event loop if it is large.
 */
export async function testConditions(
  { catalogs, threads, turns }: PassHost,
  { delivery, message }: Work,
  subscriptions: Definition<"subscription">[],
): Promise<Verdict[]> {
  if (subscriptions.every(({ settings }) => settings.conditions.length === 0)) return subscriptions.map(() => MATCH);
  const subject = subjectOf(catalogs.cached(delivery.tenantId), message, delivery);
  const tests = subscriptions.map(({ name, settings: { conditions } }) => ({ name, conditions }));
  if (hasLargeBody(message)) return threads.run(delivery.tenantId, inThread, { facts: subject.facts, tests });
  const verdicts: Verdict[] = [];
  for (const test of tests) {
    if (turns.overrun) await turns.pause(delivery);
    verdicts.push(testSubscription(test, subject));
  }
  return verdicts;
}

export function conditionFailure(name: string, { condition, message }: Extract<Verdict, { kind: "error" }>): Failure {
  const detail = `Condition ${condition + 1} of the subscription "${name}" could not be evaluated. ${message}`;
  return { reason: "ruleError", detail };
}
