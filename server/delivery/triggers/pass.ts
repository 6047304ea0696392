import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { RuleSettings } from "../../catalog/settings/rule.ts";
import type { Watch, WatchingTrigger } from "../../catalog/watch.ts";
import type { Engine } from "../../engine/engine.ts";
import { causeOf, isTransient } from "../../engine/lanes/run-claim.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import type { ActionProgress, DeadLetterReason } from "../../engine/messages/delivery-data.ts";
import { belongsWithReaders } from "../../engine/messages/delivery-data.ts";
import type { Message } from "../../engine/messages/message.ts";
import type { Step } from "../../engine/messages/steps.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import type { Subject } from "../../expressions/subject.ts";
import type { Batcher } from "../batches/batcher.ts";
import type { Place } from "../batches/item.ts";
import type { Dispatcher } from "../webhooks/dispatcher.ts";
import type { Evaluated } from "./evaluate-rules.ts";
import type { Turns } from "./turns.ts";

export interface PassHost extends Engine {
  dispatcher: Dispatcher;
  batcher: Batcher;
  turns: Turns;
}

/** A put that an action asks for. It is made in the commit that settles the pass. */
export interface Send {
  /** An index into the pass's actions. */
  action: number;
  as: "forward" | "reply" | "command";
  addresses: string[];
  /** A new message, where the action does not pass on the message itself. */
  child?: Omit<Message, "id">;
}

/** One turn of a queue's triggers over one message: what was decided and done, which is yet to be committed. */
export interface Pass {
  delivery: Delivery;
  message: Message;
  subject: Subject;
  catalog: Catalog;
  watch: Watch;
  /** Those of the queue's triggers that act on this delivery. */
  triggers: WatchingTrigger[];
  actions: ActionProgress[];
  /** The rule versions that the unfinished actions of earlier passes matched. */
  matchedVersions: ReadonlyMap<ActionProgress, RuleSettings> | undefined;
  /** What a worker thread has made of a large body, by `keyOfRule`. */
  evaluated: ReadonlyMap<string, Evaluated> | undefined;
  steps: Step[];
  sends: Send[];
  /** The endpoint that each waiting action waits for. */
  waitsFor: Map<ActionProgress, number>;
  /** The place of each action that waits for its batch. */
  places: Map<ActionProgress, Place> | undefined;
  /** The pass stopped early, because the lane stopped, a trigger was disabled or someone else changed the queue. */
  interrupted: boolean;
  /** An error of Signalbox's own. The calls that were made before it still count. */
  fault: string | undefined;
}

function triggersFor({ data }: Delivery, watch: Watch): WatchingTrigger[] {
  if (data.shadow) return watch.triggers.filter(({ trigger }) => trigger.settings.processing === "peek");
  return belongsWithReaders(data, watch) ? [] : watch.triggers;
}

export function beginPass(catalog: Catalog, delivery: Delivery, message: Message, watch: Watch): Pass {
  return {
    delivery,
    message,
    subject: subjectOf(catalog, message, delivery),
    catalog,
    watch,
    triggers: triggersFor(delivery, watch),
    actions: delivery.data.actions?.map((action) => ({ ...action })) ?? [],
    matchedVersions: undefined,
    evaluated: undefined,
    steps: [],
    sends: [],
    waitsFor: new Map(),
    places: undefined,
    interrupted: false,
    fault: undefined,
  };
}

/** The settings that an action goes by: those of the rule version that matched. */
export function settingsOf({ matchedVersions }: Pass, rule: Definition<"rule">, action?: ActionProgress): RuleSettings {
  return (action && action.version !== rule.revision && matchedVersions?.get(action)) || rule.settings;
}

/** Ends an action with no retry. */
export function failForGood(action: ActionProgress, reason: DeadLetterReason, detail: string): void {
  Object.assign(action, { status: "failed", retryAt: undefined, failure: { reason, detail } });
}

export function actionFailedStep({ trigger, rule, retryAt }: ActionProgress, detail: string): Step {
  return { type: "actionFailed", trigger, rule, detail, retryAt };
}

export function giveUp(pass: Pass, action: ActionProgress, reason: DeadLetterReason, detail: string): void {
  failForGood(action, reason, detail);
  pass.steps.push(actionFailedStep(action, detail));
}

/** Stops the pass. An outage is no fault of the message's, and only interrupts it. */
export function noteFault({ log }: PassHost, pass: Pass, error: unknown): void {
  pass.interrupted = true;
  if (isTransient(error)) return;
  log.error({ err: error, queue: pass.delivery.queueId }, "a pass failed");
  pass.fault = causeOf(error);
}
