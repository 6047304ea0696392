import { z } from "zod";
import { NextCursor } from "../../catalog/listing.ts";
import { MAIN_MANAGER, Name } from "../../catalog/names.ts";
import { PreviewInput, PreviewOutput } from "../../catalog/previews.ts";
import { MessageId, publicId } from "../../engine/messages/message.ts";
import { erase } from "../../history/recovery/erase.ts";
import { cancelJob, JobId, JobListInput, JobView, listJobs, showJob } from "../../history/recovery/job-view.ts";
import { redriveMessage, redriveMessages, Target } from "../../history/recovery/redrive.ts";
import { retryNow } from "../../history/recovery/retry-now.ts";
import { skipMessage } from "../../history/recovery/skip-message.ts";
import {
  PurgeInput,
  purgeQueue,
  RedriveInput,
  ReplayInput,
  redriveQueue,
  replayQueue,
  Started,
} from "../../history/recovery/start-job.ts";
import { Criteria } from "../../history/search/criteria.ts";
import { recordDone } from "../../identity/tenants/audit.ts";
import { forMember, permitted, permittedOnQueue, permittedSomewhere, router } from "../api/procedures.ts";

const MessageRef = z.strictObject({
  id: MessageId,
  queue: Name.optional().describe("Only in this queue, where the message waits in several."),
  manager: Name.default(MAIN_MANAGER),
  subscription: Criteria.shape.subscription.describe("Of a published message: only this subscription's copy."),
});

const JobRef = z.strictObject({ id: JobId });

const EraseInput = Criteria.pick({ group: true, correlationId: true })
  .extend({
    id: MessageId.optional(),
    dryRun: z.boolean().default(false).describe("Only count what it would erase."),
    preview: PreviewInput,
  })
  .refine(
    ({ id, group, correlationId }) => [id, group, correlationId].filter(Boolean).length === 1,
    "needs one of id, group and correlationId",
  );

export const recoveryRouter = router({
  retry: permittedSomewhere("receive", "POST /v1/messages/:id/retry", "End a message's wait for a retry or a delay")
    .input(MessageRef)
    .output(
      z.object({
        retry: z.enum(["started", "queued"]).describe("Queued: after the attempt that is under way, if that fails."),
      }),
    )
    .mutation(async ({ ctx, input }) => {
      const retry = await retryNow(ctx, input);
      await recordDone(ctx, "message.retried", [publicId(input.id)]);
      return { retry };
    }),

  skip: permittedSomewhere(
    "receive",
    "POST /v1/messages/:id/skip",
    "Dead-letter a message, so that those behind it can go",
  )
    .input(MessageRef)
    .output(z.object({ skipped: z.literal(true) }))
    .mutation(async ({ ctx, input }) => {
      await skipMessage(ctx, input);
      await recordDone(ctx, "message.skipped", [publicId(input.id)]);
      return { skipped: true };
    }),

  redrive: permittedSomewhere("receive", "POST /v1/messages/:id/redrive", "Put one dead letter back")
    .input(MessageRef.extend({ target: Target }))
    .output(z.object({ redriven: z.int() }))
    .mutation(async ({ ctx, input }) => ({ redriven: await redriveMessage(ctx, input) })),

  redriveList: permittedSomewhere("receive", "POST /v1/messages/redrive", "Put a list of dead letters back")
    .input(
      z.strictObject({
        ids: z.array(MessageId).min(1).max(1000),
        target: Target,
        subscription: MessageRef.shape.subscription,
      }),
    )
    .output(
      z.object({
        redriven: z.int(),
        refused: z.array(z.object({ id: z.string(), code: z.string(), message: z.string() })),
      }),
    )
    .mutation(async ({ ctx, input }) => {
      const { redriven, refused } = await redriveMessages(ctx, input);
      return { redriven, refused: refused.map((it) => ({ ...it, id: publicId(it.id) })) };
    }),

  redriveQueue: permittedOnQueue(
    "receive",
    "POST /v1/queues/:name/redrive",
    "Put a queue's dead letters back, by filter",
  )
    .input(RedriveInput)
    .output(Started)
    .mutation(({ ctx, input }) => redriveQueue(ctx, input)),

  replay: permittedSomewhere(
    "send",
    "POST /v1/queues/:name/replay",
    "Put what left a queue in a time range on it again, or on another, as new messages",
  )
    .input(ReplayInput)
    .output(Started)
    .mutation(({ ctx, input }) => replayQueue(ctx, input)),

  purge: permittedOnQueue(
    "manage",
    "POST /v1/queues/:name/purge",
    "Remove a queue's waiting messages, all or by filter",
  )
    .input(PurgeInput)
    .output(Started)
    .mutation(({ ctx, input }) => purgeQueue(ctx, input)),

  erase: permitted("manage", "POST /v1/messages/erase", "Erase a message, a group or a correlation id from every copy")
    .input(EraseInput)
    .output(
      z.object({
        count: z.int().describe("Messages, with those that were made from them."),
        refusals: z.int().describe("Refused requests."),
        preview: PreviewOutput,
      }),
    )
    .mutation(({ ctx, input }) => erase(ctx, input)),

  jobs: permittedSomewhere("peek", "GET /v1/jobs", "List purges, redrives and replays, the newest first")
    .input(JobListInput)
    .output(z.object({ jobs: z.array(JobView), nextCursor: NextCursor }))
    .query(({ ctx, input }) => listJobs(ctx, input)),

  job: forMember("GET /v1/jobs/:id", "Show a job's progress, to those who may peek its queue or start it")
    .input(JobRef)
    .output(JobView)
    .query(({ ctx, input }) => showJob(ctx, input.id)),

  cancel: forMember("POST /v1/jobs/:id/cancel", "Stop a job that you may start, keeping what it has done")
    .input(JobRef)
    .output(JobView)
    .mutation(({ ctx, input }) => cancelJob(ctx, input.id)),
});
