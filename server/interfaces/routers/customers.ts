import { z } from "zod";
import { subscriptionsByCustomer } from "../../catalog/indexes.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { pageOfNumerous } from "../../catalog/list-numerous.ts";
import { flatten, ListInput, Named, NextCursor } from "../../catalog/listing.ts";
import { TenantRef } from "../../catalog/refs.ts";
import { CustomerSettings } from "../../catalog/settings/customer.ts";
import { CustomerInput, defineCustomer } from "../../delivery/topics/define-customer.ts";
import type { Caller } from "../../engine/caller.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";
import { deletions } from "./deletions.ts";

const CustomerView = Named.extend({ ...CustomerSettings.shape, subscriptions: z.int().describe("How many it has.") });

function customerView({ catalog }: Caller, customer: Definition<"customer">): z.infer<typeof CustomerView> {
  return { ...flatten(customer), subscriptions: catalog.count(subscriptionsByCustomer, customer.name) };
}

export const customersRouter = router({
  list: permitted("peek", "GET /v1/customers", "List customers")
    .input(ListInput)
    .output(z.object({ customers: z.array(CustomerView), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const { items, nextCursor } = await pageOfNumerous(ctx, "customer", input);
      return { customers: items.map((customer) => customerView(ctx, customer)), nextCursor };
    }),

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

  delete: deletions.customer,

  ...changeProcedures("customer"),
});
