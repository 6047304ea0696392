import type { QueueName } from "../../identity/tenants/grants.ts";
import type { Owed } from "./acknowledgements.ts";

export type DeadLetterReason =
  "retriesExhausted" | "ruleError" | "backout" | "expired" | "unmatched" | "loop" | "undeliverable" | "skipped";

export interface Failure {
  reason: DeadLetterReason;
  detail: string;
}

/** How far one matched rule's action has come. */
export interface ActionProgress {
  trigger: number;
  rule: number;
  /** The rule version that matched. 0 asks for the rule to be evaluated again as it now is. */
  version: number;
  /** `rolledBack`: its transaction failed, and the trigger's rules are to run again. */
  status: "pending" | "done" | "failed" | "rolledBack";
  /** The action's trigger was a retrieving one when the rule matched. */
  retrieves?: boolean;
  /** Its forward or reply has been made, which no later rollback can undo. */
  committed?: boolean;
  /** How many copies of the message it makes, which share the budget. */
  copies: number;
  /** What the action last waited for, so that the history records each wait only once. */
  waiting?: string;
  /** Numbers the attempts, and never falls. */
  attempts: number;
  /** Failures that count against the retry policy. A redrive clears them. */
  failures: number;
  retryAt?: number;
  /** The id of the endpoint that its last attempt failed at. */
  endpoint?: number;
  failure?: Failure;
  /** The message has failed in a batch of one, so it is retried alone, where it cannot fail a larger batch. */
  alone?: boolean;
  /** Its rule has `stop` and could not be evaluated, so the trigger's later rules wait for a redrive. */
  holdsLaterRules?: boolean;
  /** Where its command waits for a monitor, or runs. */
  command?: { queueId: number; seq: number };
  /** How its command failed, until a pass has decided what follows from that. */
  commandFailure?: Failure;
  /** A webhook's response, in base64, until it is on the reply queue. */
  reply?: { contentType: string; body: string };
}

/** Why a message is a dead letter. For a subscription's copy, `subscription` is set and `queueId` is the topic. */
export interface DeadLetter extends Failure, TopicProgress {
  queueId: number;
  backoutCount?: number;
  /** How often readers had leased it before it came here. */
  leases?: number;
  /** This field and those below are what a redrive restores. */
  group: string | null;
  actions?: ActionProgress[];
  firstSeq?: number;
  shadow?: boolean;
  destination?: QueueName;
  acknowledge?: Owed;
}

/** Where a message has been and where it is going. */
interface Journey {
  /** The end of a delay, which the sender or a reader asked for. */
  notBefore?: number;
  expiresAt?: number;
  backoutCount?: number;
  hops?: number;
  /** How many more copies may descend from this one. */
  budget?: number;
  /** The sequence number before a redrive, which keeps `webhook-id` the same. */
  firstSeq?: number;
  deadLetter?: DeadLetter;
  /** On a transmission queue: where it is going. */
  destination?: QueueName;
  /** Its number in a transfer, committed before it is sent. */
  transfer?: number;
  /** Where a traced message's reports go. */
  reportTo?: QueueName;
  acknowledge?: Owed;
  /** The delivery, on the lane's side, that waits for this one to end and takes over its failure. */
  awaitedBy?: { queueId: number; seq: number };
}

/** What the queue's triggers have done with a message. */
export interface TriggerProgress {
  actions?: ActionProgress[];
  /** When the first of the actions is to be tried again. */
  retryAt?: number;
  /** The fingerprint of the triggers that have seen it. */
  offered?: number;
  /** Retrieving triggers have seen it, and left it for readers. */
  unmatched?: boolean;
  /** The delivery was parked, and its endpoint has reserved room for it. */
  resumed?: boolean;
  /** Counts the lane's settles, so that one that is repeated after a lost answer is recognised. */
  passes?: number;
  /** Passes that ended in an error of Signalbox's own. */
  faults?: number;
}

interface ReaderProgress {
  /** How often it has been leased. */
  lease?: number;
  /** A random number, which tells the latest lease's receipt from any other. */
  receipt?: number;
  /** When the latest lease began and, once there has been another, when the first did. */
  receivedAt?: number;
  firstReceivedAt?: number;
  /** It was leased in a run, behind an earlier member of its group. It has this only while that lease lasts. */
  follows?: boolean;
  /** The key of the receive that leased it, for as long as a repeat of that receive may have it again. */
  receiveKey?: string;
  /** On an initiation queue: the runs of its command that have failed. */
  failedRuns?: number;
}

/** On a topic, a delivery is a publication, which has yet to be copied, or one subscription's copy. */
export interface TopicProgress {
  /** For a copy: its subscription's id. */
  subscription?: number;
  /** For a copy: its subscription's labels and conditions have yet to be tested. */
  undecided?: boolean;
  /** For a publication that came through an alias: the text that has yet to be put before its label. */
  topicString?: string;
  /** For a publication with many subscriptions, which are taken in the order of their ids: how far copying has come. */
  copying?: Copying;
}

export interface Copying {
  after: number;
  /** How many subscriptions got a copy. */
  count: number;
  /** How many wanted its label, but had a condition that did not hold. `verdicts` has the first few. */
  declined?: number;
  verdicts?: [subscription: number, revision: number, condition: number][];
}

/** What only some deliveries have. It is stored as JSON. */
export interface DeliveryData extends Journey, TriggerProgress, ReaderProgress, TopicProgress {
  /** A copy for peek triggers to act on, whatever becomes of the message itself. */
  shadow?: boolean;
}

/**
 * The `version` of an action that has no rule. A trigger message whose process has an endpoint has one, and the lane
 * makes that call as the built-in monitor. The action's `trigger` is then the process's id, and its `rule` the
 * endpoint's. A subscription's copy has such an action too, with the ids of the topic and the subscription.
 */
export const BUILT_IN = -1;

export function isForBuiltInMonitor({ actions, shadow }: DeliveryData): boolean {
  return !shadow && actions?.some(({ version }) => version === BUILT_IN) === true;
}

/** The subscription that a copy, or a copy's dead letter, belongs to. */
export function subscriptionOf({ subscription, deadLetter }: DeliveryData): number | undefined {
  return subscription ?? deadLetter?.subscription;
}

/** How often readers have leased it, here and in the queues that it was a dead letter of. */
export function leasesOf({ lease = 0, deadLetter }: DeliveryData): number {
  return lease + (deadLetter?.leases ?? 0);
}

export function isOpen({ status }: ActionProgress): boolean {
  return status === "pending" || status === "rolledBack";
}

/**
 * Whether retrieving triggers have done all that they matched, so that no reader may have it, whatever changes next.
 */
export function isRetrieved({ actions = [] }: DeliveryData): boolean {
  const own = actions.filter(({ retrieves }) => retrieves);
  return own.length > 0 && own.every(({ status }) => status === "done");
}

/** Whether a delivery on the lane's side should go to the readers, because the lane has nothing more to do with it. */
export function belongsWithReaders(data: DeliveryData, { retrieving }: { retrieving: boolean }): boolean {
  return !retrieving && !data.shadow && !isForBuiltInMonitor(data) && !isRetrieved(data);
}

/** Whether a scheduled delivery waits only for a batch to fill, and for no retry. */
export function waitsOnlyForBatch({ actions = [] }: DeliveryData): boolean {
  return actions.some(({ waiting }) => waiting === "batch") && actions.every(({ retryAt }) => retryAt === undefined);
}

export function awaitsCommand({ actions }: DeliveryData): boolean {
  return actions?.some(({ command }) => command) ?? false;
}
