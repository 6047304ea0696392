import { describeCounts } from "../timeline/count-copies.ts";
import type { Copies } from "../timeline/tell-copies.ts";
import { explained, type Finding, type Level } from "./cause.ts";
import { eventsOf, type Facts, offerOn, type Stay } from "./facts.ts";
import { offer } from "./fix.ts";
import { missesAt } from "./miss-reasons.ts";

function copiesAt({ copies }: Facts, { story, queue }: Stay): Copies | undefined {
  return copies.find((it) => it.messageId === story.id && it.topic === queue.name && it.manager === queue.manager);
}

/** Whether one sentence counts the message's copies on this topic. A copy that is alone speaks for itself. */
export function isSummedUp(facts: Facts, stay: Stay): boolean {
  const { total = 0, subscriptions = [] } = copiesAt(facts, stay) ?? {};
  return total > (facts.narrowed ? subscriptions.filter(({ told }) => told).length : subscriptions[0]?.told ? 1 : 0);
}

function levelOfCopies({ deadLettered, discarded, subscriptions }: Copies): Level {
  if (deadLettered + discarded > 0) return "failed";
  return subscriptions.some(({ outcome }) => outcome === "retrying" || outcome === "held") ? "held" : "waiting";
}

function summedUp(copies: Copies): Finding {
  const says = `was ${describeCounts(copies)}`;
  return copies.delivered === copies.total
    ? { kind: "delivered", title: "Delivered", says, fixes: [] }
    : { kind: "partlyDelivered", level: levelOfCopies(copies), says, fixes: [] };
}

/** What a topic did with a message as a whole: how its copies fared, and why others got none. */
export function publicationFindings(facts: Facts, stay: Stay): Finding[] {
  const copies = copiesAt(facts, stay);
  const summary = copies && isSummedUp(facts, stay) ? [summedUp(copies)] : [];
  const published = eventsOf(stay, "published").at(-1);
  if (!published) return summary;
  const misses = missesAt(facts.misses, published);
  const notCopied = misses.map((miss) =>
    explained(`was not copied${miss.subscription ? ` for "${miss.subscription}"` : ""}`, miss),
  );
  if (facts.narrowed || (copies?.total ?? 0) + published.count > 0) return [...summary, ...notCopied];

  const { name } = stay.queue;
  const none = published.others + published.declined === 0;
  const reason = misses[0] ?? {
    kind: "noSubscription",
    because: none ? "the topic had none" : "those that it then had did not match, and have since been deleted",
    fixes: [offer("addSubscription", stay.queue)],
  };
  // No subscription got it, so a replay duplicates nothing. But a replay keeps the customer, so it helps only where a
  // subscription was missing.
  const replay = reason.kind === "noSubscription" ? [offerOn("replay", stay)] : [];
  const unwanted = explained(`reached no subscription of "${name}"`, {
    ...reason,
    fixes: [...reason.fixes, ...replay],
  });
  return [unwanted, ...notCopied.slice(1)];
}
