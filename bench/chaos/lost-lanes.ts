import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { execute, type Site } from "./site.ts";

/** A lane was taken from a worker that had not given it up. */
export interface LostLane {
  queue: string;
  at: number;
}

/**
 * A lane is a pg-boss job, which its worker deletes when it lets go. It is failed only when its worker seems dead, or
 * has missed its heartbeats. PostgreSQL's log keeps the note of that through a crash and a failover.
 */
export function logLostLanes({ database }: Site): Promise<void> {
  return execute(
    database,
    `create schema chaos;
     create function chaos.log_lost_lane() returns trigger language plpgsql as $$ begin
       raise log 'lost lane % at %', (select name from public.definition where id::text = new.data->>'id'),
         (extract(epoch from clock_timestamp()) * 1000)::int8;
       return null;
     end $$;
     create trigger log_lost_lane after insert or update of state on pgboss.job
       for each row when (new.name = 'lanes' and new.state = 'retry') execute function chaos.log_lost_lane()`,
  );
}

export async function readLostLanes({ replaced, database }: Site): Promise<LostLane[]> {
  const logs = [...replaced, database].map(({ folder }) => readFile(join(folder, "postgres.log"), "utf8"));
  const notes = (await Promise.all(logs)).join("").matchAll(/LOG: +lost lane (\S+) at (\d+)/g);
  return [...notes].map(([, queue = "", at]) => ({ queue, at: Number(at) }));
}
