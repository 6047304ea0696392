import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { execute, type Site } from "./site.ts";

/** A lane was taken from a worker that had not given it up. */
export interface LostLane {
  queue: string;
  /** When its job was failed. */
  at: number;
  /** When the next holder fenced that worker off. Until then its calls were recorded, and from then they are repeated. */
  fencedAt?: number;
}

const NOW = "(extract(epoch from clock_timestamp()) * 1000)::int8";

/**
 * A lane is a pg-boss job, which its worker deletes when it lets go. It is failed only when its worker seems dead, or
 * has missed its heartbeats. PostgreSQL's log keeps the notes of that, and of whose hold each new holder ended, through
 * a crash and a failover.
 */
export function logLostLanes({ database }: Site): Promise<void> {
  return execute(
    database,
    `create schema chaos;
     create function chaos.log_lost_lane() returns trigger language plpgsql as $$ begin
       raise log 'lost lane % of %:% at %', (select name from public.definition where id::text = new.data->>'id'),
         new.id, new.retry_count, ${NOW};
       return null;
     end $$;
     create trigger log_lost_lane after insert or update of state on pgboss.job
       for each row when (new.name = 'lanes' and new.state = 'retry') execute function chaos.log_lost_lane();
     create function chaos.log_fence() returns trigger language plpgsql as $$ begin
       raise log 'fenced off %:% at %', old.data->'holder'->>'jobId', old.data->'holder'->>'retryCount', ${NOW};
       return null;
     end $$;
     create trigger log_fence after update on public.queue_state for each row
       when (old.holder is not null and old.data->>'epoch' <> new.data->>'epoch') execute function chaos.log_fence()`,
  );
}

export async function readLostLanes({ replaced, database }: Site): Promise<LostLane[]> {
  const logs = [...replaced, database].map(({ folder }) => readFile(join(folder, "postgres.log"), "utf8"));
  const log = (await Promise.all(logs)).join("");
  const fences = new Map(log.matchAll(/LOG: +fenced off (\S+) at (\d+)/g).map(([, job, at]) => [job, Number(at)]));
  const notes = log.matchAll(/LOG: +lost lane (\S+) of (\S+) at (\d+)/g);
  return [...notes].map(([, queue = "", job, at]) => ({ queue, at: Number(at), fencedAt: fences.get(job) }));
}
