import type { Engine } from "../../engine/engine.ts";
import { every } from "../../platform/periodic.ts";
import { KEPT_MS } from "./refused.ts";

/** Reads leave out what is older, so it need not go to the minute. */
export function startForgettingRefusals(engine: Engine): Promise<void> {
  const { pool, clock } = engine;
  return every(engine, { name: "old-refusals", periodMs: 600_000, offsetMs: 48_000 }, async () => {
    const oldest = Math.floor(clock.now() - KEPT_MS);
    await pool.query("delete from refused_request where at < $1", [oldest]);
    await pool.query("delete from refusal_tally where last_at < $1", [oldest]);
  });
}
