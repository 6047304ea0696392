import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { CHANNEL_INITIATION_QUEUE, DEFAULT_INITIATION_QUEUE } from "../../catalog/names.ts";
import { channelStatuses } from "../../delivery/channels/channel-status.ts";
import { Refusal } from "../../platform/errors.ts";
import { type Command, CommandError, soleValue } from "./command.ts";
import { defaultEntry, isDefaultObject } from "./default-objects.ts";
import { objectOf, refOf, requireKeywords } from "./define-object.ts";
import { isTypeName, OBJECT_TYPES, typeNameOf } from "./object-types.ts";
import type { Outcome } from "./report.ts";
import type { Session } from "./session.ts";
import { STATUS_KEYWORDS } from "./skipped-attributes.ts";
import { TYPE_SYNONYMS } from "./vocabulary.ts";
import { matchesGeneric, readWhere } from "./where.ts";

/** Twice the objects that a tenant may have by default. Searching counts a hundredth as much as showing. */
const MOST_DISPLAYED = 200_000;

type Shown = Record<string, string>;

const SUBJECTS = {
  QUEUE: ["QLOCAL", "QREMOTE", "QALIAS"],
  QSTATUS: ["QLOCAL"],
  CHSTATUS: ["CHANNEL"],
} as const;

const NAME_KEYWORDS: Record<string, string> = {
  queue: "QUEUE",
  process: "PROCESS",
  channel: "CHANNEL",
  manager: "QMNAME",
};
/** Shown whichever attributes are asked for, as is the name, which comes first. */
const IDENTIFYING = ["TYPE", "CHLTYPE", "STATUS"];

function typesOf({ type }: Command): readonly (keyof typeof OBJECT_TYPES)[] {
  return isTypeName(type) ? [type] : SUBJECTS[type as keyof typeof SUBJECTS];
}

export function isDisplayable(type: string): boolean {
  return isTypeName(type) || Object.hasOwn(SUBJECTS, type);
}

function spend(session: Session, objects: number): void {
  session.objectsDisplayed += objects;
  if (session.objectsDisplayed <= MOST_DISPLAYED) return;
  throw new Refusal("too_large", `One script can display ${MOST_DISPLAYED} objects. Name fewer, or split the script.`);
}

