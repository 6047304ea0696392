import type { Catalog } from "../../catalog/catalog.ts";
import { subscriptionsByCustomer } from "../../catalog/indexes.ts";
import { type Definition, type Entry, type Index, keyOf } from "../../catalog/kinds.ts";
import { ALL_CUSTOMERS } from "../../catalog/names.ts";
import type { Message } from "../../engine/messages/message.ts";
import { keyOfPattern, keysOfLabel } from "./label-pattern.ts";

type Subscription = Definition<"subscription">;
type Addressed = Pick<Message, "label"> & { properties: Pick<Message["properties"], "customer"> };

/** An index that lists each subscription under its topic, and under its topic with each of its patterns' keys. */
function byLabel(ofCustomers: boolean): Index<"subscription"> {
  const groupsOf = ({ settings: { topic, customer, labels }, manager }: Entry<"subscription">): string[] => {
    if ((customer !== null) !== ofCustomers) return [];
    const topicKey = keyOf("queue", topic, manager);
    return [topicKey, ...(labels.length > 0 ? labels : ["*"]).map((pattern) => `${topicKey} ${keyOfPattern(pattern)}`)];
  };
  return { kind: "subscription", groupsOf };
}

const NONE: Subscription[] = [];
const tenantsOwn = byLabel(false);
const everyCustomers = byLabel(true);

function filedFor(
  catalog: Catalog,
  index: Index<"subscription">,
  topic: Entry<"queue">,
  label: string,
): Subscription[] {
  const topicKey = keyOf("queue", topic.name, topic.manager);
  if (!catalog.any(index, topicKey)) return [];
  return NONE.concat(...keysOfLabel(label).map((key) => catalog.where(index, `${topicKey} ${key}`)));
}

function ofCustomer(catalog: Catalog, topic: Entry<"queue">, customerId: number): Subscription[] {
  const customer = catalog.byId("customer", customerId);
  if (!customer || customer.deleted) return [];
  return catalog
    .where(subscriptionsByCustomer, customer.name)
    .filter(({ settings, manager }) => settings.topic === topic.name && manager === topic.manager);
}

/**
 * Whether the subscription may have the message at all: a customer's gets only what is for that customer, or for all.
 */
export function isForSubscription(catalog: Catalog, { settings }: Subscription, { properties }: Addressed): boolean {
  const { customer } = properties;
  if (settings.customer === null || customer === ALL_CUSTOMERS) return true;
  return customer !== undefined && catalog.find("customer", settings.customer)?.id === customer;
}

/**
 * The subscriptions that may have the message and may want its label, in the order of their ids. Their patterns and
 * conditions are yet to be tested. The cost grows with the number found, and not with all the topic's subscriptions.
 */
export function candidatesFor(catalog: Catalog, topic: Entry<"queue">, message: Addressed): Subscription[] {
  const label = message.label ?? "";
  const { customer } = message.properties;
  const customers =
    customer === ALL_CUSTOMERS
      ? filedFor(catalog, everyCustomers, topic, label)
      : customer === undefined
        ? []
        : ofCustomer(catalog, topic, customer);
  return filedFor(catalog, tenantsOwn, topic, label)
    .concat(customers)
    .sort((a, b) => a.id - b.id)
    .filter((subscription, index, all) => subscription !== all[index - 1]);
}
