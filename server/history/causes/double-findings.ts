import { calleeOf } from "./callee.ts";
import type { Finding } from "./cause.ts";
import { type EventOf, eventsOf, type Facts, offerOn, type Stay } from "./facts.ts";
import { reader } from "./failure-reasons.ts";
import { editRule } from "./rule-reasons.ts";
import { listed, times } from "./wording.ts";

type Attempt = EventOf<"attempt">;

const UNANSWERED: Record<string, string> = {
  timeout: "timed out",
  reset: "lost its connection",
  reply: "had an unusable answer",
};

function sameId({ webhookId, batch }: Attempt): string {
  return `with the same ${batch ? "item id" : "webhook-id"}, ${webhookId}, by which a receiver can drop repeats`;
}

/**
 * A worker that dies records none of its calls, and one that was cut off records them late. So any call after a
 * takeover may be a repeat.
 */
function repeatedAfterTakeover(facts: Facts, stay: Stay, attempts: Attempt[]): Finding | undefined {
  const takeover = eventsOf(stay, "takenOver").findLast(({ at }) => attempts.some((attempt) => attempt.at >= at));
  const [first] = attempts;
  if (!takeover || !first) return undefined;
  const says = `may have been processed more than once by ${calleeOf(facts, first).named}, because the worker that held "${stay.queue.name}" was lost, and another took over at ${takeover.at} and called ${sameId(first)}`;
  return { kind: "callRepeated", says, fixes: [] };
}

function repeatedCall(facts: Facts, attempts: Attempt[]): Finding[] {
  const doubtful = attempts.slice(0, -1).filter(({ delivered, cause = "" }) => delivered || cause in UNANSWERED);
  const [first] = doubtful;
  if (!first) return [];
  const { number, cause = "", delivered } = first;
  const { named, edit } = calleeOf(facts, first);
  const undone = first.endpoint === undefined ? "succeeded" : "succeeded in a transaction that was rolled back";
  const why = delivered ? undone : UNANSWERED[cause];
  const says = `may have been processed ${times(doubtful.length + 1)} by ${named}, because attempt ${number} ${why} and was repeated ${sameId(first)}`;
  return [{ kind: "callRepeated", says, fixes: cause === "timeout" ? edit : [] }];
}

function calledByTwoRules(facts: Facts, attempts: Attempt[]): Finding[] {
  const byAction = new Map(attempts.filter(({ delivered }) => delivered).map((it) => [`${it.trigger} ${it.rule}`, it]));
  return [...Map.groupBy(byAction.values(), ({ url }) => url).values()].flatMap((calls): Finding[] => {
    const [, second] = calls;
    if (!second) return [];
    const rules = listed(calls.map(({ rule, trigger }) => `the rule "${rule}" of the trigger "${trigger}"`));
    const says = `was delivered ${times(calls.length)} to the endpoint "${second.endpoint}", because ${rules} each matched it`;
    return [{ kind: "calledByTwoRules", says, fixes: editRule(facts, second.rule) }];
  });
}

function receivedAgain(stay: Stay): Finding[] {
  const events = eventsOf(stay, "received", "backedOut");
  const lapsed = events.findIndex((it) => it.type === "backedOut" && it.cause === "leaseExpired");
  const [before, after] = [events[lapsed - 1], events[lapsed + 1]];
  if (before?.type !== "received" || after?.type !== "received") return [];
  const says = `may have been processed more than once, because the lease of ${reader(before)} ran out without an ack, and ${reader(after)} then received it`;
  return [{ kind: "receivedAgain", says, fixes: [] }];
}

function replays(stay: Stay): Finding[] {
  const { cause, by, from } = eventsOf(stay, "arrived")[0] ?? {};
  const says = `is a replay by ${by} of an earlier message${from ? ` on "${from.queue}"` : ""}`;
  if (cause === "replay") return [{ kind: "replayed", says, fixes: [] }];
  const sent = eventsOf(stay, "sent").filter(({ as }) => as === "replay");
  return [...Map.groupBy(sent, ({ to }) => to?.queue)].map(([queue, there]) => {
    const ids = there.flatMap(({ childId }) => childId ?? []);
    return {
      kind: "replayed",
      says: queue ? `was replayed to "${queue}" as ${listed(ids)}` : "was replayed to another queue",
      fixes: ids.slice(-1).map((id) => ({ ...offerOn("openMessage", stay), id })),
    };
  });
}

/** The ways in which a message may have had its effect more than once. */
export function doubles(facts: Facts, stay: Stay): Finding[] {
  const attempts = eventsOf(stay, "attempt");
  return [
    ...[...Map.groupBy(attempts, ({ webhookId }) => webhookId).values()].flatMap(
      (calls) => repeatedAfterTakeover(facts, stay, calls) ?? repeatedCall(facts, calls),
    ),
    ...calledByTwoRules(facts, attempts),
    ...receivedAgain(stay),
  ];
}

/** Other messages with the same content. `stay` is the first of the message that was asked about. */
export function copies({ twinId }: Facts, stay: Stay): Finding[] {
  if (!twinId) return replays(stay);
  const says = `has the same body, label and correlation id as ${twinId}, a separate put that a shared Idempotency-Key would have prevented`;
  return [...replays(stay), { kind: "putTwice", says, fixes: [{ ...offerOn("openMessage", stay), id: twinId }] }];
}