function matching(session: Session, draft: Draft, command: Command): Entry[] {
  const ref = refOf(command, session.manager);
  const types = typesOf(command);
  const { kind } = OBJECT_TYPES[types[0] ?? "QLOCAL"];
  if (isDefaultObject(ref.name, types)) return [defaultEntry(draft, ref)];
  if (!ref.name.endsWith("*")) return [types.length > 1 ? draft.get(kind, ref) : objectOf(draft, types[0] ?? "", ref)];
  spend(session, 0);
  const all = draft.all(kind);
  spend(session, all.length / 100);
  return all
    .filter((it) => it.manager === ref.manager && matchesGeneric(ref.name, it.name) && types.includes(typeNameOf(it)))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

function attributesOf(draft: Draft, entry: Entry): Shown {
  const type = OBJECT_TYPES[typeNameOf(entry)];
  const fields = type.fieldsOf(draft, entry);
  const shown: Shown = {};
  for (const [keyword, { field, show }] of Object.entries(type.attributes))
    if (show) shown[keyword] = show(fields[field]);
  const { type: queueType, "triggering.enabled": triggers, "triggering.initiationQueue": named } = fields;
  if (triggers && named === null)
    shown.INITQ = queueType === "transmission" ? CHANNEL_INITIATION_QUEUE : DEFAULT_INITIATION_QUEUE;
  return shown;
}

async function showQueues(session: Session, draft: Draft, command: Command, queues: Entry[]): Promise<Shown[]> {
  const states = await session.depths(queues.map(({ name }) => name));
  return queues.map((queue) => {
    const state = states.get(queue.name);
    const depth = { CURDEPTH: String(state?.depth ?? 0) };
    if (command.type === "QSTATUS")
      return { QUEUE: queue.name, TYPE: "QUEUE", ...depth, UNCOM: String(state?.leased || "NO") };
    const TYPE = typeNameOf(queue);
    return { QUEUE: queue.name, TYPE, ...(TYPE === "QLOCAL" && depth), ...attributesOf(draft, queue) };
  });
}

async function showStatuses({ caller, manager }: Session, draft: Draft, channels: Entry[]): Promise<Shown[]> {
  const stored = channels.flatMap(({ name }) => caller.catalog.find("channel", name, manager) ?? []);
  const found = await channelStatuses(caller.services, caller.catalog, stored);
  const statuses = new Map(found.map(({ channel, status }) => [channel.name, status]));
  return channels.map((channel) => {
    const { CHLTYPE = "", XMITQ = "", CONNAME = "" } = attributesOf(draft, channel);
    const status = statuses.get(channel.name);
    const figures = status && {
      RQMNAME: status.remoteManager ?? "",
      MSGS: String(status.transferred),
      XQMSGSA: String(status.depth),
      INDOUBT: status.inDoubt ? "YES" : "NO",
      SHORTRTS: String(status.shortRetriesLeft),
      LONGRTS: String(status.longRetriesLeft),
    };
    const STATUS = status?.state.toUpperCase() ?? "INACTIVE";
    return { CHANNEL: channel.name, CHLTYPE, STATUS, XMITQ, CONNAME, ...figures };
  });
}

function show(session: Session, draft: Draft, command: Command, entries: Entry[]): Promise<Shown[]> | Shown[] {
  if (command.type === "CHSTATUS") return showStatuses(session, draft, entries);
  if (entries[0]?.kind === "queue") return showQueues(session, draft, command, entries);
  return entries.map((entry) => ({ [NAME_KEYWORDS[entry.kind] ?? ""]: entry.name, ...attributesOf(draft, entry) }));
}

/** TYPE, CHLTYPE and the like select objects when they have a value. */
function selectionOf({ type, parameters }: Command, known: string[]): ((shown: Shown) => boolean)[] {
  return [...parameters.values()].flatMap((parameter) => {
    if (parameter.name === "WHERE") {
      const { keyword, holds } = readWhere(parameter);
      if (!known.includes(keyword))
        throw new CommandError(parameter, `DISPLAY ${type} has no such attribute for WHERE.`);
      return (shown: Shown) => shown[keyword] !== undefined && holds(shown[keyword]);
    }
    const wanted = parameter.values && soleValue(parameter);
    if (!wanted || wanted === "ALL" || type === "QSTATUS") return [];
    const keyword = parameter.name === "TYPE" && type === "CHANNEL" ? "CHLTYPE" : parameter.name;
    const pattern = keyword === "TYPE" ? (TYPE_SYNONYMS.get(wanted) ?? wanted) : wanted;
    return (shown: Shown) => matchesGeneric(pattern, shown[keyword] ?? "");
  });
}

export async function displayObjects(command: Command, session: Session): Promise<Outcome> {
  session.caller.scope.require("peek");
  const attributes = typesOf(command).flatMap((type) => [
    ...Object.keys(OBJECT_TYPES[type].attributes),
    ...OBJECT_TYPES[type].skipped,
  ]);
  const known = [...Object.values(NAME_KEYWORDS), ...IDENTIFYING, ...attributes, ...STATUS_KEYWORDS, "ALL", "WHERE"];
  requireKeywords(command, known);
  const selection = selectionOf(command, known);
  const draft = await session.settled();
  const entries = matching(session, draft, command);
  spend(session, entries.length);
  const found = (await show(session, draft, command, entries)).filter((it) => selection.every((holds) => holds(it)));
  const { parameters } = command;
  const asked = [...parameters.values()].filter(({ values }) => !values).map(({ name }) => name);
  const filtered = parameters.get("WHERE")?.values?.[0];
  const brief = command.name.endsWith("*") && !command.type.endsWith("STATUS");
  const showsAll = parameters.has("ALL") || (asked.length === 0 && !brief);
  const isShown = (keyword: string): boolean =>
    showsAll || IDENTIFYING.includes(keyword) || asked.includes(keyword) || keyword === filtered;
  const objects = found.map((shown) =>
    Object.fromEntries(Object.entries(shown).filter(([keyword], index) => index === 0 || isShown(keyword))),
  );
  return { outcome: "done", message: `${objects.length} found.`, objects };
}
