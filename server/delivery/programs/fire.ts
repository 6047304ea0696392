import type { Definition } from "../../catalog/kinds.ts";
import { MQTMC2_PLACE } from "../../catalog/settings/process.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import type { DeliveryData } from "../../engine/messages/delivery-data.ts";
import { BUILT_IN } from "../../engine/messages/delivery-data.ts";
import { enqueue } from "../../engine/messages/enqueue.ts";
import { type Command, type Message, newMessageId } from "../../engine/messages/message.ts";
import { COPY_BUDGET } from "../../engine/messages/route-to.ts";
import type { FiringCause, TriggeringType } from "../../engine/messages/triggering-steps.ts";
import type { LastFiring } from "./memory.ts";
import type { TriggerMessageHandler } from "./serve-trigger-messages.ts";
import type { Setup } from "./setup.ts";
import { mqtmc2, type TriggerMessage } from "./trigger-message.ts";

/** A trigger message gets this part of its message's copy budget, so that forwarding it back cannot double at each hop. */
const BUDGET_SHARE = 1 / 16;

export interface Firing {
  cause: FiringCause;
  count: number;
  /** The message that fired it. */
  delivery: Delivery;
}

function commandOf({ process }: Setup, content: TriggerMessage): Command | undefined {
  const { program, args = [], timeoutSeconds, mqtmc2: wanted } = process?.settings ?? {};
  if (!program) return undefined;
  const at = args.indexOf(MQTMC2_PLACE);
  const before = args.slice(0, Math.max(at, 0));
  return {
    program,
    args: wanted ? [...before, mqtmc2(content, [program, ...before].join(" ")), ...args.slice(at + 1)] : args,
    timeoutSeconds: timeoutSeconds ?? 0,
    retryDelaysSeconds: [],
    origin: { manager: content.manager, queue: content.queue, triggering: content.type },
  };
}

function dataOf({ process, endpoint }: Setup, { data }: Delivery): DeliveryData {
  const call = process && endpoint && { trigger: process.id, rule: endpoint.id, version: BUILT_IN };
  return {
    hops: (data.hops ?? 0) + 1,
    budget: Math.floor((data.budget ?? COPY_BUDGET) * BUDGET_SHARE),
    actions: call && [{ ...call, status: "pending", copies: 0, attempts: 0, failures: 0 }],
  };
}

/** Makes the trigger message, and gives it to a monitor in the server or puts it on the initiation queue. */
export function fire(
  ledger: Ledger,
  handlers: TriggerMessageHandler[],
  setup: Setup,
  { cause, count, delivery }: Firing,
): LastFiring {
  const { queue, process, triggering } = setup;
  const { tenantId, manager } = queue;
  const target = setup.initiationQueue as Definition<"queue">;
  const type = setup.type as TriggeringType;
  const { userData = "", environmentData = "" } = process?.settings ?? {};
  const content: TriggerMessage = {
    ...{ manager, queue: queue.name, process: process?.name ?? null },
    ...{ triggerData: triggering.data, userData, environmentData, type, count },
  };
  const id = newMessageId(ledger.now);
  const priority = target.settings.defaultPriority;
  const message: Message = {
    id,
    label: `Trigger event on ${queue.name}`,
    correlationId: null,
    group: null,
    body: Buffer.from(JSON.stringify(content)),
    properties: {
      ...{ queueId: target.id, sentAt: ledger.now, source: manager, priority },
      contentType: "application/json",
      class: "trigger",
      parent: { id: delivery.messageId, relation: "triggerEvent" },
      command: commandOf(setup, content),
    },
  };
  ledger.record(delivery, {
    ...{ type: "triggerEvent", triggering: type, cause, count },
    ...{ process: process?.name, to: target.id, child: id },
  });
  ledger.store(tenantId, message);

  const last = { at: ledger.now, cause, messageId: delivery.messageId, triggerMessageId: id };
  if (handlers.some((handler) => handler(ledger, target, content))) {
    ledger.record({ tenantId, queueId: target.id, messageId: id }, { type: "consumed", by: "monitor" }, true);
    return last;
  }
  const arrival = { messageId: id, priority, size: message.body.length, group: null, data: dataOf(setup, delivery) };
  return { ...last, queued: { queueId: target.id, seq: enqueue(ledger, target, arrival).seq } };
}
