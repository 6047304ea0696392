import { fromPrisma } from "pg-boss";
import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { formatAddress } from "../../catalog/names.ts";
import { PreviewInput, PreviewOutput, Previews } from "../../catalog/previews.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import type { Caller } from "../../engine/caller.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { advanceSettingsVersion } from "../../identity/tenants/advance-settings-version.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import { isOutage } from "../../platform/database.ts";
import { invalidField, Refusal } from "../../platform/errors.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import { randomId } from "../../platform/secrets.ts";
import { Criteria, timeRange } from "../search/criteria.ts";
import { scanPage } from "../search/scan.ts";
import { WaitingState } from "../search/sighting.ts";
import { byEnding, LATEST } from "../search/walks.ts";
import { type Bounds, runsOf } from "./bounds.ts";
import { changeProgress, NOT_BEGUN, RECOVERY_JOBS } from "./job.ts";
import { JobView, showJob } from "./job-view.ts";
import { requireSubscription } from "./locate.ts";
import { rightsOf, Target } from "./redrive.ts";
import { openReplay, ReplayTarget } from "./replay.ts";
import { requireTarget } from "./require-target.ts";
import { advanceJob, MAX_BATCH } from "./run-job.ts";
import { isNarrowed, scanOf, type Task } from "./task.ts";

const FULL_SPEED = 100_000;
const MAX_RUNNING_JOBS = 20;
/** How many pages a count looks at. A filter or a text reads bodies, which costs more. */
const COUNTED_PAGES = { plain: 100, filtered: 20 };
/** The request itself does this much, so that a small job has ended when it is answered. */
const FIRST_BATCHES = 10;

function jobInput(perSecond: number) {
  return Criteria.extend({
    ...ManagerRef.shape,
    perSecond: z.int().min(1).max(FULL_SPEED).default(perSecond).describe("At most this many messages a second."),
    dryRun: z.boolean().default(false).describe("Only count what it would touch."),
    preview: PreviewInput,
  });
}

export const PurgeInput = jobInput(20_000).extend({ state: WaitingState.optional() });
export const RedriveInput = jobInput(500).extend({ target: Target });
export const ReplayInput = jobInput(500)
  .omit({ reason: true, origin: true, cause: true, subscription: true })
  .required({ from: true })
  .extend({ target: ReplayTarget });
type JobInput = z.infer<typeof PurgeInput> & z.infer<typeof RedriveInput>;

export const Started = z.object({
  count: z.int().describe("How many messages it will touch."),
  exact: z.boolean().describe("False if there were too many to look at, and it will touch at least `count`."),
  job: JobView.nullable().describe("Null for a dry run."),
  preview: PreviewOutput,
});
type Started = z.infer<typeof Started>;

interface Counted extends Pick<Started, "count" | "exact"> {
  bounds: Bounds;
}

async function countWithin(
  { services, catalog }: Caller,
  queue: QueueKey,
  task: Task,
  bounds: Bounds,
): Promise<Counted> {
  const { filter, text, state } = task.criteria;
  const scan = { ...scanOf(queue, { ...task, ...bounds }), read: "nothing" as const, limit: LATEST };
  const seqs: number[] = [];
  let cursor: string | null | undefined;
  for (let pages = COUNTED_PAGES[filter || text ? "filtered" : "plain"]; pages > 0 && cursor !== null; pages--) {
    const { found, nextCursor } = await scanPage(services, catalog, { ...scan, cursor });
    for (const { delivery } of found) seqs.push(delivery?.seq ?? 0);
    cursor = nextCursor;
  }
  const exact = cursor === null;
  // A state changes, and so does what a filter sees of a waiting message, such as its backout count.
  const only = exact && task.kind !== "replay" && (state || filter) ? runsOf(seqs) : undefined;
  return { count: seqs.length, exact, bounds: { ...bounds, only } };
}

async function countWaiting(caller: Caller, key: QueueKey, task: Task): Promise<Counted> {
  const { tenantId, queueId } = key;
  await awaitArrivals(caller.services, tenantId);
  const { lastSeq = 0, depth = 0 } = (await readStates(caller.services.pool, tenantId, [queueId])).get(queueId) ?? {};
  if ((task.kind === "purge" || task.everything) && !isNarrowed(task))
    return { count: depth, exact: true, bounds: { lastSeq } };
  return countWithin(caller, key, task, { lastSeq });
}

async function countEnded(caller: Caller, key: QueueKey, task: Task): Promise<Counted> {
  const [last] = await byEnding(key, [LATEST, 0], [0, 0]).read(
    caller.services.pool,
    [timeRange(task.criteria).to, 0],
    1,
  );
  return countWithin(caller, key, task, { lastEnding: (last?.position ?? [0, 0]) as [number, number] });
}

async function requireRoomForJob(transaction: Prisma.TransactionClient, tenantId: number): Promise<void> {
  // By nothing, for the lock alone, so that requests that come together are counted one after another.
  await advanceSettingsVersion(transaction, tenantId, 0);
  if ((await transaction.recoveryJob.count({ where: { tenantId, finishedAt: null } })) < MAX_RUNNING_JOBS) return;
  const message = `${MAX_RUNNING_JOBS} jobs are running, which is the limit. Cancel one, or let it end.`;
  throw new Refusal("quota_exceeded", message, { retryAfterSeconds: 5 });
}

