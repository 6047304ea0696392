import { watchOf } from "../../catalog/watch.ts";
import type { Plan } from "../commit/plan.ts";
import type { QueuePlan } from "../commit/queue-plan.ts";
import { hasResting, newToken } from "./queue-state.ts";

/**
 * Notices, in the first commit that uses a queue after its settings changed, what that means for its deliveries.
 * It changes none of them: if some may be on the wrong side, or wait for the wrong thing, it asks for a review.
 */
export function adoptSettings(plan: Plan, { state }: QueuePlan): void {
  const catalog = plan.catalog(state.tenantId);
  const queue = catalog.byId("queue", state.id);
  if (!queue) return;
  state.fifo = queue.settings.order === "fifo";
  const { fingerprint, retrieving, serialized } = watchOf(catalog, queue);
  if (fingerprint === state.fingerprint) return;
  Object.assign(state, { fingerprint, retrieving, serialized, claimsToken: newToken() });
  if (!serialized) Object.assign(state, { head: 0, headWaits: false });
  const toOffer = fingerprint !== 0 && state.depth > state.withLane;
  const toReturn = !retrieving && state.withLane > 0;
  state.review = toOffer || toReturn || hasResting(state) ? { id: newToken(), after: 0, upTo: state.lastSeq } : null;
}
