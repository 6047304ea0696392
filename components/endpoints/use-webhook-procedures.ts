import { useTRPC } from "../api/trpc.ts";

/** The kinds of object that call a URL. */
export type WebhookKind = "endpoint" | "subscription";

type Procedures = Pick<ReturnType<typeof useTRPC>["subscriptions"], "revealSecret" | "rotateSecret" | "resetBreaker">;

/** These procedures take the same input for both kinds, except that an endpoint has no manager. */
export function useWebhookProcedures(kind: WebhookKind): Procedures {
  return useTRPC()[`${kind}s`] as Procedures;
}
