import { formatTable } from "../output/table.ts";
import type { Database } from "./database.ts";
import { BEHIND_SET_ASIDE, DESTINATION, GROUP } from "./table.sql.ts";

const MOST_LISTED = 20;

interface Backlog {
  destination: string;
  waiting: number;
  /** Behind a row of their group that is set aside. */
  held: number;
  setAside: number;
  /** Of the rows that are waiting. */
  oldestSeconds: number | null;
  waitingFor: string | null;
}

export interface Status {
  destinations: Backlog[];
  /** The oldest few. */
  setAside: { id: number; destination: string; group: string | null; error: string }[];
}

export async function readStatus(database: Database): Promise<Status> {
  const destinations = await database.runPinned<Backlog>(`
    with r as (select *, ${DESTINATION} as destination, ${GROUP} as key from signalbox_outbox),
    judged as (
      select destination, created_at, waiting_for, error, error is null and not (held and ${BEHIND_SET_ASIDE}) as waits
      from r offset 0)
    select destination, (count(*) filter (where waits))::float8 as waiting,
      (count(*) filter (where error is null and not waits))::float8 as held, count(error)::float8 as "setAside",
      round(extract(epoch from now() - min(created_at) filter (where waits)))::float8 as "oldestSeconds",
      min(waiting_for) as "waitingFor"
    from judged group by 1 order by 1`);
  const setAside = await database.run<Status["setAside"][number]>(`
    select id::float8, ${DESTINATION} as destination, left(group_key, 200) as "group", error
    from signalbox_outbox o where error is not null order by o.id limit ${MOST_LISTED}`);
  return { destinations, setAside };
}

export function formatStatus({ destinations, setAside }: Status): string {
  if (destinations.length === 0) return "The outbox is empty.";
  const backlog = formatTable([
    ["DESTINATION", "WAITING", "OLDEST, S", "HELD", "SET ASIDE", "WAITING FOR"],
    ...destinations.map((it) => [it.destination, it.waiting, it.oldestSeconds, it.held, it.setAside, it.waitingFor]),
  ]);
  if (setAside.length === 0) return backlog;
  const total = destinations.reduce((sum, it) => sum + it.setAside, 0);
  const rows = formatTable([
    ["ID", "DESTINATION", "GROUP", "CAUSE"],
    ...setAside.map(({ id, destination, group, error }) => [id, destination, group, error]),
  ]);
  const title = total > setAside.length ? `Set aside, the first ${setAside.length} of ${total}:` : "Set aside:";
  return `${backlog}\n\n${title}\n${rows}\n\nPut the cause right, then run \`signalbox outbox retry\`.`;
}
