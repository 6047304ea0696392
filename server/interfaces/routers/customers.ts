import type { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { Deleted, flatten, Named } from "../../catalog/listing.ts";
import { TenantRef } from "../../catalog/refs.ts";
import { CustomerSettings } from "../../catalog/settings/customer.ts";
import { CustomerInput, defineCustomer, deleteCustomer } from "../../delivery/topics/define-customer.ts";
import type { Caller } from "../../engine/caller.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";

const CustomerView = Named.extend(CustomerSettings.shape);

function customerView(_caller: Caller, customer: Definition<"customer">): z.infer<typeof CustomerView> {
  return flatten(customer);
}

export const customersRouter = router({
  get: permitted("peek", "GET /v1/customers/:name", "Show a customer")
    .input(TenantRef)
    .output(CustomerView)
    .query(({ ctx, input }) => customerView(ctx, ctx.catalog.get("customer", input))),

  put: versioned(
    "customer",
    permitted("manage", "PUT /v1/customers/:name", "Create or replace a customer, keeping its subscriptions"),
  )
    .input(CustomerInput)
    .output(savedOf(CustomerView))
    .mutation(({ ctx, input }) => save(ctx, customerView, (draft) => defineCustomer(draft, input))),

  patch: versioned("customer", permitted("manage", "PATCH /v1/customers/:name", "Change some of a customer's settings"))
    .input(patchOf(CustomerInput))
    .output(savedOf(CustomerView))
    .mutation(({ ctx, input }) =>
      save(ctx, customerView, (draft) =>
        defineCustomer(draft, applyPatch(CustomerInput, draft.get("customer", input).settings, input)),
      ),
    ),

  delete: versioned(
    "customer",
    permitted("manage", "DELETE /v1/customers/:name", "Delete a customer with its subscriptions"),
  )
    .input(TenantRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteCustomer(draft, input))),
});
