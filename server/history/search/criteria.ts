import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { Name, text } from "../../catalog/names.ts";
import type { DeadLetterReason } from "../../engine/messages/delivery-data.ts";
import type { Message } from "../../engine/messages/message.ts";
import { customerNameOf } from "../../engine/messages/subject-of.ts";
import { CauseId, causeOf } from "./dead-letter-cause.ts";
import { PastName } from "./find-subscriptions.ts";
import { MessageState, type Sighting, whoseCopy } from "./sighting.ts";

export const Instant = z.iso.datetime({ offset: true, error: "must be a time such as 2026-01-15T09:30:00Z" });

export const Reason = z.enum([
  "retriesExhausted",
  "ruleError",
  "backout",
  "expired",
  "unmatched",
  "loop",
  "undeliverable",
  "skipped",
] satisfies DeadLetterReason[]);

export const StateChoice = z.enum(["waiting", "retained", "any", ...MessageState.options]);

/** Picks messages. All that is given must hold. */
export const Criteria = z.strictObject({
  text: text(256)
    .regex(/\S/, "must hold more than spaces")
    .optional()
    .describe("Found in a body, label, correlation id, group or header value, in either case. Or an idempotency key."),
  label: text(249).min(1).optional(),
  correlationId: text(256).min(1).optional(),
  group: text(128).min(1).optional(),
  customer: PastName.optional().describe(
    "Messages for this customer, or with * for all. Of copies, those of its subscriptions.",
  ),
  subscription: PastName.optional().describe("Only this subscription's copies, and their dead letters."),
  from: Instant.optional().describe("From this time on: of arrival if the message waits, else of leaving the queue."),
  to: Instant.optional().describe("Before this time."),
  filter: text(4096).optional().describe("A CEL condition, as in a rule."),
  reason: Reason.optional().describe("Only dead letters with this reason."),
  cause: CauseId.optional().describe("Only dead letters with this cause."),
  origin: Name.optional().describe("Only dead letters from this queue."),
});
export type Criteria = z.infer<typeof Criteria> & { state?: z.infer<typeof StateChoice> };

export function timeRange({ from, to }: Criteria): { from: number; to: number } {
  return { from: from ? Date.parse(from) : 0, to: to ? Date.parse(to) : Number.MAX_SAFE_INTEGER };
}

/** Tests what can be told without reading the message. */
export function sightingTest(catalog: Catalog, criteria: Criteria): (sighting: Sighting) => boolean {
  const { state: wanted = "any", reason, cause, origin, subscription, customer } = criteria;
  const { from, to } = timeRange(criteria);
  return (sighting) => {
    const { state, at, delivery } = sighting;
    const whose = catalog.byId("subscription", whoseCopy(sighting) ?? 0);
    const letter = delivery?.data.deadLetter;
    return (
      ["any", state, delivery ? "waiting" : "retained"].includes(wanted) &&
      at >= from &&
      at < to &&
      (!subscription || whose?.name === subscription) &&
      (!customer || !whose || (whose.settings.customer === customer && !whose.deleted)) &&
      (!reason || letter?.reason === reason) &&
      (!cause || (letter !== undefined && causeOf(letter) === cause)) &&
      (!origin || (letter !== undefined && catalog.byId("queue", letter.queueId)?.name === origin))
    );
  };
}

const PROPERTIES = ["label", "correlationId", "group"] as const;

export function asksProperties(criteria: Criteria): boolean {
  return criteria.customer !== undefined || PROPERTIES.some((name) => criteria[name] !== undefined);
}

/** For a copy, `sightingTest` has already checked the customer, by that of its subscription. */
export function hasProperties(catalog: Catalog, sighting: Sighting, message: Message, criteria: Criteria): boolean {
  const { customer } = criteria;
  if (customer && whoseCopy(sighting) === undefined && customerNameOf(catalog, message.properties) !== customer)
    return false;
  return PROPERTIES.every((name) => (criteria[name] ?? message[name]) === message[name]);
}
