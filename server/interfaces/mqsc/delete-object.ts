import type { Draft } from "../../catalog/draft.ts";
import { SYSTEM_QUEUES } from "../../catalog/names.ts";
import { Refusal } from "../../platform/errors.ts";
import { emptyQueue } from "../configuration/empty-queue.ts";
import type { Command } from "./command.ts";
import { objectOf, refOf, requireKeywords } from "./define-object.ts";
import { OBJECT_TYPES, type TypeName } from "./object-types.ts";
import type { Outcome } from "./report.ts";
import type { Edit, Session } from "./session.ts";

const PLACEMENT = ["CMDSCOPE", "QSGDISP"];

async function depthOf(session: Session, name: string): Promise<number> {
  return (await session.depths([name])).get(name)?.depth ?? 0;
}

async function clear(command: Command, session: Session): Promise<number> {
  const ref = refOf(command, session.manager);
  objectOf(await session.settled(), "QLOCAL", ref);
  const depth = await depthOf(session, ref.name);
  if (session.dryRun) session.cleared.add(ref.name);
  else if (depth > 0) await emptyQueue(session.caller, ref);
  return depth;
}

export async function clearQueue(command: Command, session: Session): Promise<Outcome> {
  requireKeywords(command, PLACEMENT);
  return { outcome: "done", message: `${await clear(command, session)} message(s) discarded.` };
}

export async function deleteObject(command: Command, session: Session): Promise<Edit> {
  const { type, parameters } = command;
  const ref = refOf(command, session.manager);
  const own = type === "QLOCAL" ? ["PURGE", "NOPURGE"] : type === "CHANNEL" ? ["CHLTABLE"] : [];
  requireKeywords(command, [...own, ...PLACEMENT, "AUTHREC", "IGNSTATE"]);
  // A system queue is refused below, and so must not be emptied first.
  const depth = type === "QLOCAL" && !SYSTEM_QUEUES.includes(ref.name) ? await depthOf(session, ref.name) : 0;
  if (depth > 0 && !parameters.has("PURGE")) {
    throw new Refusal("in_use", `"${ref.name}" holds ${depth} message(s). Add PURGE to discard them.`);
  }
  if (depth > 0) await clear(command, session);
  const { kind, remove } = OBJECT_TYPES[type as TypeName];
  return (draft: Draft) => {
    const mayBeAbsent = parameters.get("IGNSTATE")?.values?.[0] === "YES";
    if (mayBeAbsent && !draft.find(kind, ref.name, ref.manager)) return { outcome: "unchanged" };
    objectOf(draft, type, ref);
    remove?.(draft, ref);
    return { outcome: "deleted", ...(depth > 0 && { message: `Deleted, with ${depth} message(s).` }) };
  };
}
