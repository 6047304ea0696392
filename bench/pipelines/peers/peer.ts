import type { Mode } from "../pipeline.ts";

export const QUEUE = "orders";
/** Signalbox's pool for one endpoint that answers at once, and so each peer's. */
export const WEBHOOK_CONNECTIONS = 128;
/** How long a batch may wait to be filled. */
export const BATCH_WAIT_MS = 100;
/** Longer than a run, so that retries cost a peer nothing. */
export const RETRY_SECONDS = 3600;

export interface FrontSettings {
  mode: Mode;
  port: number;
  token: string;
  secret: string;
  webhookUrls: string[];
  storeUrl: string;
}

export interface Message {
  id: string;
  body: Buffer | string;
  /** Which endpoint it is for, if there are several. */
  to?: number;
}

export type Deliver = (message: Message) => Promise<unknown>;

/** What differs between peers. A put resolves only once its message is on disk. */
export interface Peer {
  put(message: Message): Promise<unknown>;
  putMany(messages: Message[]): Promise<unknown>;
  /** Stores a message whose call has failed, for a retry. */
  putForLater(message: Message): Promise<unknown>;
  /** `atOnce` is for calls that are slow or shared. Without it, the peer goes by its best setting for quick ones. */
  deliverSideBySide(deliver: Deliver, atOnce?: number): Promise<unknown>;
  deliverOneAtATime?(deliver: Deliver): Promise<unknown>;
  readers?: {
    receive(max: number): Promise<(Message & { receipt: string })[]>;
    ack(receipts: string[]): Promise<unknown>;
  };
  /** Finishes the work in hand, so that none of it is repeated in the next turn. */
  close(): Promise<unknown>;
}

/** For stores that hold JSON. */
export function asText({ id, body, to }: Message): Message {
  return { id, body: body.toString(), to };
}
