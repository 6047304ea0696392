import type { Catalog } from "../../catalog/catalog.ts";
import { type Entry, type Index, type Kind, keyOf, type Lookup, settingsSchemas } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { Refusal } from "../../platform/errors.ts";

// Customers and their subscriptions are the tenant's data, and there can be hundreds of thousands. Files and scripts
// neither change nor read them, but for the few facts here.

const OWN = "";

/** The tenant's own in one group, and customers' by their topic's key. */
const subscriptionsByOwner: Index<"subscription"> = {
  kind: "subscription",
  groupsOf: ({ settings: { customer, topic }, manager }) => [customer ? keyOf("queue", topic, manager) : OWN],
};

/** All objects of the kind that are not customers or theirs. */
export function configured(lookup: Lookup, kind: Kind): Entry[] {
  if (kind === "subscription") return lookup.where(subscriptionsByOwner, OWN);
  return kind === "customer" ? [] : lookup.all(kind);
}

/** One list for each kind, since joining long lists takes time. */
export function configurationIn(lookup: Lookup): Entry[][] {
  return (Object.keys(settingsSchemas) as Kind[]).map((kind) => configured(lookup, kind));
}

const topics: Index<"queue"> = { kind: "queue", groupsOf: ({ settings }) => (settings.type === "topic" ? [OWN] : []) };

/** The keys of the topics that customers subscribe to. */
export function customersTopics(catalog: Catalog): Set<string> {
  const keys = catalog.where(topics, OWN).map(({ name, manager }) => keyOf("queue", name, manager));
  return new Set(keys.filter((key) => catalog.any(subscriptionsByOwner, key)));
}

export function customersRefusal(lookup: Lookup, { name, manager }: ManagerRef): Refusal | undefined {
  const customer = lookup.find("subscription", name, manager)?.settings.customer;
  if (!customer) return undefined;
  return new Refusal(
    "conflict",
    `The subscription "${name}" belongs to the customer "${customer}", and is left alone.`,
  );
}

export function refuseCustomers(lookup: Lookup, ref: ManagerRef): void {
  const refusal = customersRefusal(lookup, ref);
  if (refusal) throw refusal;
}
