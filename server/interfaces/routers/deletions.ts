import { deleteManager } from "../../catalog/managers/delete-manager.ts";
import { ManagerRef, TenantRef } from "../../catalog/refs.ts";
import { deleteChannel } from "../../delivery/channels/define-channel.ts";
import { deleteEndpoint } from "../../delivery/endpoints/delete-endpoint.ts";
import { deleteProcess } from "../../delivery/programs/define-process.ts";
import { deleteRule } from "../../delivery/rules/define-rule.ts";
import { deleteQueue } from "../../engine/queues/define-queue.ts";
import { permitted, permittedOnQueue } from "../api/procedures.ts";
import { versioned } from "../api/versioned.ts";
import { Deletion, DryRunOption, deleteObject, ForceOptions } from "../deletion/delete-object.ts";

/** The `delete` procedures of the kinds that other objects can use. Nothing may name a missing endpoint or rule. */
export const deletions = {
  queue: versioned(
    "queue",
    permittedOnQueue("manage", "DELETE /v1/queues/:name", "Delete an empty queue that nothing uses, or by force"),
  )
    .input(ManagerRef.extend(ForceOptions.shape))
    .output(Deletion)
    .mutation(({ ctx, input }) => deleteObject(ctx, input, deleteQueue)),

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
