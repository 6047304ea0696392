import type { Owed } from "../../engine/messages/acknowledgements.ts";
import type { Message } from "../../engine/messages/message.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";

/** One message on its way over a channel. */
export interface Parcel {
  /** Rises along a stream. There may be gaps, where a numbered message was purged. */
  number: number;
  message: Message;
  destination: QueueName;
  /** Before this hop. */
  hops: number;
  budget?: number;
  /** What is left of its time to live, since the two ends' clocks differ. */
  ttlMs?: number;
  reportTo?: QueueName;
  acknowledge?: Owed;
  /** From another tenant: it asked for acknowledgements on a queue that its credential does not list. */
  unlistedReplyTo?: true;
  /** From another tenant: the managers at which it left a tenant before. */
  path?: string[];
  /** From another tenant: why it can only be dead-lettered. */
  fault?: string;
}

/** With no parcels, it only asks where the stream stands. */
export interface Batch {
  stream: string;
  fromManager: string;
  parcels: Parcel[];
}

export interface Receipt {
  /** Tells one receiver from another, whatever its address and credential. */
  receiver: string;
  manager: string;
  /** The highest number of the stream that the receiver has committed. */
  last: number;
  /** Why it took no more for now. */
  busy?: string;
  /** The numbers of the messages whose acknowledgements it has refused. An earlier release, which makes none, leaves it out. */
  unacknowledged?: number[];
}
