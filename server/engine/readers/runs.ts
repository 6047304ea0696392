import type { Amount } from "../commit/claimant.ts";
import { nextInGroups } from "../commit/group-heads.ts";
import type { StateKey } from "../commit/ledger.ts";
import type { Plan } from "../commit/plan.ts";
import { type Delivery, hasExpired, READERS, waitsUntil } from "../messages/delivery.ts";
import { isOwed } from "../messages/sides.ts";

/**
 * A run is a group's head with its next members, the followers, leased by one receive. The reader has them all in
 * order, so the group keeps its order with several messages out. Its other members stay blocked.
 */

/** Whether nothing but its turn on the readers' side keeps a reader from having it. */
export function isFreeToLease(plan: Plan, delivery: Delivery): boolean {
  const { state, stored } = plan.open(delivery.tenantId, delivery.queueId);
  // Any message that the lane has may be an earlier member of the group.
  if (delivery.group && state.withLane + (stored?.state.withLane ?? 0) > 0) return false;
  return !hasExpired(delivery, plan.now) && (waitsUntil(delivery) ?? 0) <= plan.now && !isOwed(plan, delivery);
}

/** For `takeReady`, with at most `most` followers for a head. Undefined if there can be none. */
export function followersIn(
  plan: Plan,
  { tenantId, id }: StateKey,
  most: number,
): ((head: Delivery, room: Amount) => Delivery[]) | undefined {
  const queue = plan.open(tenantId, id);
  const { depth, ready, leased } = queue.state;
  if (most <= 0 || depth === ready[READERS] + leased) return undefined;
  const nextAfter = nextInGroups(plan, queue, most);
  return (head, { count, bytes }) => {
    if (!head.group || count === 0 || !isFreeToLease(plan, head)) return [];
    const next = nextAfter(head);
    // A run has no gaps: it ends before a member that is still leased from an earlier run, or that must wait.
    const end = next.findIndex((member, index) => {
      bytes -= member.size;
      return index === count || bytes < 0 || member.state !== "blocked" || !isFreeToLease(plan, member);
    });
    return end < 0 ? next : next.slice(0, end);
  };
}
