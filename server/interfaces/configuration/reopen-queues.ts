import { fromPrisma } from "pg-boss";
import { changeSettings } from "../../catalog/change-settings.ts";
import type { Draft } from "../../catalog/draft.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Engine } from "../../engine/engine.ts";
import { Scope } from "../../identity/tenants/scope.ts";

/** The pg-boss queue. Each job opens queues again if the server that shut them for a purge never does. */
const REOPEN_JOBS = "reopen-queues";
/** An apply that has run no purge for this long is taken to have ended with its server. */
const ABANDONED_MS = 30_000;
const ACTOR = "recovery of an interrupted purge";

interface Shut {
  tenantId: number;
  at: number;
  /** Only those whose puts were allowed before. */
  queues: { id: number; type: Definition<"queue">["settings"]["type"] }[];
}

export interface ShutQueues {
  /** For when the queues stay as they were. */
  reopen(): Promise<void>;
  /** For when they have been deleted, or have changed their type. */
  forget(): Promise<void>;
}

function reopenQueues(services: Engine, scope: Scope, { queues }: Shut): Promise<void> {
  const catalog = services.catalogs.cached(scope.tenantId);
  return changeSettings(services, scope, (draft) => {
    for (const { id, type } of queues) {
      const queue = catalog.byId("queue", id);
      // With another type, its settings are those of the save that the purge was for.
      if (queue && !queue.deleted && queue.settings.type === type)
        draft.put("queue", queue, { ...queue.settings, putEnabled: true });
    }
  });
}

/** Inhibits puts. The job that undoes it is made in the same transaction, so no crash can leave one without the other. */
export async function shutQueues({ services, scope, catalog }: Caller, ids: number[]): Promise<ShutQueues> {
  const { boss, clock } = services;
  const jobId = crypto.randomUUID();
  const inhibit = (draft: Draft): Shut => {
    const open = ids
      .flatMap((id) => catalog.byId("queue", id) ?? [])
      .filter((it) => !it.deleted && it.settings.putEnabled);
    for (const queue of open) draft.put("queue", queue, { ...queue.settings, putEnabled: false });
    const queues = open.map(({ id, settings: { type } }) => ({ id, type }));
    return { tenantId: scope.tenantId, at: clock.now(), queues };
  };
  const shut = await changeSettings(services, scope, inhibit, async (transaction, data) => {
    await boss.send(REOPEN_JOBS, data, { id: jobId, db: fromPrisma(transaction) });
  });
  const forget = async (): Promise<void> => void (await boss.deleteJob(REOPEN_JOBS, jobId));
  return { forget, reopen: () => reopenQueues(services, scope, shut).then(forget) };
}

async function isAbandoned({ prisma, clock }: Engine, { tenantId, at, queues }: Shut): Promise<boolean> {
  const quietSince = new Date(clock.now() - ABANDONED_MS);
  if (at > quietSince.getTime()) return false;
  const purges = await prisma.recoveryJob.count({
    where: {
      ...{ tenantId, queueId: { in: queues.map(({ id }) => id) }, createdAt: { gte: new Date(at) } },
      OR: [{ finishedAt: null }, { finishedAt: { gt: quietSince } }],
    },
  });
  return purges === 0;
}

export async function startReopeningQueues(services: Engine): Promise<void> {
  const { boss, config, prisma } = services;
  await boss.createQueue(REOPEN_JOBS, { retryLimit: 1_000_000, retryDelay: 1, heartbeatSeconds: 10 });
  if (config.role === "web") return;
  await boss.work<Shut>(REOPEN_JOBS, { pollingIntervalSeconds: 2 }, async (jobs) => {
    for (const { data } of jobs) {
      // A job that fails comes back under its own id, by which the apply deletes it.
      if (!(await isAbandoned(services, data))) throw new Error("The apply may still be under way.");
      if (await prisma.tenant.count({ where: { id: data.tenantId, deleting: false } }))
        await reopenQueues(services, Scope.ofSystem(data.tenantId, ACTOR), data);
    }
  });
}
