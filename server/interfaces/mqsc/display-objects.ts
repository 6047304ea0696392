import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { channelStatuses } from "../../delivery/channels/channel-status.ts";
import { Refusal } from "../../platform/errors.ts";
import { jsonBlob } from "../api/json-blob.ts";
import { runOnCopy } from "../configuration/catalog-copy.ts";
import { configured } from "../configuration/customers-part.ts";
import { pagesOf } from "../configuration/states-of.ts";
import { type Command, CommandError, soleValue } from "./command.ts";
import { defaultEntry, isDefaultObject } from "./default-objects.ts";
import { objectOf, refOf, requireKeywords } from "./define-object.ts";
import { isTypeName, OBJECT_TYPES, typeNameOf } from "./object-types.ts";
import type { Outcome } from "./report.ts";
import type { Session } from "./session.ts";
import { type Figures, IDENTIFYING, NAME_KEYWORDS, showing, showObjects } from "./show-objects.ts";
import { STATUS_KEYWORDS } from "./skipped-attributes.ts";
import { isTopicObject } from "./topic-types.ts";
import { matchesGeneric, readWhere } from "./where.ts";

/** Twice the objects that a tenant may have by default. Searching counts a hundredth as much as showing. */
const MOST_DISPLAYED = 200_000;
/** So many are shown in less time than it takes to copy them for a thread. */
const FEW = 20;

const SUBJECTS = {
  QUEUE: ["QLOCAL", "QREMOTE", "QALIAS"],
  QSTATUS: ["QLOCAL"],
  CHSTATUS: ["CHANNEL"],
} as const;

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
  if (!ref.name.endsWith("*")) {
    const found = draft.find(kind, ref.name, ref.manager);
    return [objectOf(draft, types.find((type) => found && typeNameOf(found) === type) ?? types[0] ?? "", ref)];
  }
  spend(session, 0);
  const all = configured(draft, kind);
  spend(session, all.length / 100);
  return all.filter(
    (it) => it.manager === ref.manager && matchesGeneric(ref.name, it.name) && types.includes(typeNameOf(it)),
  );
}

async function queueFigures(session: Session, queues: Entry[]): Promise<Figures> {
  const depths = await session.depths(queues.map(({ name }) => name));
  return [...depths].map(([name, { depth, leased }]) => [name, { CURDEPTH: `${depth}`, UNCOM: `${leased || "NO"}` }]);
}

async function channelFigures({ caller, manager }: Session, channels: Entry[]): Promise<Figures> {
  const stored = channels.flatMap(({ name }) => caller.catalog.find("channel", name, manager) ?? []);
  return (await channelStatuses(caller.services, caller.catalog, stored)).map(({ channel, status }) => [
    channel.name,
    {
      STATUS: status.state.toUpperCase(),
      RQMNAME: status.remoteManager ?? "",
      MSGS: String(status.transferred),
      XQMSGSA: String(status.depth),
      INDOUBT: status.inDoubt ? "YES" : "NO",
      SHORTRTS: String(status.shortRetriesLeft),
      LONGRTS: String(status.longRetriesLeft),
    },
  ]);
}

async function figuresOf(session: Session, { type }: Command, entries: Entry[]): Promise<Figures> {
  const read = type === "CHSTATUS" ? channelFigures : entries[0]?.kind === "queue" ? queueFigures : undefined;
  const figures: Figures = [];
  if (read) for (const page of pagesOf(entries)) figures.push(...(await read(session, page)));
  return figures;
}

/** Checked here and not in the worker thread, from which an error would come back without its line. */
function checkSelection({ type, parameters }: Command, known: string[]): void {
  for (const parameter of parameters.values()) {
    if (parameter.name !== "WHERE" && parameter.values) soleValue(parameter);
    if (parameter.name === "WHERE" && !known.includes(readWhere(parameter).keyword))
      throw new CommandError(parameter, `DISPLAY ${type} has no such attribute for WHERE.`);
  }
}

export async function displayObjects(command: Command, session: Session): Promise<Outcome> {
  session.caller.scope.require("peek");
  const attributes = typesOf(command).flatMap((type) => [
    ...Object.keys(OBJECT_TYPES[type].attributes),
    ...OBJECT_TYPES[type].skipped,
  ]);
  const known = [...Object.values(NAME_KEYWORDS), ...IDENTIFYING, ...attributes, ...STATUS_KEYWORDS, "ALL", "WHERE"];
  requireKeywords(command, known);
  checkSelection(command, known);
  const draft = await session.settled();
  const entries = matching(session, draft, command);
  spend(session, entries.length);
  const figures = await figuresOf(session, command, entries);
  const kind = entries[0]?.kind;
  if (!kind || entries.length <= FEW) {
    const objects = showObjects(draft, command, entries, figures);
    return { outcome: "done", message: `${objects.length} found.`, objects };
  }
  // A process shows its endpoint's URL, and an alias whether its target is a topic.
  const types = typesOf(command);
  const copied = (): Entry[][] => [
    entries,
    kind === "process" ? draft.all("endpoint") : [],
    types.includes("QALIAS") ? draft.all("queue").filter(isTopicObject) : [],
  ];
  const input = { command, types, figures: await jsonBlob(figures, 1) };
  const { count, objects } = await runOnCopy(session.caller, showing, copied, input);
  return { outcome: "done", message: `${count} found.`, objects };
}
