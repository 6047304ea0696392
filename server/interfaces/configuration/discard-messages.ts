import { counted } from "../../../common/counted.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { outdated } from "../../catalog/previews.ts";
import type { Caller } from "../../engine/caller.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import { readJobs } from "../../history/recovery/job.ts";
import { runJobUntil } from "../../history/recovery/run-job.ts";
import { purgeUpTo } from "../../history/recovery/start-job.ts";
import { Refusal } from "../../platform/errors.ts";
import { shutQueues } from "./reopen-queues.ts";
import { statesOf } from "./states-of.ts";

export type Holder = Definition<"queue"> | Definition<"subscription">;

/** A queue that holds messages, or a subscription for which some wait. */
export interface Holding<Queue extends Holder = Definition<"queue">> {
  queue: Queue;
  depth: number;
  lastSeq: number;
}

/** By the id of each queue whose messages a dry run would discard, the sequence number of the last to arrive. */
export type Marks = Record<number, number>;

export async function holdingsOf(caller: Caller, ids: Int32Array | number[]): Promise<Holding[]> {
  if (ids.length > 0) await awaitArrivals(caller.services, caller.scope.tenantId);
  const holdings: Holding[] = [];
  for await (const [queue, { depth, lastSeq }] of statesOf(caller, ids))
    if (depth > 0) holdings.push({ queue, depth, lastSeq });
  return holdings;
}

export function marksOf(holdings: Holding<Holder>[]): Marks {
  return Object.fromEntries(holdings.map(({ queue, lastSeq }) => [queue.id, lastSeq]));
}

/** Refuses if messages have arrived since the dry run. That some have left is no reason to stop. */
export function refuseArrivals(holdings: Holding<Holder>[], shown: Marks | undefined): void {
  const grown = shown && holdings.find(({ queue, lastSeq }) => lastSeq > (shown[queue.id] ?? 0));
  if (grown) throw outdated(`Messages have arrived on "${grown.queue.name}"`);
}

/** A purge that has ended when this resolves, since what follows in a file or a script counts on it. Gives how many went. */
export async function emptyQueue(caller: Caller, holding: Holding): Promise<number> {
  const { services, scope } = caller;
  const { tenantId } = scope;
  const { id, status, done } = await purgeUpTo(caller, holding.queue, holding.lastSeq, holding.depth);
  if (status === "done") return done;
  if (!(await runJobUntil(services, { tenantId, id }, Number.POSITIVE_INFINITY)))
    throw new Refusal("unavailable", "The server stopped during a purge. Run it again.");
  const [ended] = await readJobs(services, tenantId, { where: { id } });
  const purged = ended?.progress.done ?? done;
  if (ended?.progress.status === "cancelled")
    throw new Refusal(
      "in_use",
      `The purge of "${holding.queue.name}" was cancelled after ${counted(purged, "message")}.`,
    );
  return purged;
}

/**
 * Empties the queues, and then runs `save`, which deletes them or changes their type. A purge cannot be part of that
 * transaction, and one put during it would have the save refused with the messages already gone. So puts are inhibited
 * first, and only then is it decided whether to go on. `save` is told how many messages each queue lost, by its id.
 */
export async function discardAndSave<T>(
  caller: Caller,
  ids: Int32Array | number[],
  shown: Marks | undefined,
  save: (purged: Map<number, number>) => Promise<T>,
): Promise<T> {
  const shut = await shutQueues(caller, [...ids]);
  let saved: T;
  try {
    const holdings = await holdingsOf(caller, ids);
    refuseArrivals(holdings, shown);
    const purged = new Map<number, number>();
    for (const holding of holdings) purged.set(holding.queue.id, await emptyQueue(caller, holding));
    saved = await save(purged);
  } catch (error) {
    await shut.reopen();
    throw error;
  }
  await shut.forget();
  return saved;
}
