import { z } from "zod";
import { Address } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { publicId } from "../../engine/messages/message.ts";
import { putMessages } from "../../engine/messages/put-messages.ts";
import { MAX_BATCH_MESSAGES } from "../../engine/messages/put-options.ts";
import { BatchMessage, putOf } from "../../engine/queues/batch-message.ts";
import { compiled } from "../api/compiled.ts";
import { permittedSomewhere } from "../api/procedures.ts";

export const BatchPut = ManagerRef.extend({
  name: Address,
  messages: z.array(BatchMessage).min(1).max(MAX_BATCH_MESSAGES),
});
const Batch = compiled(BatchPut);
const Ids = compiled(z.object({ ids: z.array(z.string()) }));

/** Publishing is a put whose name must lead to a topic. */
export function batchProcedure(section: "queues" | "topics") {
  const publish = section === "topics";
  const summary = `${publish ? "Publish" : "Put"} several messages, all or none`;
  return permittedSomewhere("send", `POST /v1/${section}/:name/messages/batch`, summary, { commits: true, status: 201 })
    .input(Batch)
    .output(Ids)
    .mutation(async ({ ctx, input: { name, manager, messages } }) => {
      const ids = await putMessages(ctx.services, ctx.scope, { name, manager, publish }, messages.map(putOf));
      ctx.services.refusals.acceptedPut(ctx.scope.tenantId, { name, manager });
      return { ids: ids.map(publicId) };
    });
}
