import { fromPrisma } from "pg-boss";
import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { formatAddress } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import type { Caller } from "../../engine/caller.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import { Refusal } from "../../platform/errors.ts";
import { randomId } from "../../platform/secrets.ts";
import { Criteria, timeRange } from "../search/criteria.ts";
import { scanPage } from "../search/scan.ts";
import { WaitingState } from "../search/sighting.ts";
import { byEnding, LATEST } from "../search/walks.ts";
import { changeProgress, NOT_BEGUN, RECOVERY_JOBS } from "./job.ts";
import { JobView, showJob } from "./job-view.ts";
import { warrantOf } from "./redrive.ts";
import { advanceJob } from "./run-job.ts";
import { scanOf, type Task } from "./task.ts";

const MAX_RUNNING_JOBS = 20;
/** How many pages a count looks at. A filter reads bodies, which costs more. */
const COUNTED_PAGES = { plain: 100, filtered: 20 };
/** The request itself does this much, so that a small job has ended when it is answered. */
const FIRST_BATCHES = 10;

function jobInput(perSecond: number) {
  return Criteria.extend({
    ...ManagerRef.shape,
    perSecond: z.int().min(1).max(100_000).default(perSecond).describe("At most this many messages a second."),
    dryRun: z.boolean().default(false).describe("Only count what it would touch."),
  });
}

export const PurgeInput = jobInput(20_000).extend({ state: WaitingState.optional() });
export const RedriveInput = jobInput(500);
export const ReplayInput = jobInput(500).omit({ reason: true, origin: true }).required({ from: true });
type JobInput = z.infer<typeof PurgeInput>;

export const Started = z.object({
  count: z.int().describe("How many messages it will touch."),
  exact: z.boolean().describe("False if there were too many to look at, and it will touch at least `count`."),
  job: JobView.nullable().describe("Null for a dry run."),
});
type Started = z.infer<typeof Started>;

async function countOf({ services, catalog }: Caller, queue: QueueKey, task: Task): Promise<Omit<Started, "job">> {
  const scan = { ...scanOf(queue, task), read: "nothing" as const, limit: LATEST };
  let count = 0;
  let cursor: string | null | undefined;
  for (let pages = COUNTED_PAGES[task.criteria.filter ? "filtered" : "plain"]; pages > 0 && cursor !== null; pages--) {
    const { found, nextCursor } = await scanPage(services, catalog, { ...scan, cursor });
    count += found.length;
    cursor = nextCursor;
  }
  return { count, exact: cursor === null };
}

async function launch(
  caller: Caller,
  queue: Definition<"queue">,
  task: Task,
  counted: Omit<Started, "job">,
): Promise<JobView> {
  const { services, scope } = caller;
  const { prisma, boss, clock, log } = services;
  const { tenantId, id: queueId } = queue;
  if ((await prisma.recoveryJob.count({ where: { tenantId, finishedAt: null } })) >= MAX_RUNNING_JOBS) {
    const message = `${MAX_RUNNING_JOBS} jobs are running, which is the limit. Cancel one, or let it end.`;
    throw new Refusal("quota_exceeded", message, { retryAfterSeconds: 5 });
  }
  const key = { tenantId, id: randomId("job") };
  await changeProgress(services, { ...key, queueId }, () => NOT_BEGUN);
  await prisma.$transaction(async (transaction) => {
    const { count: total, exact } = counted;
    const row = { ...key, queueId, task: { ...task }, total, exact, createdAt: new Date(clock.now()) };
    await transaction.recoveryJob.create({ data: row });
    const action = `queue.${({ purge: "purged", redrive: "redriven", replay: "replayed" } as const)[task.kind]}`;
    const after = { job: key.id, count: total, criteria: task.criteria };
    await recordAudit(transaction, scope, clock.now(), { action, subject: formatAddress(queue), after });
    await boss.send(RECOVERY_JOBS, key, { db: fromPrisma(transaction) });
  });
  await advanceJob(services, key, FIRST_BATCHES).catch((error: unknown) =>
    log.warn({ err: error, job: key.id }, "a job's first batches failed, and are left to a worker"),
  );
  return showJob(caller, key.id);
}

/** Starts a job on the messages that now wait in the queue. */
async function startOnWaiting(
  caller: Caller,
  kind: "purge" | "redrive",
  queue: Definition<"queue">,
  input: JobInput,
): Promise<Started> {
  const { name: _name, manager: _manager, perSecond, dryRun, ...criteria } = input;
  const narrowed = Object.values(criteria).some((value) => value !== undefined);
  // A count tells what the messages hold.
  if (narrowed) caller.scope.require("peek", queue);
  const { tenantId, id: queueId } = queue;
  await awaitArrivals(caller.services, tenantId);
  const { lastSeq = 0, depth = 0 } = (await readStates(caller.services.pool, tenantId, [queueId])).get(queueId) ?? {};
  const task: Task = { kind, ...warrantOf(caller), criteria, perSecond, lastSeq };
  const counted =
    kind === "purge" && !narrowed ? { count: depth, exact: true } : await countOf(caller, { tenantId, queueId }, task);
  return { ...counted, job: dryRun ? null : await launch(caller, queue, task, counted) };
}

export function purgeQueue(caller: Caller, input: JobInput): Promise<Started> {
  return startOnWaiting(caller, "purge", openQueue(caller.catalog, caller.scope, input, "manage").queue, input);
}

/** Dead letters from queues that the caller may not send to are left out. */
export function redriveQueue(caller: Caller, input: z.infer<typeof RedriveInput>): Promise<Started> {
  const { catalog, scope } = caller;
  const { queue } = openQueue(catalog, scope, input, "receive");
  if (input.origin) scope.require("send", { name: input.origin, manager: queue.manager });
  else if (!scope.allowsSomewhere("send")) throw scope.refusal("send");
  return startOnWaiting(caller, "redrive", queue, input);
}

export async function replayQueue(caller: Caller, input: z.infer<typeof ReplayInput>): Promise<Started> {
  const { name, manager, perSecond, dryRun, ...criteria } = input;
  const { catalog, scope, services } = caller;
  openQueue(catalog, scope, { name, manager }, "peek");
  const { queue } = openQueue(catalog, scope, { name, manager }, "send");
  if (queue.settings.type !== "local")
    throw new Refusal(
      "no_route",
      `"${queue.name}" is a transmission queue. Replay on the queue that its messages reached.`,
    );
  const { from, to } = timeRange(criteria);
  if (from >= to) throw new Refusal("invalid_request", "to: must be later than from", { field: "to" });
  const key = { tenantId: queue.tenantId, queueId: queue.id };
  const [last] = await byEnding(key, [LATEST, 0], [0, 0]).read(services.pool, [to, 0], 1);
  const lastEnding = (last?.position ?? [0, 0]) as [number, number];
  const task: Task = { kind: "replay", ...warrantOf(caller), criteria, perSecond, lastEnding };
  const counted = await countOf(caller, key, task);
  return { ...counted, job: dryRun ? null : await launch(caller, queue, task, counted) };
}
