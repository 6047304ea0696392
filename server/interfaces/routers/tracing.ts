import { z } from "zod";
import { Address, MAIN_MANAGER, Name } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { MessageId, publicId } from "../../engine/messages/message.ts";
import { ReplayTarget } from "../../history/recovery/replay.ts";
import { replayOne } from "../../history/recovery/replay-one.ts";
import { PastName } from "../../history/search/find-subscriptions.ts";
import { sendProbe } from "../../history/timeline/send-probe.ts";
import { Timeline, timelineOf } from "../../history/timeline/timeline.ts";
import { permittedSomewhere, router } from "../api/procedures.ts";

export const tracingRouter = router({
  timeline: permittedSomewhere("peek", "GET /v1/messages/:id/timeline", "Show where a message went, and why")
    .input(
      z.strictObject({
        id: MessageId,
        body: z.boolean().default(true).describe("False leaves out the message's body."),
        subscription: PastName.optional().describe(
          "Of a published message: only this subscription's copy, or why it got none.",
        ),
        customer: PastName.optional().describe("The same for this customer's subscriptions."),
      }),
    )
    .output(Timeline)
    .query(({ ctx, input }) => timelineOf(ctx, input)),

  replay: permittedSomewhere(
    "send",
    "POST /v1/messages/:id/replay",
    "Put one message that has left a queue on it again, or on another",
  )
    .input(z.strictObject({ id: MessageId, queue: Name, manager: Name.default(MAIN_MANAGER), target: ReplayTarget }))
    .output(z.object({ replayed: z.literal(true) }))
    .mutation(async ({ ctx, input }) => {
      await replayOne(ctx, input);
      return { replayed: true };
    }),

  probe: permittedSomewhere("send", "POST /v1/queues/:name/trace", "Send a route probe to a queue", { status: 201 })
    .input(ManagerRef.extend({ name: Address }))
    .output(z.object({ id: z.string(), local: z.boolean().describe("The queue is on this manager: there is no hop.") }))
    .mutation(async ({ ctx, input }) => {
      const { id, local } = await sendProbe(ctx.services, ctx.scope, input);
      return { id: publicId(id), local };
    }),
});
