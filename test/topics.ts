import type { Inputs, TenantClient } from "./tenant-client.ts";

type Subscription = Inputs["subscriptions"]["put"];

/** A subscription to the topic "events", whose webhook is the receiver's path of the same name. */
export function subscribe(
  tenant: TenantClient,
  name: string,
  settings: Partial<Subscription> = {},
  webhook: Partial<NonNullable<Subscription["webhook"]>> = {},
) {
  const url = `${tenant.receiver.url}/${name}`;
  return tenant.api.subscriptions.put.mutate({ name, topic: "events", webhook: { url, ...webhook }, ...settings });
}

export async function publish(
  tenant: TenantClient,
  ...given: (string | Inputs["topics"]["publish"]["messages"][number])[]
): Promise<string[]> {
  const messages = given.map((it) => ({
    contentType: "application/json",
    ...(typeof it === "string" ? { body: it } : it),
  }));
  return (await tenant.api.topics.publish.mutate({ name: "events", messages })).ids;
}

/** The bodies that a subscription's webhook has been sent. */
export function callsTo({ receiver }: TenantClient, name: string): string[] {
  return receiver.requests.filter(({ path }) => path === `/${name}`).map(({ body }) => body.toString());
}
