import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { subscriptionsByCustomer } from "../../catalog/indexes.ts";
import type { Ref } from "../../catalog/kinds.ts";
import { TenantRef } from "../../catalog/refs.ts";
import { CustomerSettings } from "../../catalog/settings/customer.ts";

export const CustomerInput = CustomerSettings.extend(TenantRef.shape);

export function defineCustomer(draft: Draft, { name, ...settings }: z.infer<typeof CustomerInput>): void {
  draft.scope.require("manage");
  draft.put("customer", { name }, settings);
}

/** The customer's subscriptions are deleted too. */
export function deleteCustomer(draft: Draft, ref: Ref): void {
  draft.scope.require("manage");
  draft.remove("customer", ref);
  for (const subscription of draft.where(subscriptionsByCustomer, ref.name)) draft.remove("subscription", subscription);
}
