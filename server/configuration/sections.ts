import type { z } from "zod";
import { AlertInput, defineAlert, deleteAlert } from "../alerts/define-alert.ts";
import type { Draft } from "../catalog/draft.ts";
import type { Kind } from "../catalog/kinds.ts";
import type { ManagerRef } from "../catalog/refs.ts";
import { ChannelInput, defineChannel, deleteChannel } from "../channels/define-channel.ts";
import { defineEndpoint, EndpointInput } from "../endpoints/define-endpoint.ts";
import { deleteEndpoint } from "../endpoints/delete-endpoint.ts";
import { defineManager, ManagerInput } from "../managers/define-manager.ts";
import { deleteManager } from "../managers/delete-manager.ts";
import { defineProcess, deleteProcess, ProcessInput } from "../processes/define-process.ts";
import { defineQueue, deleteQueue, QueueInput } from "../queues/define-queue.ts";
import { defineRule, deleteRule, RuleInput } from "../rules/define-rule.ts";
import { defineSource, deleteSource, SourceInput } from "../sources/define-source.ts";
import { defineTrigger, deleteTrigger, TriggerInput } from "../triggers/define-trigger.ts";

/** One list of a configuration file. An item is the input of that kind's PUT. */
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

const CREDENTIALS = ["auth.password", "auth.token", "auth.value"];

/** In an order in which each refers only to earlier ones. */
export const SECTIONS: Section[] = [
  section("managers", "manager", ManagerInput, defineManager, deleteManager),
  section("queues", "queue", QueueInput, defineQueue, deleteQueue),
  section("endpoints", "endpoint", EndpointInput, defineEndpoint, deleteEndpoint, ["secret", ...CREDENTIALS]),
  section("rules", "rule", RuleInput, defineRule, deleteRule),
  section("triggers", "trigger", TriggerInput, defineTrigger, deleteTrigger),
  section("processes", "process", ProcessInput, defineProcess, deleteProcess),
  section("channels", "channel", ChannelInput, defineChannel, deleteChannel),
  section("sources", "source", SourceInput, defineSource, deleteSource, ["secret"]),
  section("alerts", "alert", AlertInput, defineAlert, deleteAlert),
];
