import type { Step } from "../messages/steps.ts";

type NumberFields<T> = T extends unknown ? { [F in keyof T]-?: number extends T[F] ? F : never }[keyof T] : never;

/** Whether each number in a step is an object's id. A new field does not compile until it is listed here. */
const IS_OBJECT_ID = {
  ...{ trigger: true, rule: true, endpoint: true, channel: true, from: true, to: true, audience: true },
  ...{ at: false, arrivedAt: false, retryAt: false, until: false, ms: false, version: false, number: false },
  ...{ status: false, exitCode: false, backoutCount: false, hops: false, count: false, declined: false },
  others: false,
} satisfies Record<NumberFields<Step>, boolean>;

/** A message's properties and a delivery use the same names, and these three. */
const fields = [
  "queueId",
  "customer",
  "subscription",
  ...Object.entries(IS_OBJECT_ID).flatMap(([field, isId]) => (isId ? field : [])),
];

/**
 * A PostgreSQL pattern whose one group captures each object's id in stored JSON: after such a field, or first in a
 * verdict. It reads the text, because `jsonb` refuses the NUL that an endpoint's answer may hold. A false match only
 * keeps a deleted object for as long as that message.
 */
export const OBJECT_ID_PATTERN = String.raw`(?:"(?:${fields.join("|")})" ?: ?|\[)(\d{1,10})\M`;
