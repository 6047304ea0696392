import { z } from "zod";
import type { Catalog } from "../../../catalog/catalog.ts";
import { MAIN_MANAGER } from "../../../catalog/names.ts";
import type { ManagerRef } from "../../../catalog/refs.ts";
import type { QueueSettings } from "../../../catalog/settings/queue.ts";
import {
  DEFAULT_SQS_SETTINGS,
  isFifoName,
  MAX_DEAD_LETTER_SOURCES,
  SqsSettings,
} from "../../../catalog/settings/sqs.ts";
import { deadLetterQueueOf } from "../../../engine/messages/dead-letter.ts";
import { invalidValue } from "../parameter-errors.ts";
import { queueArn, queueOfArn } from "../queue-address.ts";
import type { SqsError } from "../sqs-error.ts";
import { behindAlias, type Queue, type QueueCall, requireAccess } from "./find-queue.ts";
import { invalidAttributeValue } from "./refusals.ts";

type Backout = Pick<QueueSettings, "backoutQueue" | "backoutThreshold">;
type Allowed = Pick<SqsSettings, "redrivePermission" | "deadLetterSources">;

const MOST_RECEIVES = 1000;

export const NO_REDRIVE_POLICY: Backout = { backoutQueue: null, backoutThreshold: 0 };

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A queue with a threshold and no backout queue, as REST makes them, has the manager's dead-letter queue. */
function deadLetterTargetOf(catalog: Catalog, { backoutQueue, backoutThreshold }: Backout): string | undefined {
  return backoutThreshold === 0 ? undefined : (backoutQueue ?? deadLetterQueueOf(catalog, MAIN_MANAGER).name);
}

export function backsOutTo(catalog: Catalog, { manager, settings }: Queue, target: Queue): boolean {
  const name = manager === target.manager && settings.type === "local" && deadLetterTargetOf(catalog, settings);
  const named = name && catalog.find("queue", name, manager);
  return !!named && behindAlias(catalog, named).id === target.id;
}

export function showRedrivePolicy(call: QueueCall, settings: Backout): string | undefined {
  const target = deadLetterTargetOf(call.catalog, settings);
  return (
    target &&
    JSON.stringify({ deadLetterTargetArn: queueArn(call, target), maxReceiveCount: settings.backoutThreshold })
  );
}

/** Why the queue `source` cannot have the queue `target` for its dead letters, if it cannot. */
function faultOfTarget(call: QueueCall, source: string, target: ManagerRef): string | undefined {
  requireAccess(call.scope, target);
  const named = call.catalog.find("queue", target.name, target.manager);
  if (!named) return "Dead letter target does not exist.";
  const { name, settings } = behindAlias(call.catalog, named);
  if (name === source) return "A queue cannot be its own dead-letter queue.";
  if (settings.type !== "local" || isFifoName(name) !== isFifoName(source))
    return "Dead-letter queue must be same type of queue as the source.";
  const { redrivePermission, deadLetterSources } = settings.sqs ?? DEFAULT_SQS_SETTINGS;
  if (redrivePermission === "denyAll" || (redrivePermission === "byQueue" && !deadLetterSources.includes(source)))
    return `The RedriveAllowPolicy of ${name} does not allow ${source} to use it as a dead-letter queue.`;
}

/** A target that the queue has already is not checked again, so that a program can save what it has read. */
export function readRedrivePolicy(call: QueueCall, source: string, before: Backout, text: string): Backout {
  if (text === "") return NO_REDRIVE_POLICY;
  const invalid = (reason: string): SqsError => invalidValue("RedrivePolicy", text, reason);
  const policy = z.record(z.string(), z.unknown()).safeParse(jsonIn(text)).data;
  if (!policy) throw invalid("Redrive policy is not a valid JSON map.");
  const { maxReceiveCount, deadLetterTargetArn, ...others } = policy;
  for (const [key, value] of Object.entries({ maxReceiveCount, deadLetterTargetArn }))
    if (value === undefined) throw invalid(`Redrive policy does not contain mandatory attribute: ${key}.`);
  if (Object.keys(others).length > 0)
    throw invalid("Only following attributes are supported: [deadLetterTargetArn, maxReceiveCount].");
  const count = typeof maxReceiveCount === "string" ? maxReceiveCount : JSON.stringify(maxReceiveCount);
  const backoutThreshold = /^\d+$/.test(count) ? Number(count) : 0;
  if (backoutThreshold < 1 || backoutThreshold > MOST_RECEIVES) {
    const range = `valid values are from 1 to ${MOST_RECEIVES} both inclusive`;
    throw invalid(`Invalid value for maxReceiveCount: ${count}, ${range}.`);
  }
  if (typeof deadLetterTargetArn !== "string" || !deadLetterTargetArn.startsWith("arn:"))
    throw invalid("Invalid value for deadLetterTargetArn.");
  const target = queueOfArn(call, deadLetterTargetArn);
  if (!target) throw invalid("Dead letter target does not exist.");
  if (target.name === deadLetterTargetOf(call.catalog, before))
    return { backoutQueue: before.backoutQueue, backoutThreshold };
  const fault = faultOfTarget(call, source, target);
  if (fault) throw invalid(fault);
  return { backoutQueue: target.name, backoutThreshold };
}

export function showAllowPolicy(
  call: QueueCall,
  { redrivePermission, deadLetterSources }: Allowed,
): string | undefined {
  if (redrivePermission === null) return undefined;
  const sourceQueueArns =
    redrivePermission === "byQueue" ? deadLetterSources.map((it) => queueArn(call, it)) : undefined;
  return JSON.stringify({ redrivePermission, sourceQueueArns });
}

const AllowPolicy = z.strictObject({
  redrivePermission: SqsSettings.shape.redrivePermission.unwrap().unwrap(),
  sourceQueueArns: z.array(z.string()).default([]),
});

/**
 * The source queues need not exist yet, since they cannot be made with their RedrivePolicy until this policy allows it.
 */
export function readAllowPolicy(call: QueueCall, text: string): Allowed {
  if (text === "") return { redrivePermission: null, deadLetterSources: [] };
  const cannot = "Amazon SQS can't create the redrive allow policy";
  const policy = AllowPolicy.safeParse(jsonIn(text)).data;
  if (!policy) throw invalidAttributeValue("RedriveAllowPolicy", `${cannot}, as it’s in an unsupported format.`);
  const invalid = (reason: string): SqsError => invalidValue("RedriveAllowPolicy", text, `${cannot}. ${reason}`);
  const { redrivePermission: permission, sourceQueueArns: arns } = policy;
  if (permission !== "byQueue" && arns.length > 0)
    throw invalid("To specify one or more source queue ARNs, you must set redrivePermission to byQueue.");
  if (permission === "byQueue" && arns.length === 0)
    throw invalid(
      "When you specify the byQueue permission type, you must also specify one or more sourceQueueArns values.",
    );
  if (arns.length > MAX_DEAD_LETTER_SOURCES)
    throw invalid(`The maximum number of source queue ARNs you can specify is ${MAX_DEAD_LETTER_SOURCES}.`);
  const deadLetterSources = arns.map((arn) => {
    const source = queueOfArn(call, arn);
    if (!source) throw invalid("Each source must be the ARN of a queue of this account.");
    return source.name;
  });
  return { redrivePermission: permission, deadLetterSources };
}
