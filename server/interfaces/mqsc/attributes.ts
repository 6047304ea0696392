import { DEAD_LETTER_QUEUE } from "../../catalog/names.ts";
import { SHORTEST_TRIGGER_INTERVAL } from "../../catalog/settings/manager.ts";
import { CommandError, excerpt, type Parameter, soleValue } from "./command.ts";

/** How an MQSC attribute stands for one setting, in both directions. */
export interface Attribute {
  /** The setting's dotted path. */
  field: string;
  read(parameter: Parameter): unknown;
  /** Without `show`, the attribute is another spelling of one that is shown. */
  show?(value: unknown): string;
}

/** The settings that the parameters give, by their dotted paths. */
export function givenFields(
  parameters: Iterable<Parameter>,
  attributes: Record<string, Attribute>,
): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const parameter of parameters) {
    const attribute = attributes[parameter.name];
    if (attribute) fields[attribute.field] = attribute.read(parameter);
  }
  return fields;
}

const LARGEST = 999_999_999;
export const IBM_DEAD_LETTER_QUEUE = "SYSTEM.DEAD.LETTER.QUEUE";

const plainly = (value: unknown): string => String(value ?? "");

function text(field: string): Attribute {
  return { field, read: soleValue, show: plainly };
}

/** Blank is none. */
function optional(field: string): Attribute {
  return { field, read: (parameter) => soleValue(parameter) || null, show: plainly };
}

function queueName(field: string, blank: string | null = null): Attribute {
  const read = (parameter: Parameter): string | null => {
    const name = soleValue(parameter);
    return name === IBM_DEAD_LETTER_QUEUE ? DEAD_LETTER_QUEUE : name || blank;
  };
  return { field, read, show: plainly };
}

function wholeNumber(parameter: Parameter): number {
  const value = soleValue(parameter);
  if (/^\d+$/.test(value) && Number(value) <= LARGEST) return Number(value);
  throw new CommandError(
    parameter,
    `${parameter.name} must be a whole number up to ${LARGEST}, not "${excerpt(value)}".`,
  );
}

function count(field: string): Attribute {
  return { field, read: wholeNumber, show: plainly };
}

function choice(field: string, meanings: Record<string, unknown>): Attribute {
  const choices = new Map(Object.entries(meanings));
  const read = (parameter: Parameter): unknown => {
    const value = soleValue(parameter).toUpperCase();
    if (choices.has(value)) return choices.get(value);
    const allowed = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(choices.keys());
    throw new CommandError(parameter, `${parameter.name} must be ${allowed}, not "${excerpt(value)}".`);
  };
  return { field, read, show: (value) => [...choices].find(([, meaning]) => meaning === value)?.[0] ?? "" };
}

function keyword(field: string, ...keywords: string[]): Attribute {
  return choice(field, Object.fromEntries(keywords.map((it) => [it, it])));
}

/** Nothing is inherited along the tree of topics, so ASPARENT is the default. */
function orAsParent(attribute: Attribute): Attribute {
  const read = (parameter: Parameter): unknown =>
    soleValue(parameter).toUpperCase() === "ASPARENT" ? undefined : attribute.read(parameter);
  return { ...attribute, read };
}

function flag(field: string, meaning: boolean): Attribute {
  const read = (parameter: Parameter): boolean => {
    if (parameter.values) throw new CommandError(parameter, `${parameter.name} takes no value.`);
    return meaning;
  };
  return { field, read };
}

const TRIGINT: Attribute = {
  field: "triggerInterval",
  read(parameter) {
    const milliseconds = wholeNumber(parameter);
    if (milliseconds === LARGEST) return undefined;
    return milliseconds / 1000 < SHORTEST_TRIGGER_INTERVAL ? 0 : milliseconds / 1000;
  },
  show: (seconds) => String(Math.round(Number(seconds) * 1000)),
};

const DESCR = text("description");
const PERMITTED = { ENABLED: true, DISABLED: false };
const anyQueue = { DESCR, PUT: choice("putEnabled", PERMITTED), DEFPRTY: count("defaultPriority") };
const GET = choice("receiveEnabled", PERMITTED);

export const ATTRIBUTES = {
  local: {
    ...anyQueue,
    GET,
    USAGE: choice("type", { NORMAL: "local", XMITQ: "transmission" }),
    MSGDLVSQ: choice("order", { PRIORITY: "priority", FIFO: "fifo" }),
    MAXDEPTH: count("maxDepth"),
    BOTHRESH: count("backoutThreshold"),
    BOQNAME: queueName("backoutQueue"),
    TRIGGER: { ...flag("triggering.enabled", true), show: (enabled: unknown) => (enabled ? "YES" : "NO") },
    NOTRIGGER: flag("triggering.enabled", false),
    TRIGTYPE: choice("triggering.type", { FIRST: "first", EVERY: "every", DEPTH: "depth", NONE: "none" }),
    TRIGDPTH: count("triggering.depth"),
    TRIGMPRI: count("triggering.minPriority"),
    TRIGDATA: text("triggering.data"),
    PROCESS: optional("triggering.process"),
    // Blank is none. Left out, it is null, which is the default initiation queue.
    INITQ: text("triggering.initiationQueue"),
  },
  remote: {
    ...anyQueue,
    RNAME: optional("remoteQueue"),
    RQMNAME: optional("remoteManager"),
    XMITQ: optional("transmissionQueue"),
  },
  alias: { ...anyQueue, GET, TARGET: queueName("target"), TARGTYPE: keyword("targetType", "QUEUE", "TOPIC") },
  topic: {
    DESCR,
    TOPICSTR: text("topicString"),
    PUB: orAsParent(anyQueue.PUT),
    DEFPRTY: orAsParent(anyQueue.DEFPRTY),
  },
  subscription: {
    TOPICOBJ: optional("topicObject"),
    TOPICSTR: text("topicString"),
    WSCHEMA: keyword("scheme", "TOPIC", "CHAR"),
    SELECTOR: text("selector"),
    DEST: queueName("destination"),
    DESTQMGR: optional("destinationManager"),
  },
  process: { DESCR, APPLICID: optional("commandLine"), USERDATA: text("userData"), ENVRDATA: text("environmentData") },
  channel: {
    DESCR,
    CHLTYPE: choice("type", { SDR: "sender", RCVR: "receiver" }),
    XMITQ: optional("transmissionQueue"),
    CONNAME: text("connectionName"),
    BATCHSZ: count("batchSize"),
    DISCINT: count("disconnectInterval"),
    SHORTRTY: count("shortRetries"),
    SHORTTMR: count("shortRetryInterval"),
    LONGRTY: count("longRetries"),
    LONGTMR: count("longRetryInterval"),
  },
  manager: {
    DESCR,
    DEADQ: queueName("deadLetterQueue", DEAD_LETTER_QUEUE),
    DEFXMITQ: optional("defaultTransmissionQueue"),
    TRIGINT,
  },
} satisfies Record<string, Record<string, Attribute>>;
