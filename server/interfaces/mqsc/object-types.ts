import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { defineManager, ManagerInput } from "../../catalog/managers/define-manager.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { MQTMC2_PLACE } from "../../catalog/settings/process.ts";
import { type QueueSettings, Triggering } from "../../catalog/settings/queue.ts";
import { ChannelInput, defineChannel, deleteChannel } from "../../delivery/channels/define-channel.ts";
import { defineEndpoint } from "../../delivery/endpoints/define-endpoint.ts";
import { deleteEndpoint } from "../../delivery/endpoints/delete-endpoint.ts";
import { EndpointInput } from "../../delivery/endpoints/endpoint-input.ts";
import { usersOf } from "../../delivery/endpoints/endpoint-users.ts";
import { defineProcess, deleteProcess, ProcessInput } from "../../delivery/programs/define-process.ts";
import { defineQueue, deleteQueue, QueueInput } from "../../engine/queues/define-queue.ts";
import { invalidField, Refusal } from "../../platform/errors.ts";
import { ATTRIBUTES } from "./attributes.ts";
import { joinCommandLine, splitCommandLine } from "./command-line.ts";
import { type Fields, inputOf, type ObjectType } from "./object-type.ts";
import { SKIPPED } from "./skipped-attributes.ts";
import { isTopicObject, SUB, TOPIC } from "./topic-types.ts";

export const SHARED_NAMES = "Topics and queues share their names here.";

const TRIGGERING = "triggering.";
/** In MQSC every local queue has trigger attributes, off until TRIGGER, and `depth` must be enabled again by hand. */
const UNTRIGGERED = Triggering.parse({ enabled: false, rearm: "manual" });

function triggeringFields(triggering: Triggering): Fields {
  return Object.fromEntries(Object.entries(triggering).map(([key, value]) => [TRIGGERING + key, value]));
}

function queueInput(ref: ManagerRef, { targetType: _, ...fields }: Fields): z.output<typeof QueueInput> {
  const settings: Fields = {};
  const triggering: Fields = { ...UNTRIGGERED };
  for (const [key, value] of Object.entries(fields)) {
    if (key.startsWith(TRIGGERING)) triggering[key.slice(TRIGGERING.length)] = value;
    else settings[key] = value;
  }
  if (settings.order === "fifo" && triggering.minPriority) triggering.fifoUsesDefaultPriority = true;
  else delete triggering.fifoUsesDefaultPriority;
  if (!isDeepStrictEqual(triggering, UNTRIGGERED)) settings.triggering = triggering;
  return inputOf(QueueInput, settings, ref);
}

function saveQueue(draft: Draft, ref: ManagerRef, fields: Fields): void {
  const input = queueInput(ref, fields);
  // LIKE hands a backout queue its own name, and a blank RQMNAME means this manager.
  if (input.backoutQueue === ref.name) input.backoutQueue = null;
  if (input.type === "remote") input.remoteManager ??= ref.manager;
  // An alias always has a target. One that stands for itself leads nowhere, which is what a blank TARGET means.
  if (input.type === "alias") input.target ??= ref.name;
  const target = input.target === ref.name ? undefined : draft.find("queue", input.target ?? "", ref.manager);
  if (fields.targetType === "TOPIC" && target && !isTopicObject(target)) {
    const message = `targetType: "${target.name}" is a queue. ${SHARED_NAMES}`;
    throw new Refusal("conflict", message, { field: "targetType" });
  }
  defineQueue(draft, input);
}

function queueType(type: "local" | "remote" | "alias"): ObjectType {
  return {
    kind: "queue",
    attributes: ATTRIBUTES[type],
    skipped: SKIPPED[type],
    initial: { type },
    fieldsOf(lookup, entry) {
      const { triggering, ...settings } = entry.settings as QueueSettings;
      const target = settings.target === entry.name ? null : settings.target;
      const targetType = target && isTopicObject(lookup.find("queue", target, entry.manager)) ? "TOPIC" : "QUEUE";
      return {
        ...settings,
        target,
        ...(type === "alias" && { targetType }),
        ...triggeringFields(triggering ?? UNTRIGGERED),
      };
    },
    settingsOf: queueInput,
    save: saveQueue,
    remove: deleteQueue,
  };
}

const IS_URL = /^https?:\/\//i;

/** Endpoints belong to the whole tenant, so the one that a URL in APPLICID stands for carries the manager's name. */
export function ownEndpoint({ name, manager }: ManagerRef): string {
  return `mqsc.${manager}.${name}`;
}

/** Names may hold dots, so B.C on A and C on A.B would share an endpoint, and each would change the other's URL. */
function refuseSharedEndpoint(draft: Draft, ref: ManagerRef): void {
  const name = ownEndpoint(ref);
  const owner = usersOf(draft, name).find(
    (user) => user.kind === "process" && user.manager !== ref.manager && ownEndpoint(user) === name,
  );
  if (!owner) return;
  const message = `commandLine: the endpoint "${name}" belongs to the process "${owner.name}" on "${owner.manager}". Rename one of the two.`;
  throw new Refusal("conflict", message, { field: "commandLine" });
}

