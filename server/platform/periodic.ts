import type pg from "pg";
import type { Cancel } from "./clock.ts";
import { coalesce } from "./coalesce.ts";
import { inTransaction } from "./in-transaction.ts";
import type { Platform } from "./platform.ts";

const TURN_LOCK = 7402;

/** Runs `work` in this process, `offsetMs` after each multiple of the period, until shutdown. */
export function every(
  platform: Platform,
  { periodMs, offsetMs }: { periodMs: number; offsetMs: number },
  name: string,
  work: () => Promise<unknown>,
): void {
  const { clock, stopping } = platform;
  const run = coalesce(platform, name, work);
  let cancel: Cancel;
  const wait = (): void => {
    cancel = clock.after(periodMs - ((clock.now() - offsetMs) % periodMs), () => {
      wait();
      void run();
    });
  };
  wait();
  stopping.addEventListener("abort", () => cancel());
}

/** Runs `work` in one transaction, unless another process is at the same turn. A kill or a freeze undoes it all. */
export function inTurn(
  { pool }: Platform,
  turn: number,
  work: (client: pg.PoolClient) => Promise<void>,
): Promise<void> {
  return inTransaction(pool, "begin", async (client) => {
    const { rows } = await client.query<{ mine: boolean }>("select pg_try_advisory_xact_lock($1, $2) as mine", [
      TURN_LOCK,
      turn,
    ]);
    if (rows[0]?.mine) await work(client);
  });
}
