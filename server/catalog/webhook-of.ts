import type { Definition, Entry } from "./kinds.ts";

/** An endpoint, or the webhook of a subscription, which is called as an endpoint with the subscription's id and name. */
export interface Endpoint extends Definition<"endpoint"> {
  subscription?: Definition<"subscription">;
}

const webhooks = new WeakMap<Entry<"subscription">, Entry<"endpoint">>();

/** A subscription's webhook as an endpoint. It is the same object for as long as the subscription is. */
export function webhookOf(subscription: Definition<"subscription">): Endpoint | undefined;
export function webhookOf(subscription: Entry<"subscription">): Entry<"endpoint"> | undefined;
export function webhookOf(subscription: Entry<"subscription">): Entry<"endpoint"> | undefined {
  const { webhook, description } = subscription.settings;
  let endpoint = webhooks.get(subscription);
  if (webhook && !endpoint) {
    const own = { kind: "endpoint" as const, settings: { ...webhook, description, listen: false }, subscription };
    endpoint = { ...subscription, ...own };
    webhooks.set(subscription, endpoint);
  }
  return endpoint;
}

/** Whether it calls one of the tenant's customers, who is trusted with less than the tenant. */
export function isCustomers({ subscription }: Endpoint): boolean {
  return Boolean(subscription?.settings.customer);
}
