import type { Catalog } from "../../catalog/catalog.ts";
import { type Definition, keyOf } from "../../catalog/kinds.ts";
import type { Platform } from "../../platform/platform.ts";

/** The subscriptions whose webhooks have failed, and have had no success since. */
export interface FailingSubscriptions {
  ids: ReadonlySet<number>;
  /** Their number, by the topic's key. */
  byTopic: ReadonlyMap<string, number>;
  /** Those that belong to no customer. */
  own: Definition<"subscription">[];
}

export const NONE_FAILING: FailingSubscriptions = { ids: new Set(), byTopic: new Map(), own: [] };

/** It costs by their number, and not by that of all subscriptions. */
export async function failingSubscriptions({ pool }: Platform, catalog: Catalog): Promise<FailingSubscriptions> {
  if (catalog.countAgainst("subscriptions") === 0) return NONE_FAILING;
  const { rows } = await pool.query<{ ids: number[] | null }>({
    name: "failing-subscriptions",
    text: "select json_agg(endpoint_id) as ids from endpoint_state where tenant_id = $1 and failing_since is not null",
    values: [catalog.tenantId],
  });
  const found = { ids: new Set<number>(), byTopic: new Map<string, number>(), own: [] as Definition<"subscription">[] };
  for (const id of rows[0]?.ids ?? []) {
    const subscription = catalog.byId("subscription", id);
    if (!subscription || subscription.deleted) continue;
    const topic = keyOf("queue", subscription.settings.topic, subscription.manager);
    found.ids.add(id);
    found.byTopic.set(topic, (found.byTopic.get(topic) ?? 0) + 1);
    if (subscription.settings.customer === null) found.own.push(subscription);
  }
  return found;
}
