import { counted } from "../../../common/counted.ts";
import { changeSettings } from "../../catalog/change-settings.ts";
import { SYSTEM_QUEUES } from "../../catalog/names.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { Refusal } from "../../platform/errors.ts";
import { discardAndSave, emptyQueue, type Holding, holdingsOf } from "../configuration/discard-messages.ts";
import { backlogsOf } from "../configuration/lost-backlogs.ts";
import type { Command } from "./command.ts";
import { objectOf, refOf, requireKeywords } from "./define-object.ts";
import { OBJECT_TYPES, type TypeName } from "./object-types.ts";
import type { Outcome } from "./report.ts";
import type { Edit, Session } from "./session.ts";

const PLACEMENT = ["CMDSCOPE", "QSGDISP"];

async function depthOf(session: Session, name: string): Promise<number> {
  return (await session.depths([name])).get(name)?.depth ?? 0;
}

/** Undefined if the local queue is empty, or in a dry run would be by now. */
async function holdingOf(command: Command, session: Session): Promise<Holding | undefined> {
  const { caller, manager, cleared } = session;
  objectOf(await session.settled(), "QLOCAL", refOf(command, manager));
  const queue = caller.catalog.find("queue", command.name, manager);
  return queue && !cleared.has(queue.name) ? (await holdingsOf(caller, [queue.id]))[0] : undefined;
}

/** What arrived after the dry run that the script is bound to stays. */
async function clear(session: Session, holding: Holding): Promise<number> {
  const { caller, shown } = session;
  if (session.dryRun) session.cleared.set(holding.queue.name, holding);
  const lastSeq = shown ? (shown[holding.queue.id] ?? 0) : holding.lastSeq;
  const count = session.dryRun ? holding.depth : await emptyQueue(caller, { ...holding, lastSeq });
  session.discarded += count;
  return count;
}

export async function clearQueue(command: Command, session: Session): Promise<Outcome> {
  requireKeywords(command, PLACEMENT);
  const holding = await holdingOf(command, session);
  return { outcome: "done", message: `${holding ? await clear(session, holding) : 0} message(s) discarded.` };
}

function deletedWith(count: number): Outcome {
  return { outcome: "deleted", ...(count > 0 && { message: `Deleted, with ${count} message(s).` }) };
}

/** A command that fails changes nothing, so the queue loses its messages only if it goes too. */
function purgeAndDelete(session: Session, { queue }: Holding, edit: Edit): Promise<Outcome> {
  const { caller, shown } = session;
  return discardAndSave(caller, [queue.id], shown, async (purged) => {
    const count = purged.get(queue.id) ?? 0;
    session.discarded += count;
    await changeSettings(caller.services, caller.scope, edit);
    return deletedWith(count);
  });
}

/** MQSC has no word with which to agree to losing what waits for a webhook. */
async function refuseBacklog({ caller }: Session, { name, manager }: ManagerRef): Promise<void> {
  const stored = caller.catalog.find("subscription", name, manager);
  const [backlog] = stored?.settings.webhook ? await backlogsOf(caller, [stored.id]) : [];
  if (!backlog) return;
  const advice = "To discard what waits, use `signalbox subscriptions delete`.";
  throw new Refusal("in_use", `"${name}" has ${counted(backlog.depth, "message")} waiting for its webhook. ${advice}`);
}

export async function deleteObject(command: Command, session: Session): Promise<Edit | Outcome> {
  const { type, parameters } = command;
  const ref = refOf(command, session.manager);
  const own = type === "QLOCAL" ? ["PURGE", "NOPURGE"] : type === "CHANNEL" ? ["CHLTABLE"] : [];
  requireKeywords(command, [...own, ...PLACEMENT, "AUTHREC", "IGNSTATE"]);
  // A system queue is refused below, and so must not be emptied first.
  const depth = type === "QLOCAL" && !SYSTEM_QUEUES.includes(ref.name) ? await depthOf(session, ref.name) : 0;
  if (depth > 0 && !parameters.has("PURGE")) {
    throw new Refusal("in_use", `"${ref.name}" holds ${depth} message(s). Add PURGE to discard them.`);
  }
  if (type === "SUB") await refuseBacklog(session, ref);
  const holding = depth > 0 ? await holdingOf(command, session) : undefined;
  const { kind, remove } = OBJECT_TYPES[type as TypeName];
  const edit: Edit = (draft) => {
    const mayBeAbsent = parameters.get("IGNSTATE")?.values?.[0] === "YES";
    if (mayBeAbsent && !draft.find(kind, ref.name, ref.manager)) return { outcome: "unchanged" };
    objectOf(draft, type, ref);
    remove?.(draft, ref);
    return deletedWith(holding?.depth ?? 0);
  };
  if (holding && !session.dryRun) return purgeAndDelete(session, holding, edit);
  if (holding) await clear(session, holding);
  return edit;
}
