import { z } from "zod";
import type { Catalog } from "../../../catalog/catalog.ts";
import { isFifoName } from "../../../catalog/settings/sqs.ts";
import { isDeadLetterQueue } from "../../../engine/messages/dead-letter.ts";
import { type Job, readJobs } from "../../../history/recovery/job.ts";
import { cancelJob } from "../../../history/recovery/job-view.ts";
import { RedriveInput, redriveQueue } from "../../../history/recovery/start-job.ts";
import type { QueuePermission } from "../../../identity/tenants/grants.ts";
import type { ErrorCode } from "../../../platform/errors.ts";
import { OneAtATimeEach } from "../../../platform/one-at-a-time.ts";
import { invalid } from "../parameter-errors.ts";
import { queueArn, queueOfArn } from "../queue-address.ts";
import { SqsError } from "../sqs-error.ts";
import { createdAt, findQueue, type Queue, type QueueCall, requireAccess } from "./find-queue.ts";
import { backsOutTo, jsonIn } from "./redrive-policies.ts";
import { requireWithin } from "./refusals.ts";

/** The highest rate that a request may ask for. A request that names no rate gets the higher `DEFAULT_RATE`. */
const HIGHEST_RATE = 500;
const DEFAULT_RATE = 5000;
const MOST_LISTED = 10;

const FAILURES: Partial<Record<ErrorCode, string>> = {
  not_found: "AWS.SimpleQueueService.NonExistentQueue",
  invalid_request: "CouldNotDetermineMessageSource",
  forbidden: "AccessDenied",
};

const Handle = z.object({ taskId: z.string().regex(/^[\w-]{1,80}$/), sourceArn: z.string() });

function handleOf(taskId: string, sourceArn: string): string {
  return Buffer.from(JSON.stringify({ taskId, sourceArn })).toString("base64");
}

function queueAt(call: QueueCall, parameter: string, arn: string, permission?: QueuePermission): Queue {
  if (!arn.startsWith("arn:"))
    throw invalid(
      `You must use this format to specify the ${parameter}: arn:<partition>:<service>:<region>:<account-id>:<resource-id>`,
    );
  const ref = queueOfArn(call, arn);
  if (ref) requireAccess(call.scope, ref, permission);
  if (ref && call.catalog.find("queue", ref.name, ref.manager)) return findQueue(call, ref, permission);
  const message = `The resource that you specified for the ${parameter} parameter doesn't exist.`;
  throw new SqsError("ResourceNotFoundException", message, "not_found");
}

/**
 * The queue's redrives, whoever started them, the newest first. A queue that was made again has none of the old one's.
 */
async function tasksOf(
  call: QueueCall,
  queue: Queue,
  where: { id?: string; finishedAt?: null },
  take: number,
): Promise<Job[]> {
  const since = new Date(await createdAt(call, queue));
  return readJobs(call.services, queue.tenantId, {
    where: { ...where, queueId: queue.id, task: { path: ["kind"], equals: "redrive" }, createdAt: { gte: since } },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    take,
  });
}

function isRunning({ progress }: Job): boolean {
  return progress.status === "running";
}

/**
 * A tenant's starts run one at a time, so the second sees the first's task. Even two tasks would move no message twice.
 */
const starts = new OneAtATimeEach<Catalog>();

export async function startMoveTask(
  call: QueueCall,
  input: { SourceArn: string; DestinationArn?: string; MaxNumberOfMessagesPerSecond?: number },
): Promise<{ TaskHandle: string }> {
  const { catalog } = call;
  const { SourceArn, DestinationArn, MaxNumberOfMessagesPerSecond: rate } = input;
  requireWithin("MaxNumberOfMessagesPerSecond", rate, HIGHEST_RATE);
  const source = queueAt(call, "SourceArn", SourceArn, "receive");
  if (!isDeadLetterQueue(catalog, source) && !catalog.all("queue").some((it) => backsOutTo(catalog, it, source)))
    throw invalid("Source queue must be configured as a Dead Letter Queue.");
  const destination = DestinationArn ? queueAt(call, "DestinationArn", DestinationArn, "send") : undefined;
  if (destination?.id === source.id) throw invalid("Source queue arn and destination queue arn cannot be the same.");
  if (destination && isFifoName(destination.name) !== isFifoName(source.name))
    throw invalid("The source queue and the destination queue must be of the same type.");
  const redrive = RedriveInput.parse({ name: source.name, target: destination?.name, perSecond: rate ?? DEFAULT_RATE });
  return starts.run(catalog, async () => {
    if ((await tasksOf(call, source, { finishedAt: null }, MOST_LISTED)).some(isRunning))
      throw invalid(
        "There is already a task running. Only one active task is allowed for a source queue arn at a given time.",
      );
    const { job } = await redriveQueue(call, redrive, true);
    return { TaskHandle: handleOf(job?.id ?? "", SourceArn) };
  });
}

/** A task that had to leave messages behind has failed, though it moved all the others. */
function outcomeOf({ progress: { status, obstacle } }: Job): { Status: string; FailureReason?: string } {
  if (status !== "done") return { Status: status.toUpperCase() };
  if (!obstacle) return { Status: "COMPLETED" };
  return { Status: "FAILED", FailureReason: FAILURES[obstacle.code] ?? obstacle.message };
}

export async function listMoveTasks(call: QueueCall, arn: string, most = 1): Promise<{ Results: object[] }> {
  requireWithin("MaxResults", most, MOST_LISTED);
  const source = queueAt(call, "SourceArn", arn);
  if (!call.scope.allows("receive", source)) call.scope.require("peek", source);
  const Results = (await tasksOf(call, source, {}, most)).map((job) => {
    const { target, perSecond } = job.task;
    return {
      TaskHandle: isRunning(job) ? handleOf(job.id, arn) : undefined,
      ...outcomeOf(job),
      SourceArn: arn,
      DestinationArn: target && queueArn(call, target),
      MaxNumberOfMessagesPerSecond: perSecond <= HIGHEST_RATE ? perSecond : undefined,
      ApproximateNumberOfMessagesMoved: job.progress.done,
      ApproximateNumberOfMessagesToMove: job.total,
      StartedTimestamp: job.createdAt.getTime(),
    };
  });
  return { Results };
}

export async function cancelMoveTask(
  call: QueueCall,
  handle: string,
): Promise<{ ApproximateNumberOfMessagesMoved: number }> {
  const named = Handle.safeParse(jsonIn(Buffer.from(handle, "base64").toString())).data;
  if (!named) throw invalid("Value for parameter TaskHandle is invalid.");
  const source = queueAt(call, "SourceArn", named.sourceArn, "receive");
  const [job] = await tasksOf(call, source, { id: named.taskId }, 1);
  if (!job) throw new SqsError("ResourceNotFoundException", "Task does not exist.", "not_found");
  const ended = isRunning(job) ? await cancelJob(call, job.id) : undefined;
  if (ended?.status !== "cancelled") throw invalid("Only active tasks can be cancelled.");
  return { ApproximateNumberOfMessagesMoved: ended.done };
}
