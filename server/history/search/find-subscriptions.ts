import { z } from "zod";
import { subscriptionsByCustomer } from "../../catalog/indexes.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { text } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { readByIndex } from "./read-by-index.ts";

/** Longer than a name may be, since a deleted one that was made again is called `NAME #ID`. */
export const PastName = text(160).min(1);

export const Recipients = z.object({ subscription: PastName.optional(), customer: PastName.optional() });
export type Recipients = z.infer<typeof Recipients>;

/** The catalog finds no deleted object by its name, and a deleted subscription leaves its history and dead letters. */
const BY_NAME = `
  select d.id from unnest($2::text[]) k(manager), lateral (
    select id from definition where (tenant_id, kind, manager, name) = ($1, 'subscription', k.manager, $3) limit 1) d`;

export function topicOf({ settings, manager }: Definition<"subscription">): { name: string; manager: string } {
  return { name: settings.topic, manager };
}

/** The subscriptions of that name or that customer, on the topics that the caller may use. Undefined if neither is given. */
export async function findSubscriptions(
  { services, catalog, scope }: Caller,
  { subscription, customer }: Recipients,
  permission: "peek" | "send" | "receive" = "peek",
): Promise<Definition<"subscription">[] | undefined> {
  let found = customer === undefined ? undefined : catalog.where(subscriptionsByCustomer, customer);
  if (subscription !== undefined) {
    const managers = catalog.all("manager").map(({ name }) => name);
    const rows = await readByIndex<{ id: number }>(services.pool, BY_NAME, [catalog.tenantId, managers, subscription]);
    const named = rows.flatMap(({ id }) => catalog.byId("subscription", id) ?? []);
    found = found?.filter((it) => named.includes(it)) ?? named;
  }
  return found?.filter((it) => scope.allows("peek", topicOf(it)) || scope.allows(permission, topicOf(it)));
}

export function idsOf(subscriptions: Definition<"subscription">[] | undefined): number[] | undefined {
  return subscriptions?.map(({ id }) => id);
}
