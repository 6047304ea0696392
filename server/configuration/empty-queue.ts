import type { Caller } from "../api/save.ts";
import type { Ref } from "../catalog/kinds.ts";
import { Refusal } from "../platform/errors.ts";
import { advanceJob } from "../recovery/run-job.ts";
import { PurgeInput, purgeQueue } from "../recovery/start-job.ts";

const FULL_SPEED = PurgeInput.shape.perSecond.unwrap().maxValue;

/** A purge that has ended when this resolves, since what follows in a file or a script counts on it. */
export async function emptyQueue(caller: Caller, ref: Ref): Promise<void> {
  const { services, scope } = caller;
  const { job } = await purgeQueue(caller, PurgeInput.parse({ ...ref, perSecond: FULL_SPEED }));
  while (job && (await advanceJob(services, { tenantId: scope.tenantId, id: job.id }, 1))) {
    if (services.stopping.aborted) throw new Refusal("unavailable", "The server stopped during a purge. Run it again.");
  }
}
