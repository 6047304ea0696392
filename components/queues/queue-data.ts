import type { Outputs } from "../api/trpc.ts";

export type Queue = Outputs["queues"]["get"];
export type QueueRef = Pick<Queue, "name" | "manager">;

export function refOf({ name, manager }: QueueRef): QueueRef {
  return { name, manager };
}

export const queueTypes: Record<Queue["type"], { label: string; purpose: string }> = {
  local: { label: "Local", purpose: "Holds messages until a reader or a trigger takes them." },
  transmission: { label: "Transmission", purpose: "Holds messages until a channel carries them to another manager." },
  remote: { label: "Remote", purpose: "A name here for a queue on another manager." },
  topic: { label: "Topic", purpose: "Copies each message for the subscriptions that want it." },
  alias: { label: "Alias", purpose: "Another name for a queue or a topic." },
};

/** Topics have pages of their own. */
export const queueTypeOptions = Object.entries(queueTypes)
  .filter(([type]) => type !== "topic")
  .map(([value, { label }]) => ({
    value: value as Queue["type"],
    label,
  }));

export function holdsMessages({ type }: Pick<Queue, "type">): boolean {
  return type === "local" || type === "transmission";
}

/** Where an alias or a remote queue leads. */
export function destinationOf({ target, remoteQueue, remoteManager }: Queue): string | null {
  return target ?? (remoteManager && `${remoteQueue ?? "*"}@${remoteManager}`);
}
