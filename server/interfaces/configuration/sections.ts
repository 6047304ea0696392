import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Kind } from "../../catalog/kinds.ts";
import { defineManager, ManagerInput } from "../../catalog/managers/define-manager.ts";
import { deleteManager } from "../../catalog/managers/delete-manager.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { ChannelInput, defineChannel, deleteChannel } from "../../delivery/channels/define-channel.ts";
import { defineEndpoint } from "../../delivery/endpoints/define-endpoint.ts";
import { deleteEndpoint } from "../../delivery/endpoints/delete-endpoint.ts";
import { EndpointInput } from "../../delivery/endpoints/endpoint-input.ts";
import { defineProcess, deleteProcess, ProcessInput } from "../../delivery/programs/define-process.ts";
import { defineRule, deleteRule, RuleInput } from "../../delivery/rules/define-rule.ts";
import { CustomerInput, defineCustomer, deleteCustomer } from "../../delivery/topics/define-customer.ts";
import {
  defineSubscription,
  deleteSubscription,
  SubscriptionInput,
} from "../../delivery/topics/define-subscription.ts";
import { defineTrigger, deleteTrigger, TriggerInput } from "../../delivery/triggers/define-trigger.ts";
import { defineQueue, deleteQueue, QueueInput } from "../../engine/queues/define-queue.ts";
import { defineSchedule, deleteSchedule, ScheduleInput } from "../../engine/schedules/define-schedule.ts";
import { AlertInput, defineAlert, deleteAlert } from "../../health/alerts/define-alert.ts";
import { defineSource, deleteSource, SourceInput } from "../sources/define-source.ts";

/** How objects of one kind are made from the input of their PUT, and removed. */
export interface Section {
  key: string;
  kind: Kind;
  input: z.ZodObject;
  define(draft: Draft, input: object): unknown;
  remove(draft: Draft, ref: ManagerRef): void;
  /** The fields that hold secrets, as dotted paths. */
  secrets: string[];
}

function section<Input extends z.ZodObject>(
  key: string,
  kind: Kind,
  input: Input,
  define: (draft: Draft, input: z.output<Input>) => unknown,
  remove: Section["remove"],
  secrets: string[] = [],
): Section {
  return { key, kind, input, define: define as Section["define"], remove, secrets };
}

const CREDENTIALS = ["auth.password", "auth.token", "auth.value", "auth.clientSecret", "clientCertificate.key"];
const ENDPOINT_SECRETS = ["secret", ...CREDENTIALS];

/** One for each kind, in an order in which each refers only to earlier ones. */
export const SECTIONS: Section[] = [
  section("managers", "manager", ManagerInput, defineManager, deleteManager),
  section("queues", "queue", QueueInput, defineQueue, deleteQueue),
  section("endpoints", "endpoint", EndpointInput, defineEndpoint, deleteEndpoint, ENDPOINT_SECRETS),
  section("rules", "rule", RuleInput, defineRule, deleteRule),
  section("triggers", "trigger", TriggerInput, defineTrigger, deleteTrigger),
  section("processes", "process", ProcessInput, defineProcess, deleteProcess),
  section("channels", "channel", ChannelInput, defineChannel, deleteChannel),
  section("sources", "source", SourceInput, defineSource, deleteSource, ["secret"]),
  section("alerts", "alert", AlertInput, defineAlert, deleteAlert),
  section("customers", "customer", CustomerInput, defineCustomer, deleteCustomer),
  section(
    "subscriptions",
    "subscription",
    // Stored settings can be given as they are, although `switchedOff` is only Signalbox's to set.
    SubscriptionInput.strip(),
    defineSubscription,
    deleteSubscription,
    ENDPOINT_SECRETS.map((path) => `webhook.${path}`),
  ),
  section("schedules", "schedule", ScheduleInput, defineSchedule, deleteSchedule),
];
