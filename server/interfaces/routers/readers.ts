import { z } from "zod";
import { backOut } from "../../engine/messages/back-out.ts";
import { consume } from "../../engine/messages/consume.ts";
import { LONGEST_RELEASE_REASON, quoteReason } from "../../engine/messages/release-reason.ts";
import { extendLease } from "../../engine/readers/lease-messages.ts";
import { LeaseSeconds, ReceivedMessage, ReceiveInput, receiveMessages } from "../../engine/readers/receive-messages.ts";
import { Receipts, settleLeases } from "../../engine/readers/settle-leases.ts";
import { compiled } from "../api/compiled.ts";
import { permittedOnQueue, router } from "../api/procedures.ts";

const Settled = z.object({ count: z.int() });

export const readersRouter = router({
  receive: permittedOnQueue("receive", "POST /v1/queues/:name/receive", "Lease messages, waiting for them if need be", {
    commits: true,
  })
    .input(compiled(ReceiveInput))
    .output(compiled(z.object({ messages: z.array(ReceivedMessage) })))
    .mutation(async ({ ctx, input }) => ({
      messages: await receiveMessages(
        ctx.services,
        ctx.scope,
        { ...input, address: ctx.address() },
        ctx.gone(),
        ctx.roomForAnswer,
      ),
    })),

  ack: permittedOnQueue("receive", "POST /v1/queues/:name/ack", "Remove leased messages", { commits: true })
    .input(compiled(Receipts))
    .output(Settled)
    .mutation(({ ctx, input }) =>
      settleLeases(ctx.services, ctx.scope, input, (ledger, delivery) => consume(ledger, delivery, "reader")),
    ),

  release: permittedOnQueue("receive", "POST /v1/queues/:name/release", "Give leased messages back", { commits: true })
    .input(
      Receipts.extend({
        delaySeconds: z
          .number()
          .min(0)
          .max(7 * 86_400)
          .default(0),
        reason: z
          .string()
          .optional()
          .describe(`Why, for the timeline and a dead letter. ${LONGEST_RELEASE_REASON} characters are kept.`),
      }),
    )
    .output(Settled)
    .mutation(({ ctx, input }) => {
      const detail = quoteReason(input.reason);
      return settleLeases(ctx.services, ctx.scope, input, (ledger, delivery) => {
        const until = input.delaySeconds > 0 ? Math.ceil(ledger.now + input.delaySeconds * 1000) : undefined;
        backOut(ledger, delivery, { cause: "released", until, detail });
      });
    }),

  extend: permittedOnQueue("receive", "POST /v1/queues/:name/extend", "Renew leases, counted from now", {
    commits: true,
  })
    .input(Receipts.extend({ leaseSeconds: LeaseSeconds }))
    .output(Settled)
    .mutation(({ ctx, input }) =>
      settleLeases(ctx.services, ctx.scope, input, (ledger, delivery) =>
        extendLease(ledger, delivery, input.leaseSeconds),
      ),
    ),
});
