import { z } from "zod";
import { allowedQueueIds } from "../../catalog/allowed-queues.ts";
import { MAIN_MANAGER, Name, parseAddress } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { recordDone } from "../../identity/tenants/audit.ts";
import { Time } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import { Criteria, StateChoice } from "../search/criteria.ts";
import { mayOnQueue } from "../search/find-messages.ts";
import { archiveJob, changeProgress, type Job, readJobs } from "./job.ts";

export const JobId = z.string().regex(/^job_[\w-]{1,64}$/, "must be a job's id");

export const JobView = z.object({
  id: z.string(),
  kind: z.enum(["purge", "redrive", "replay"]),
  queue: z.string(),
  manager: z.string(),
  status: z.enum(["running", "done", "cancelled"]),
  total: z.int().describe("How many messages were counted. Some may leave the queue before it reaches them."),
  exact: z.boolean().describe("False if `total` is only a lower bound."),
  done: z.int(),
  skipped: z.int(),
  note: z.string().optional().describe("Why it waits, or why it last skipped a message."),
  criteria: Criteria.extend({ state: StateChoice.optional() }),
  target: z.string().optional().describe("Of a redrive or a replay to another queue."),
  perSecond: z.int(),
  by: z.string(),
  createdAt: Time,
  finishedAt: Time.optional(),
});
export type JobView = z.infer<typeof JobView>;

export const JobListInput = z.strictObject({
  queue: Name.optional(),
  manager: Name.default(MAIN_MANAGER),
  cursor: JobId.nullish(),
  limit: z.int().min(1).max(200).default(50),
});

/**
 * The permission that starts each kind of job: on its queue, or for a replay on its target. It also lets the caller see
 * and cancel the job.
 */
const PERMISSION = { purge: "manage", redrive: "receive", replay: "send" } as const;

function jobView(
  { catalog }: Caller,
  { id, queueId, task, progress, total, exact, createdAt, finishedAt }: Job,
): JobView {
  const { name = "", manager = "" } = catalog.byId("queue", queueId) ?? {};
  const { kind, criteria, target, perSecond, by } = task;
  const { status, done, skipped, note, waiting } = progress;
  const times = { createdAt: createdAt.toISOString(), finishedAt: finishedAt?.toISOString() };
  return {
    id,
    kind,
    queue: name,
    manager,
    status,
    total,
    exact,
    done,
    skipped,
    note: status === "running" ? (waiting ?? note) : note,
    criteria,
    target,
    perSecond,
    by,
    ...times,
  };
}

async function findJob(caller: Caller, id: string): Promise<Job> {
  const [job] = await readJobs(caller.services, caller.scope.tenantId, { where: { id } });
  if (job && (mayOnQueue(caller, "peek", job.queueId) || mayOnQueue(caller, PERMISSION[job.task.kind], job.queueId)))
    return job;
  throw new Refusal("not_found", `There is no job ${id}.`);
}

export async function showJob(caller: Caller, id: string): Promise<JobView> {
  return jobView(caller, await findJob(caller, id));
}

export async function listJobs(
  caller: Caller,
  { queue: name, manager, cursor, limit }: z.infer<typeof JobListInput>,
): Promise<{ jobs: JobView[]; nextCursor: string | null }> {
  const { catalog, scope, services } = caller;
  const ids = name
    ? [openQueue(catalog, scope, { name, manager }, "peek").queue.id]
    : allowedQueueIds(catalog, scope, "peek");
  const after = cursor ? await findJob(caller, cursor) : undefined;
  const jobs = await readJobs(services, scope.tenantId, {
    where: {
      queueId: ids ? { in: ids } : undefined,
      OR: after && [{ createdAt: { lt: after.createdAt } }, { createdAt: after.createdAt, id: { lt: after.id } }],
    },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    take: limit + 1,
  });
  const page = jobs.slice(0, limit).map((job) => jobView(caller, job));
  return { jobs: page, nextCursor: jobs.length > limit ? (page.at(-1)?.id ?? null) : null };
}

/** Once this is answered, the job touches no further message. What it has done stays done. */
export async function cancelJob(caller: Caller, id: string): Promise<JobView> {
  const { services, scope, catalog } = caller;
  const job = await findJob(caller, id);
  const { kind, destination } = job.task;
  scope.require(PERMISSION[kind], destination ? parseAddress(destination, "") : catalog.byId("queue", job.queueId));
  const progress = await changeProgress(services, job, (before) =>
    before?.status === "running" ? { ...before, status: "cancelled" } : before,
  );
  if (progress) await archiveJob(services, { ...job, progress });
  if (progress?.status === "cancelled") await recordDone(caller, "job.cancelled", [id]);
  return showJob(caller, id);
}
