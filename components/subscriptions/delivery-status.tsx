import type { ReactNode } from "react";
import type { Outputs } from "../api/trpc.ts";
import { reasonLabel } from "../dead-letters/reasons.ts";
import { attemptResult } from "../endpoints/attempt-result.ts";
import { deliveryLooks } from "../portal/badges.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";

export type Delivery = Outputs["subscriptions"]["deliveries"]["deliveries"][number];

/** As in the portal, but in the tenant's own word for what was discarded. */
export const looks = { ...deliveryLooks, discarded: { ...deliveryLooks.discarded, label: "Discarded" } };

export function DeliveryStatus({ status }: Pick<Delivery, "status">): ReactNode {
  const { label, ...look } = looks[status];
  return <StateBadge {...look}>{label}</StateBadge>;
}

export function lastResult({ lastStatus, lastCause }: Delivery): string {
  return attemptResult({ status: lastStatus, cause: lastCause ?? "—" });
}

const waits: Record<NonNullable<Delivery["waitsFor"]>, string> = {
  batch: "Waits for its batch",
  paused: "Waits for the subscription to be resumed",
  breaker: "Waits for the breaker to close",
  limit: "Waits at a limit",
  earlier: "Waits for an earlier message of its group",
};

/** What it waits for, or why it ended undelivered. */
export function Standing({ delivery: { waitsFor, nextTryAt, reason } }: { delivery: Delivery }): ReactNode {
  if (waitsFor) return waits[waitsFor];
  if (nextTryAt)
    return (
      <>
        Next try <RelativeTime at={nextTryAt} />
      </>
    );
  return reason && <span className="inline-block first-letter:uppercase">{reasonLabel(reason)}</span>;
}
