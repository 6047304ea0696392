import type { Ref } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import { readJobs } from "../../history/recovery/job.ts";
import { runJobUntil } from "../../history/recovery/run-job.ts";
import { PurgeInput, purgeQueue } from "../../history/recovery/start-job.ts";
import { Refusal } from "../../platform/errors.ts";

const FULL_SPEED = PurgeInput.shape.perSecond.unwrap().maxValue;

/** A purge that has ended when this resolves, since what follows in a file or a script counts on it. */
export async function emptyQueue(caller: Caller, ref: Ref): Promise<void> {
  const { services, scope } = caller;
  const { job } = await purgeQueue(caller, PurgeInput.parse({ ...ref, perSecond: FULL_SPEED }));
  if (!job || job.status === "done") return;
  const { tenantId } = scope;
  if (!(await runJobUntil(services, { tenantId, id: job.id }, Number.POSITIVE_INFINITY)))
    throw new Refusal("unavailable", "The server stopped during a purge. Run it again.");
  const [ended] = await readJobs(services, tenantId, { where: { id: job.id } });
  if (ended?.progress.status === "cancelled")
    throw new Refusal("in_use", `The purge of "${ref.name}" was cancelled after ${ended.progress.done} message(s).`);
}
