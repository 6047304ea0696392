import { type Inputs, TenantClient } from "./tenant-client.ts";

/** A customer, as seen through a new link. The topic "events" and the customer must exist. */
export async function openPortal(
  tenant: TenantClient,
  name: string,
  options: Partial<Inputs["portalAdmin"]["createLink"]> = {},
): Promise<TenantClient> {
  const { token } = await tenant.api.portalAdmin.createLink.mutate({ name, topic: "events", ...options });
  return new TenantClient(() => tenant.url, token, tenant.receiver);
}

/** The same for a new customer. */
export async function newCustomer(
  tenant: TenantClient,
  name: string,
  settings: Partial<Inputs["customers"]["put"]> = {},
): Promise<TenantClient> {
  await tenant.api.customers.put.mutate({ name, ...settings });
  return openPortal(tenant, name);
}
