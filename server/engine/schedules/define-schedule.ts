import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Lookup } from "../../catalog/kinds.ts";
import { requireReference } from "../../catalog/missing.ts";
import { ALL_CUSTOMERS, parseAddress } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { ScheduleSettings } from "../../catalog/settings/schedule.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { invalidInput, Refusal } from "../../platform/errors.ts";
import { BatchMessage } from "../queues/batch-message.ts";
import { requireReplyTo, requireWayBack } from "../routing/require-reply-to.ts";
import { requireSend } from "../routing/require-send.ts";
import { checkTiming } from "./check-timing.ts";
import { ownHeaders, scheduledMessage } from "./scheduled-message.ts";

export const ScheduleInput = ScheduleSettings.extend(ManagerRef.shape);
export type ScheduleInput = z.infer<typeof ScheduleInput>;

/** Its messages are put with no token, so whoever saves or runs it must be allowed to put them. */
export function requireSender(lookup: Lookup, scope: Scope, manager: string, settings: ScheduleSettings): void {
  requireSend(lookup, scope, manager, settings.queue);
  requireReplyTo(lookup, scope, { name: settings.queue, manager }, settings);
}

/** The message must be one that a sender could put, even with every header that the schedule adds. */
function checkMessage(name: string, settings: ScheduleSettings, now: number): void {
  const fullest = { time: now, skipped: Number.MAX_SAFE_INTEGER, by: "" };
  const own = Object.keys(ownHeaders(name, fullest));
  const taken = Object.keys(settings.headers).find((header) => own.includes(header.toLowerCase()));
  if (taken) throw new Refusal("invalid_request", `headers: the schedule itself sets "${taken}"`, { field: "headers" });
  const { error } = BatchMessage.safeParse(scheduledMessage(name, settings, fullest));
  if (!error) return;
  const refusal = invalidInput(error);
  if (refusal.details.field === "headers") refusal.message += `, counting the ${own.length} that the schedule can add`;
  throw refusal;
}

export function defineSchedule(draft: Draft, { name, manager, ...given }: ScheduleInput): void {
  draft.scope.require("manage");
  requireSender(draft, draft.scope, manager, given);
  const settings = { ...given, ...checkTiming(given, draft.now) };
  checkMessage(name, settings, draft.now);
  // Only new names must exist, so that a schedule whose queue or customer has gone can still be disabled.
  const before = draft.find("schedule", name, manager)?.settings;
  const queue = parseAddress(settings.queue, manager);
  if (queue.manager === manager && settings.queue !== before?.queue) requireReference(draft, "queue", queue, "queue");
  const { customer, replyTo, acknowledge } = settings;
  if (replyTo && acknowledge.length > 0 && (replyTo !== before?.replyTo || before.acknowledge.length === 0))
    requireWayBack(draft, { name: settings.queue, manager }, replyTo);
  if (customer && customer !== ALL_CUSTOMERS && customer !== before?.customer)
    requireReference(draft, "customer", { name: customer }, "customer");
  draft.put("schedule", { name, manager }, settings);
}

export function deleteSchedule(draft: Draft, ref: ManagerRef): void {
  draft.scope.require("manage");
  draft.remove("schedule", ref);
}
