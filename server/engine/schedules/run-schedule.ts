import type { Definition } from "../../catalog/kinds.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Caller } from "../caller.ts";
import type { Ledger } from "../commit/ledger.ts";
import type { Operation } from "../commit/operation.ts";
import { planOf } from "../commit/plan.ts";
import { type QueueKey, query } from "../commit/query.ts";
import type { Engine } from "../engine.ts";
import { putOperation } from "../messages/put-messages.ts";
import { putOf } from "../queues/batch-message.ts";
import { requireSender } from "./define-schedule.ts";
import { type Occasion, type ScheduleState, STATE_COLUMNS, withRun } from "./schedule-state.ts";
import { scheduledMessage } from "./scheduled-message.ts";
import { spanOf } from "./times.ts";

type Schedule = Definition<"schedule">;

const SOONEST_RETRY_MS = 5000;
const LATEST_RETRY_MS = 60_000;

const storedState = query<QueueKey & { id: number }, ScheduleState>(
  "schedule-state",
  { id: "int4" },
  `select ${STATE_COLUMNS} from schedule_state s where s.id = k.id and s.tenant_id + 0 = k.tenant_id limit 1`,
);

/** `change` gets the state as this commit has left it so far, and gives the new one, or nothing to leave it. */
function changeState(
  ledger: Ledger,
  { tenantId, id }: Schedule,
  change: (state: ScheduleState) => Partial<ScheduleState> | undefined,
): void {
  const plan = planOf(ledger);
  const stored = plan.snapshot.rows(storedState, { tenantId, queueId: 0, id })?.[0];
  if (!stored) return;
  const state = plan.schedules.get(id) ?? stored;
  const changes = change(state);
  if (changes) plan.schedules.set(id, { ...state, ...changes, revision: stored.revision + 1 });
}

function putFor(engine: Engine, scope: Scope, schedule: Schedule, occasion: Occasion): Operation<string[]> {
  const { name, manager, settings } = schedule;
  const put = { ...putOf(scheduledMessage(name, settings, occasion)), own: { schedule: { name, ...occasion } } };
  return putOperation(engine, scope, { name: settings.queue, manager }, [put]);
}

/**
 * Puts the message for the latest time that has come, in one commit with the record that it is done. If the put is
 * refused, it records why. Both are written only if the state is still the one that was `claimed`, so any number of
 * workers may try.
 */
export async function runDue(engine: Engine, schedule: Schedule, claimed: ScheduleState): Promise<void> {
  const { committer, clock, log } = engine;
  const { tenantId, name, settings } = schedule;
  if (claimed.nextAt === null) return;
  const { latest: time, earlier, next } = await spanOf(settings, claimed.nextAt, clock.now());
  const skipped = earlier + (claimed.failure?.skipped ?? 0);
  const occasion = skipped > 0 ? { time, skipped } : { time };
  const ifUnchanged = (ledger: Ledger, change: () => Partial<ScheduleState>): void =>
    changeState(ledger, schedule, ({ revision }) => (revision === claimed.revision ? change() : undefined));
  try {
    const put = putFor(engine, Scope.ofSystem(tenantId, `the schedule "${name}"`), schedule, occasion);
    await committer.commit({
      ...put,
      apply: (ledger) =>
        ifUnchanged(ledger, () => {
          const runs = withRun(claimed.runs, { ...occasion, at: ledger.now, messageId: put.apply(ledger)[0] });
          return { nextAt: next, dueAt: next, doneAt: time, failure: null, runs };
        }),
    });
  } catch (error) {
    // The commit may have happened. If not, the claim runs out and the time is tried again.
    if (error instanceof Refusal && error.code === "unavailable") throw error;
    if (!(error instanceof Refusal)) log.error({ err: error, schedule: schedule.id }, "a schedule's put failed");
    const cause = error instanceof Refusal ? error.message : "Signalbox failed on it. The server's log has the cause.";
    const { since = clock.now(), tries = 0 } = claimed.failure ?? {};
    const retryAt = clock.now() + Math.min(SOONEST_RETRY_MS * 2 ** tries, LATEST_RETRY_MS);
    const failure = { cause, since, tries: tries + 1, skipped };
    const failed = { nextAt: time, dueAt: Math.min(retryAt, next ?? retryAt), failure };
    await committer.commit({ tenantId, queueId: 0, apply: (ledger) => ifUnchanged(ledger, () => failed) });
  }
}

/** Puts one more message, beside those for its times. Gives its id. */
export function runNow({ services, scope, catalog }: Caller, schedule: Schedule): Promise<string> {
  requireSender(catalog, scope, schedule.manager, schedule.settings);
  const occasion = { time: services.clock.now(), by: scope.actor.name };
  const put = putFor(services, scope, schedule, occasion);
  return services.committer.commit({
    ...put,
    apply(ledger) {
      const messageId = put.apply(ledger)[0] as string;
      // The new revision makes any worker's claim fail, so `dueAt` is reset as if the schedule had not been claimed.
      changeState(ledger, schedule, ({ nextAt, runs }) => ({
        dueAt: nextAt,
        runs: withRun(runs, { ...occasion, at: ledger.now, messageId }),
      }));
      return messageId;
    },
  });
}
