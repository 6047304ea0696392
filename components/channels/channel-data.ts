import type { Outputs } from "../api/trpc.ts";

export type Channel = Outputs["channels"]["get"];

export const channelTypes: Record<Channel["type"], { label: string; purpose: string }> = {
  sender: { label: "Sender", purpose: "Carries a transmission queue's messages to the receiver of the same name." },
  receiver: { label: "Receiver", purpose: "Puts what its sender brings on this manager's queues." },
};

/** The two managers, in the direction of travel. */
export function routeOf({ type, manager, remoteManager, url }: Channel): string {
  const far = remoteManager ?? (url ? new URL(url).host : "unknown");
  return type === "sender" ? `${manager} → ${far}` : `${far} → ${manager}`;
}
