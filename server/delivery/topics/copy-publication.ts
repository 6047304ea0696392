import { setTimeout as pause } from "node:timers/promises";
import { subscriptionsByTopic } from "../../catalog/indexes.ts";
import { type Definition, keyOf } from "../../catalog/kinds.ts";
import { ALL_CUSTOMERS } from "../../catalog/names.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Settlement, Work } from "../../engine/lanes/claim.ts";
import { noteProgress } from "../../engine/lanes/settle-claim.ts";
import { deadLetterNewCopy, enqueueCopy, fullFailure } from "../../engine/messages/copies.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import type { Copying } from "../../engine/messages/delivery-data.ts";
import { endStay } from "../../engine/messages/end-stay.ts";
import type { Arrival } from "../../engine/messages/enqueue.ts";
import type { Verdict } from "../../expressions/conditions.ts";
import type { PassHost } from "../triggers/pass.ts";
import { wantsLabel } from "./label-pattern.ts";
import { putOnQueue } from "./put-on-queue.ts";
import { candidatesFor } from "./subscribers.ts";
import { conditionFailure, testConditions } from "./test-conditions.ts";

type Subscription = Definition<"subscription">;

/** A commit of this many copies holds up the event loop for a millisecond or two. */
const COPIES_AT_ONCE = 200;
/** How many of the subscriptions whose conditions did not hold are named in the history. */
const NAMED_VERDICTS = 20;
/** The longest wait between two parts, so that a tenant that is always busy still has one part copied each second. */
const LONGEST_PAUSE_MS = 1000;
const LOOK_MS = 10;
const NOT_BEGUN: Copying = { after: 0, count: 0 };

/** What each of `count` copies begins with. */
function copyOf({ messageId, priority, size, group, data }: Delivery, count: number): Arrival {
  const { expiresAt, hops, reportTo } = data;
  // A message straight from its sender has no `budget` yet, so each subscription's copy starts with a whole one.
  const budget = data.budget && Math.max(0, Math.floor(data.budget / count) - 1);
  // Many copies get a lower priority, or later messages for few subscriptions would wait for all of their calls.
  const yielding = count > COPIES_AT_ONCE ? Math.max(0, priority - 1) : priority;
  return { messageId, priority: yielding, size, group, data: { expiresAt, hops, budget, reportTo } };
}

function give(
  ledger: Ledger,
  topic: Definition<"queue">,
  subscription: Subscription,
  copy: Arrival,
  verdict: Verdict,
): void {
  const { id, name, settings } = subscription;
  const failure =
    verdict.kind === "error"
      ? conditionFailure(name, verdict)
      : settings.queue
        ? putOnQueue(ledger, topic, subscription, copy)
        : // A copy with no group is tried first, and counts only if it must wait.
          copy.group !== null && fullFailure(ledger, topic, subscription);
  if (failure) deadLetterNewCopy(ledger, topic, id, copy, failure);
  else if (!settings.queue) enqueueCopy(ledger, topic, id, copy);
}

function giveAll(
  ledger: Ledger,
  publication: Delivery,
  part: Subscription[],
  verdicts: Verdict[],
  total: number,
): Copying {
  const [catalog, topic] = [ledger.catalog(publication.tenantId), ledger.queue(publication)];
  const copying = { ...(publication.data.copying ?? NOT_BEGUN) };
  const copy = copyOf(publication, total);
  part.forEach(({ id, revision }, index) => {
    const [subscription, verdict] = [catalog.byId("subscription", id), verdicts[index] as Verdict];
    copying.after = id;
    if (!subscription || subscription.deleted) return;
    if (verdict.kind === "noMatch") {
      copying.declined = (copying.declined ?? 0) + 1;
      if (copying.declined <= NAMED_VERDICTS)
        copying.verdicts = [...(copying.verdicts ?? []), [id, revision, verdict.condition]];
    } else {
      copying.count++;
      // Only copies for webhooks wait on the topic, so a copy for a queue keeps the publication's priority.
      give(
        ledger,
        topic,
        subscription,
        subscription.settings.queue ? { ...copy, priority: publication.priority } : copy,
        verdict,
      );
    }
  });
  return copying;
}

/**
 * Waits between two parts of a message with many copies, which leaves the event loop and half of the tenant's calls in
 * flight to other messages.
 */
async function giveWay({ turns, dispatcher }: PassHost, publication: Delivery): Promise<void> {
  // Waits for a turn at the end of the topic's line. By then the calls for the previous part have begun.
  await turns.run(publication, () => Promise.resolve());
  for (let waited = 0; waited < LONGEST_PAUSE_MS && dispatcher.isBusy(publication.tenantId); waited += LOOK_MS)
    await pause(LOOK_MS);
}

/**
 * Copies a message for the subscriptions that want it. With many it takes several commits, each of which notes how far
 * it has come, so every subscription gets one copy whatever fails in between.
 */
export async function copyPublication(host: PassHost, work: Work): Promise<Settlement> {
  const { delivery, message } = work;
  const catalog = host.catalogs.cached(delivery.tenantId);
  const topic = catalog.byId("queue", delivery.queueId) as Definition<"queue">;
  const all = candidatesFor(catalog, topic, message);
  const subscribed = catalog.count(subscriptionsByTopic, keyOf("queue", topic.name, topic.manager));
  const { copying: begun } = delivery.data;
  const left = begun ? all.filter(({ id }) => id > begun.after) : all;
  const { customer } = message.properties;
  const audience = customer === ALL_CUSTOMERS ? delivery.queueId : customer;

  for (let next = 0; ; ) {
    const part: Subscription[] = [];
    for (; next < left.length && part.length < COPIES_AT_ONCE; next++) {
      const candidate = left[next] as Subscription;
      if (wantsLabel(candidate.settings.labels, message.label ?? "")) part.push(candidate);
      else if (host.turns.overrun) await host.turns.pause(delivery);
    }
    const verdicts = await testConditions(host, work, part);
    const last = next === left.length;
    const settlement: Settlement = {
      weight: part.length || 1,
      apply(ledger, current) {
        ledger.share(message);
        const copying = giveAll(ledger, current, part, verdicts, all.length);
        const { count, declined, verdicts: named } = copying;
        const others = Math.max(0, subscribed - count - (declined ?? 0)) || undefined;
        if (last) endStay(ledger, current, { type: "published", audience, count, others, declined, verdicts: named });
        else noteProgress(ledger, current, { copying });
      },
    };
    if (last) return settlement;
    // A settlement that changes nothing leaves the publication ready, so a lane takes it up again.
    if (!(await work.save(settlement)) || work.interrupted()) return { apply: () => undefined };
    await giveWay(host, delivery);
  }
}
