import type { ManagerRef } from "../../../catalog/refs.ts";
import { readJobs } from "../../../history/recovery/job.ts";
import { runJobUntil } from "../../../history/recovery/run-job.ts";
import { purgeUpTo } from "../../../history/recovery/start-job.ts";
import { isNarrowed } from "../../../history/recovery/task.ts";
import { holdingsOf } from "../../configuration/discard-messages.ts";
import { DEDUPLICATION_PREFIX } from "../messages/send.ts";
import { SqsError } from "../sqs-error.ts";
import { findLocalQueue, type QueueCall } from "./find-queue.ts";

/** As long as a long poll, which clients and proxies are set up to wait for. A worker does what is left by then. */
const LONGEST_WAIT_MS = 20_000;

/** Removes what the queue holds now, in flight and delayed too, and nothing that comes later. */
export async function purgeQueue(call: QueueCall, ref: ManagerRef): Promise<undefined> {
  const { services } = call;
  const { tenantId, id: queueId, name } = findLocalQueue(call, ref, "manage");
  const unfinished = await readJobs(services, tenantId, { where: { queueId, finishedAt: null } });
  if (
    unfinished.some(({ task, progress }) => task.kind === "purge" && !isNarrowed(task) && progress.status === "running")
  ) {
    const message = `Only one PurgeQueue operation on ${name} is allowed at a time, and one is under way.`;
    throw new SqsError("PurgeQueueInProgress", message, "conflict");
  }
  // The deduplication ids are deleted first, so that a message which is sent during the purge and survives it keeps its
  // id.
  const key = { startsWith: DEDUPLICATION_PREFIX };
  await services.prisma.idempotencyKey.deleteMany({ where: { tenantId, queueId, key } });
  const [holding] = await holdingsOf(call, [queueId]);
  if (!holding) return;
  const { id, status } = await purgeUpTo(call, holding.queue, holding.lastSeq, holding.depth);
  if (status === "running") await runJobUntil(services, { tenantId, id }, services.clock.now() + LONGEST_WAIT_MS);
}
