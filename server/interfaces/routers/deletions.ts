import { deleteManager } from "../../catalog/managers/delete-manager.ts";
import { ManagerRef, TenantRef } from "../../catalog/refs.ts";
import { deleteChannel } from "../../delivery/channels/define-channel.ts";
import { deleteEndpoint } from "../../delivery/endpoints/delete-endpoint.ts";
import { deleteProcess } from "../../delivery/programs/define-process.ts";
import { deleteRule } from "../../delivery/rules/define-rule.ts";
import { deleteCustomer } from "../../delivery/topics/define-customer.ts";
import { deleteSubscription } from "../../delivery/topics/define-subscription.ts";
import { getTopic } from "../../delivery/topics/define-topic.ts";
import { deleteQueue } from "../../engine/queues/define-queue.ts";
import { permitted, permittedOnQueue } from "../api/procedures.ts";
import { versioned } from "../api/versioned.ts";
import { Deletion, DryRunOption, deleteObject, ForceOptions } from "../deletion/delete-object.ts";
import { deleteSubscriptions } from "../deletion/delete-subscriptions.ts";

/** The `delete` procedures of the kinds that other objects can use, or that take messages with them. Nothing may name a missing endpoint or rule. */
export const deletions = {
  queue: versioned(
    "queue",
    permittedOnQueue("manage", "DELETE /v1/queues/:name", "Delete an empty queue that nothing uses, or by force"),
  )
    .input(ManagerRef.extend(ForceOptions.shape))
    .output(Deletion)
    .mutation(({ ctx, input }) => deleteObject(ctx, input, deleteQueue)),

  topic: versioned(
    "queue",
    permittedOnQueue("manage", "DELETE /v1/topics/:name", "Delete a topic that has no subscriptions"),
  )
    .input(ManagerRef.extend(ForceOptions.shape))
    .output(Deletion)
    .mutation(({ ctx, input }) => deleteObject(ctx, input, (draft, ref) => deleteQueue(draft, getTopic(draft, ref)))),

  subscription: versioned(
    "subscription",
    permitted("manage", "DELETE /v1/subscriptions/:name", "Delete a subscription, and discard what waits for it"),
  )
    .input(ManagerRef.extend(ForceOptions.shape))
    .output(Deletion)
    .mutation(({ ctx, input }) => deleteSubscriptions(ctx, input, deleteSubscription)),

  customer: versioned(
    "customer",
    permitted(
      "manage",
      "DELETE /v1/customers/:name",
      "Delete a customer with its subscriptions, and discard what waits for them",
    ),
  )
    .input(TenantRef.extend(ForceOptions.shape))
    .output(Deletion)
    .mutation(({ ctx, input }) => deleteSubscriptions(ctx, input, deleteCustomer)),

  process: versioned(
    "process",
    permitted("manage", "DELETE /v1/processes/:name", "Delete a process that no queue starts, or by force"),
  )
    .input(ManagerRef.extend(ForceOptions.shape))
    .output(Deletion)
    .mutation(({ ctx, input }) => deleteObject(ctx, input, deleteProcess)),

  channel: versioned(
    "channel",
    permitted("manage", "DELETE /v1/channels/:name", "Delete a channel that no sender delivers to, or by force"),
  )
    .input(ManagerRef.extend(ForceOptions.shape))
    .output(Deletion)
    .mutation(({ ctx, input }) => deleteObject(ctx, input, deleteChannel)),

  manager: versioned(
    "manager",
    permitted("manage", "DELETE /v1/managers/:name", "Delete a manager that has only its system queues"),
  )
    .input(TenantRef.extend(ForceOptions.shape))
    .output(Deletion)
    .mutation(({ ctx, input }) => deleteObject(ctx, input, deleteManager)),

  endpoint: versioned(
    "endpoint",
    permitted("manage", "DELETE /v1/endpoints/:name", "Delete an endpoint that nothing uses"),
  )
    .input(TenantRef.extend(DryRunOption.shape))
    .output(Deletion)
    .mutation(({ ctx, input }) => deleteObject(ctx, input, deleteEndpoint)),

  rule: versioned("rule", permitted("manage", "DELETE /v1/rules/:name", "Delete a rule that no trigger uses"))
    .input(TenantRef.extend(DryRunOption.shape))
    .output(Deletion)
    .mutation(({ ctx, input }) => deleteObject(ctx, input, deleteRule)),
};
