import { setTimeout as sleep } from "node:timers/promises";
import type { Account } from "./account.ts";
import { freeze, kill } from "./faults.ts";
import type { ServerProcess } from "./server-process.ts";
import type { Site } from "./site.ts";

/** Calls that were already on the wire when a worker was stopped arrive within this. */
const ON_THE_WIRE_MS = 100;
const WARM_MS = 3000;

/** Times single faults of a worker under load, with the other worker there to take over. */
export async function runDrills(
  [holder, standby]: [ServerProcess, ServerProcess],
  accounts: Account[],
  site: Site,
): Promise<Record<string, string>> {
  const steady = accounts.filter(({ stream }) => stream.trigger && !stream.command && !stream.burst && !stream.read);
  const repeats = (): number => steady.reduce((sum, account) => sum + [...account.repeats()].length, 0);
  let from = 0;
  const resumed = async (): Promise<string> => {
    await sleep(ON_THE_WIRE_MS);
    const silent = new Map(steady.map((account) => [account, account.taken]));
    while (steady.some((account) => silent.get(account) === account.taken)) await sleep(10);
    return `${((performance.now() - from) / 1000).toFixed(1)} s`;
  };
  const warmUp = (): Promise<number> => sleep(WARM_MS).then(() => (from = performance.now()));

  await warmUp();
  await standby.start();
  await holder.end("SIGTERM");
  await holder.start();
  const duplicates = repeats();
  await warmUp();
  const killed = await kill(standby, site).then(resumed);
  await standby.start();
  await warmUp();
  const frozen = await freeze(holder, resumed);
  return {
    "Duplicates after SIGTERM under load": `${duplicates}`,
    "A killed worker's lanes resumed after": killed,
    "A frozen worker's lanes resumed after": frozen,
  };
}
