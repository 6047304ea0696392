import { z } from "zod";
import { changeSettings } from "../../catalog/change-settings.ts";
import { CustomerInput, defineCustomer } from "../../delivery/topics/define-customer.ts";
import { defineSubscription, SubscriptionInput } from "../../delivery/topics/define-subscription.ts";
import { Refusal } from "../../platform/errors.ts";
import { permitted, router } from "../api/procedures.ts";

/** Saving this many holds up the event loop for some tens of milliseconds. */
const MOST_AT_ONCE = 500;

/** Says which of the list was refused. */
function defineEach<Input, Output>(list: string, inputs: Input[], define: (input: Input) => Output): Output[] {
  return inputs.map((input, index) => {
    try {
      return define(input);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const field = [list, index, ...(error.details.field ? [error.details.field] : [])].join(".");
      throw new Refusal(error.code, `${list}.${index}: ${error.message}`, { ...error.details, field });
    }
  });
}

/** For bringing in many at once, which one request for each would take minutes to do. */
export const bulkRouter = router({
  customers: permitted("manage", "POST /v1/customers", "Create or replace several customers, all or none")
    .input(z.strictObject({ customers: z.array(CustomerInput).min(1).max(MOST_AT_ONCE) }))
    .output(z.object({ saved: z.int() }))
    .mutation(({ ctx, input }) =>
      changeSettings(ctx.services, ctx.scope, (draft) => ({
        saved: defineEach("customers", input.customers, (it) => defineCustomer(draft, it)).length,
      })),
    ),

  subscriptions: permitted("manage", "POST /v1/subscriptions", "Create or replace several subscriptions, all or none")
    .input(z.strictObject({ subscriptions: z.array(SubscriptionInput).min(1).max(MOST_AT_ONCE) }))
    .output(z.object({ subscriptions: z.array(z.object({ name: z.string(), secret: z.string().optional() })) }))
    .mutation(({ ctx, input }) =>
      changeSettings(ctx.services, ctx.scope, (draft) => ({
        subscriptions: defineEach("subscriptions", input.subscriptions, (it) => ({
          name: it.name,
          ...defineSubscription(draft, it),
        })),
      })),
    ),
});