function dropUnusedEndpoint(draft: Draft, ref: ManagerRef): void {
  const name = ownEndpoint(ref);
  if (draft.find("endpoint", name) && usersOf(draft, name).length === 0) deleteEndpoint(draft, { name });
}

function processInput(ref: ManagerRef, { commandLine, ...fields }: Fields): z.output<typeof ProcessInput> {
  const input = inputOf(ProcessInput, fields, ref);
  if (typeof commandLine !== "string") return input;
  const [program, ...leading] = IS_URL.test(commandLine) ? [commandLine] : splitCommandLine(commandLine);
  if (leading.length === 0) return inputOf(ProcessInput, { ...input, program }, ref);
  return inputOf(
    ProcessInput,
    { ...input, program, args: [...leading, MQTMC2_PLACE, ...input.args], mqtmc2: true },
    ref,
  );
}

function saveProcess(draft: Draft, ref: ManagerRef, fields: Fields): void {
  const input = processInput(ref, fields);
  const url = input.program;
  if (url && IS_URL.test(url)) {
    refuseSharedEndpoint(draft, ref);
    const name = ownEndpoint(ref);
    const kept = draft.find("endpoint", name)?.settings;
    const endpoint = EndpointInput.safeParse({ ...kept, name, url });
    if (!endpoint.success) {
      throw invalidField("commandLine", `${endpoint.error.issues[0]?.message}`);
    }
    defineEndpoint(draft, endpoint.data);
    defineProcess(draft, { ...input, endpoint: name, program: null });
  } else {
    defineProcess(draft, url ? { ...input, endpoint: null } : input);
    dropUnusedEndpoint(draft, ref);
  }
}

const PROCESS: ObjectType = {
  kind: "process",
  attributes: ATTRIBUTES.process,
  skipped: SKIPPED.process,
  initial: { mqtmc2: true },
  fieldsOf(lookup, entry) {
    const { program, args, ...settings } = (entry as Entry<"process">).settings;
    const own = settings.endpoint === ownEndpoint(entry) && lookup.find("endpoint", settings.endpoint);
    if (own) return { ...settings, args, endpoint: null, commandLine: own.settings.url };
    const at = program && settings.mqtmc2 ? args.indexOf(MQTMC2_PLACE) : -1;
    const commandLine = program && joinCommandLine([program, ...args.slice(0, Math.max(at, 0))]);
    return { ...settings, args: args.slice(at + 1), commandLine };
  },
  settingsOf: processInput,
  save: saveProcess,
  remove(draft, ref) {
    deleteProcess(draft, ref);
    dropUnusedEndpoint(draft, ref);
  },
};

const CHANNEL: ObjectType = {
  kind: "channel",
  attributes: ATTRIBUTES.channel,
  skipped: SKIPPED.channel,
  initial: {},
  fieldsOf: (_, { settings }) => settings,
  settingsOf: (ref, fields) => inputOf(ChannelInput, fields, ref),
  save: (draft, ref, fields) => defineChannel(draft, inputOf(ChannelInput, fields, ref)),
  remove: deleteChannel,
};

const QMGR: ObjectType = {
  kind: "manager",
  attributes: ATTRIBUTES.manager,
  skipped: SKIPPED.manager,
  initial: {},
  fieldsOf: (_, { settings }) => settings,
  settingsOf: ({ name }, fields) => inputOf(ManagerInput, fields, { name }),
  save: (draft, { name }, fields) => defineManager(draft, inputOf(ManagerInput, fields, { name })),
};

export const OBJECT_TYPES = {
  QLOCAL: queueType("local"),
  QREMOTE: queueType("remote"),
  QALIAS: queueType("alias"),
  TOPIC,
  SUB,
  PROCESS,
  CHANNEL,
  QMGR,
};

export type TypeName = keyof typeof OBJECT_TYPES;

export function isTypeName(type: string): type is TypeName {
  return Object.hasOwn(OBJECT_TYPES, type);
}

const QUEUE_TYPES = {
  local: "QLOCAL",
  transmission: "QLOCAL",
  remote: "QREMOTE",
  alias: "QALIAS",
  topic: "TOPIC",
} as const;

export function typeNameOf(entry: Entry): TypeName {
  const { kind, settings } = entry;
  if (isTopicObject(entry)) return "TOPIC";
  if (kind === "subscription") return "SUB";
  if (kind === "queue") return QUEUE_TYPES[(settings as QueueSettings).type];
  return kind === "process" ? "PROCESS" : kind === "channel" ? "CHANNEL" : "QMGR";
}
