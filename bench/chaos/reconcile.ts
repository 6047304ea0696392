import type { Signalbox } from "../../client/index.ts";
import type { Account } from "./account.ts";
import type { Fault } from "./faults.ts";
import type { Tenants } from "./streams.ts";

/** A call is in flight from its start until its result is committed, which may wait on a receiver for its timeout. */
const IN_FLIGHT_MS = 2000;
/** A worker that has lost its lane finds out at its next commit. */
const FENCED_MS = 1000;

export function excused(at: number, faults: Fault[]): boolean {
  return faults.some(({ excuses, from, until }) => excuses && at >= from - IN_FLIGHT_MS && at <= until + FENCED_MS);
}

async function checkLanded(
  client: Signalbox,
  queue: string,
  manager: string | undefined,
  count: number,
): Promise<string[]> {
  let next = 0;
  for (;;) {
    const messages = await client.receive(queue, { manager, max: 1000, leaseSeconds: 3600 });
    if (messages.length === 0) return next === count ? [] : [`${queue} holds ${next} messages of ${count}`];
    for (const { body = "" } of messages) {
      const { n } = JSON.parse(body);
      if (n !== next++) return [`${queue} holds message ${n} where ${next - 1} belongs`];
    }
  }
}

/** Compares what was acknowledged with what came out, and gives each promise that was broken. */
export async function reconcile(
  accounts: Iterable<Account>,
  mayRepeat: (succeededAt: number) => boolean,
  tenants: Tenants,
): Promise<string[]> {
  const broken: string[] = [];
  for (const { stream, acknowledged, outstanding, disorder, repeatedSuccesses } of accounts) {
    if (outstanding !== 0)
      broken.push(`${stream.name}: ${outstanding} of ${acknowledged} acknowledged messages never came`);
    broken.push(...disorder.slice(0, 5));
    const unexcused = repeatedSuccesses.filter((at) => !mayRepeat(at));
    if (unexcused.length > 0)
      broken.push(`${stream.name}: ${unexcused.length} calls were repeated though no fault was near the first`);
    for (const { tenant, queue, manager } of stream.lands ?? [])
      broken.push(...(await checkLanded(tenants[tenant], queue, manager, acknowledged)));
  }
  const { depth } = await tenants.near.api.queues.get.query({ name: "SYSTEM.DEAD.LETTER" });
  return depth > 0 ? [...broken, `${depth} messages were dead-lettered`] : broken;
}
