import { permitted, permittedOnQueue, router } from "../api/procedures.ts";
import { HeldCallRef, SignedCall, signHeldCall } from "../listen/sign-held-call.ts";
import { Tail, TailInput, tailQueue } from "../listen/tail-queue.ts";

export const listenRouter = router({
  tail: permittedOnQueue("peek", "GET /v1/queues/:name/tail", "List what has come and gone since the last call")
    .input(TailInput)
    .output(Tail)
    .query(({ ctx, input }) => tailQueue(ctx, input)),

  sign: permitted("manage", "POST /v1/endpoints/:name/listen/sign", "Sign a webhook that is held for a listener")
    .input(HeldCallRef)
    .output(SignedCall)
    .mutation(({ ctx, input }) => signHeldCall(ctx, input)),
});
