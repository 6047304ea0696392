import type { Mode } from "../pipeline.ts";

export const QUEUE = "orders";
/** Signalbox's pool for one endpoint, and so each peer's. */
export const WEBHOOK_CONNECTIONS = 128;

export interface FrontSettings {
  mode: Mode;
  port: number;
  token: string;
  secret: string;
  webhookUrl: string;
  storeUrl: string;
}

export interface Message {
  id: string;
  body: Buffer | string;
}

export type Deliver = (message: Message) => Promise<void>;

/** What differs between peers. A put resolves only once its message is on disk. */
export interface Peer {
  put(message: Message): Promise<unknown>;
  putMany(messages: Message[]): Promise<unknown>;
  deliverSideBySide(deliver: Deliver): Promise<unknown>;
  deliverOneAtATime?(deliver: Deliver): Promise<unknown>;
  readers?: {
    receive(max: number): Promise<(Message & { receipt: string })[]>;
    ack(receipts: string[]): Promise<unknown>;
  };
  /** Finishes the work in hand, so that none of it is repeated in the next turn. */
  close(): Promise<unknown>;
}

/** For stores that hold JSON. */
export function asText({ id, body }: Message): Message {
  return { id, body: body.toString() };
}