async function launch(
  caller: Caller,
  queue: Definition<"queue">,
  task: Task,
  counted: Omit<Counted, "bounds">,
  countsTowardsLimit = true,
): Promise<JobView> {
  const { services, scope } = caller;
  const { prisma, boss, clock, log } = services;
  const { tenantId, id: queueId } = queue;
  const key = { tenantId, id: randomId("job") };
  await changeProgress(services, { ...key, queueId }, () => NOT_BEGUN);
  const saved = prisma.$transaction(async (transaction) => {
    if (countsTowardsLimit) await requireRoomForJob(transaction, tenantId);
    const { count: total, exact } = counted;
    const row = {
      ...key,
      queueId,
      task: { ...task } as Prisma.InputJsonObject,
      total,
      exact,
      createdAt: new Date(clock.now()),
    };
    await transaction.recoveryJob.create({ data: row });
    const action = `queue.${({ purge: "purged", redrive: "redriven", replay: "replayed" } as const)[task.kind]}`;
    const after = { job: key.id, count: total, criteria: task.criteria, target: task.target };
    await recordAudit(transaction, scope, clock.now(), { action, subject: formatAddress(queue), after });
    await boss.send(RECOVERY_JOBS, key, { db: fromPrisma(transaction) });
  });
  await saved.catch(async (error: unknown) => {
    // After an outage the job may have been saved, and then needs its progress.
    if (!isOutage(error)) await changeProgress(services, { ...key, queueId }, () => undefined);
    throw error;
  });
  await advanceJob(services, key, FIRST_BATCHES).catch((error: unknown) =>
    log.warn({ err: error, job: key.id }, "a job's first batches failed, and are left to a worker"),
  );
  return showJob(caller, key.id);
}

/** Counts, unless the request brings the count of its dry run, and starts the job on what was counted. */
async function start(
  caller: Caller,
  kind: Task["kind"],
  queue: Definition<"queue">,
  input: JobInput,
  particulars: Pick<Task, "everything" | "destination"> = {},
): Promise<Started> {
  const { name: _name, manager: _manager, perSecond, dryRun, preview, target, ...criteria } = input;
  const task: Task = { kind, ...rightsOf(caller, target), criteria, perSecond, ...particulars };
  // A count by criteria reveals what the messages hold, so it needs the right to peek.
  if (isNarrowed(task)) caller.scope.require("peek", queue);
  await requireSubscription(caller, criteria.subscription);
  const previews = new Previews<Counted>(caller, kind, queue.id, criteria, task.destination ?? target);
  const shown = previews.open(preview);
  const key = { tenantId: queue.tenantId, queueId: queue.id };
  const counted = shown ?? (await (kind === "replay" ? countEnded : countWaiting)(caller, key, task));
  const { count, exact, bounds } = counted;
  if (dryRun) return { count, exact, job: null, preview: previews.seal(counted) };
  const most = shown && exact ? count : undefined;
  return { count, exact, job: await launch(caller, queue, { ...task, ...bounds, most }, counted) };
}

export function purgeQueue(caller: Caller, input: z.infer<typeof PurgeInput>): Promise<Started> {
  return start(caller, "purge", openQueue(caller.catalog, caller.scope, input, "manage").queue, input);
}

/** At full speed, for a caller that has read the queue's state and checked for `manage` itself. */
export function purgeUpTo(
  caller: Caller,
  queue: Definition<"queue">,
  lastSeq: number,
  count: number,
): Promise<JobView> {
  const task: Task = { kind: "purge", ...rightsOf(caller), criteria: {}, perSecond: FULL_SPEED, lastSeq };
  // One batch ends within the request, so any number of small queues can be emptied at once.
  return launch(caller, queue, task, { count, exact: true }, count > MAX_BATCH);
}

/** Without a target, dead letters from queues that the caller may not send to are left out. For `everything`, see `Task`. */
export function redriveQueue(caller: Caller, input: z.infer<typeof RedriveInput>, everything?: true): Promise<Started> {
  const { catalog, scope } = caller;
  const { queue } = openQueue(catalog, scope, input, "receive");
  if (input.target) requireTarget(caller, queue.manager, input.target);
  else if (input.origin) scope.require("send", { name: input.origin, manager: queue.manager });
  else if (!scope.allowsSomewhere("send")) throw scope.refusal("send");
  return start(caller, "redrive", queue, input, { everything });
}

export function replayQueue(caller: Caller, input: z.infer<typeof ReplayInput>): Promise<Started> {
  const { queue, destination } = openReplay(caller, input);
  if (queue.settings.type === "transmission")
    throw new Refusal(
      "no_route",
      `"${queue.name}" is a transmission queue. Replay on the queue that its messages reached.`,
    );
  const { from, to } = timeRange(input);
  if (from >= to) throw invalidField("to", "must be later than from");
  return start(caller, "replay", queue, input, { destination });
}
