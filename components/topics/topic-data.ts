import type { Outputs } from "../api/trpc.ts";

export type Topic = Outputs["topics"]["get"];
export type ListedLabel = Topic["labels"][number];

/** Signalbox publishes its own events here. It is made by its first subscription, and no customer can have one. */
export const eventsTopic = "SYSTEM.EVENTS";
