import { join } from "node:path";

export const DUMP_FILE = join(import.meta.dirname, "0.1.0.sql");
export const NOTES_FILE = join(import.meta.dirname, "0.1.0.json");

/** Stands in the dump for the webhook receiver, whose port differs from run to run. */
export const RECEIVER_URL = "http://receiver.invalid";

/** What the users of the old release knew when it was stopped. A message goes by its body, which is unique. */
export interface Notes {
  stoppedAt: number;
  tokens: { shop: string; depot: string };
  ids: Record<string, string>;
  receipts: { reader: string; monitor: string };
  jobId: string;
  channelCredential: string;
  signingSecret: string;
  timelines: Record<string, string[]>;
  /** By the path and body of each call that was made. */
  webhookIds: Record<string, string>;
}

export function describeEvents(events: { at: string; type: string; queue: string }[]): string[] {
  return events.map(({ at, type, queue }) => `${at} ${type} ${queue}`);
}
