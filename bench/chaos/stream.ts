/** A kind of traffic, which is put on the queue or topic of its name. A message's body holds its number. */
export interface Stream {
  name: string;
  /** Its part of all the messages. */
  share?: number;
  /** Instead of a share. It trickles in all the time, so that even a short run always has its calls under way. */
  perSecond?: number;
  /** Its messages are put this many at a time, so that they make a backlog. */
  burst?: number;
  /** Its messages go round this many groups. */
  groups?: number;
  delaySeconds?: (number: number) => number;
  ttlSeconds?: number;
  /** The settings of the trigger that sends each message to the receiver, or runs a command for it. */
  trigger?: { serialized?: true; processing?: "transactional" | "peek" };
  command?: true;
  /** The `batch` setting of its webhook. */
  batch?: { max: number; waitSeconds: number };
  /** How long the receiver takes over a message. */
  answerMs?: (number: number) => number;
  /** Each message must be on each of these queues exactly once when the run ends, and in order. */
  lands?: { queue: string; manager?: string; tenant: "near" | "far" }[];
  /** A reader is always there, or is started by a trigger event. */
  read?: "always" | "triggered";
  /** What a message is put with, besides. */
  optionsOf?: (number: number) => object;
  /** Its messages ask for every acknowledgement. This gives the one that must follow `arrival`, unless it expires. */
  asksToHear?: (number: number) => "delivery" | "failure";
  /** Of a topic: what each subscription is to get, as a stream that has no producer of its own. */
  subscribers?: Stream[];
  /** Of one of those. */
  subscription?: Subscription;
}

export interface Subscription {
  settings: { customer?: string; labels?: string[]; conditions?: string[] };
  /** Whether it is to get the message of this number. It says in code what the settings say. */
  wants(number: number): boolean;
  /** It is deleted and made again all the time, so it is owed nothing, and must only get nothing of another's. */
  transient?: true;
}

/** A change of settings. The method is PATCH unless it is given. */
export type Patch = [path: string, settings: object, method?: "PUT" | "DELETE"];

/** The settings of a webhook that calls this path of the receiver. */
export type WebhookAt = (path: string) => object;
