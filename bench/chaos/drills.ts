import { setTimeout as sleep } from "node:timers/promises";
import type { Account } from "./account.ts";
import type { Fault } from "./faults.ts";
import type { ChaosReceiver } from "./receiver.ts";
import type { ServerProcess } from "./server-process.ts";

/** Calls that were already on the wire when a worker was stopped arrive within this. */
const ON_THE_WIRE_MS = 100;
const WARM_MS = 3000;

/** Times single faults of the worker that holds every lane, under load, with the other worker standing by. */
export async function runDrills(
  [holder, standby]: [ServerProcess, ServerProcess],
  receiver: ChaosReceiver,
  accounts: Account[],
  faults: Fault[],
): Promise<Record<string, string>> {
  const repeats = (): number => accounts.reduce((sum, { repeatedSuccesses }) => sum + repeatedSuccesses.length, 0);
  const timeResumption = async (kind: string, cause: () => unknown): Promise<string> => {
    await sleep(WARM_MS);
    const from = performance.now();
    await cause();
    await sleep(ON_THE_WIRE_MS);
    const silent = new Map(
      accounts.filter(({ stream }) => stream.webhook).map((account) => [account.stream.name, account.deliveredAt.size]),
    );
    while (accounts.some(({ stream, deliveredAt }) => silent.get(stream.name) === deliveredAt.size)) await sleep(10);
    faults.push({ kind, excuses: true, from, until: performance.now() });
    return `${((performance.now() - from) / 1000).toFixed(1)} s`;
  };

  receiver.misbehaves = false;
  await sleep(WARM_MS);
  await standby.start();
  await holder.end("SIGTERM");
  await holder.start();
  const duplicates = repeats();
  const killed = await timeResumption("timed kill", () => standby.end("SIGKILL"));
  await standby.start();
  const frozen = await timeResumption("timed freeze", () => holder.signal("SIGSTOP"));
  holder.signal("SIGCONT");
  return {
    "Duplicates after SIGTERM under load": `${duplicates}`,
    "A killed worker's lanes resumed after": killed,
    "A frozen worker's lanes resumed after": frozen,
  };
}
