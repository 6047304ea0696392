import { permitted, router } from "../api/procedures.ts";
import { HeldCallRef, SignedCall, signHeldCall } from "./sign-held-call.ts";

export const listenRouter = router({
  sign: permitted("manage", "POST /v1/endpoints/:name/listen/sign", "Sign a webhook that is held for a listener")
    .input(HeldCallRef)
    .output(SignedCall)
    .mutation(({ ctx, input }) => signHeldCall(ctx, input)),
});
