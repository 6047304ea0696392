import { counted } from "../../../common/counted.ts";
import type { Saving, SettingsFollower } from "../../catalog/change-settings.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { affectedQueues } from "./affected-queues.ts";

/** Gives the new queues and channels of the tenant $1, which have the settings version $2, their state rows. */
const ADD_STATES = `
  insert into queue_state (tenant_id, id, due_at)
  select tenant_id, id, 0 from definition where tenant_id = $1::int and version = $2::int and kind in ('queue', 'channel')
  on conflict do nothing`;

/** Locks in id order, as the commit does. A commit that was planned before this fails its guard and plans again. */
const MARK_DUE = `
  update queue_state s set revision = revision + 1, due_at = 0
  from (select id from queue_state where tenant_id = $1::int and id = any($2::int[]) order by id for update) locked
  where s.tenant_id = $1::int and s.id = locked.id`;

/** A statement of its own, so that it sees all that was committed before the locks were taken. */
const DEPTHS = `
  select id, depth + coalesce((select sum(count)::int from arrival a where a.tenant_id = s.tenant_id and a.queue_id = s.id), 0) as depth
  from queue_state s where tenant_id = $1::int and id = any($2::int[])`;

function changedQueues({ catalog, changes }: Saving): Definition<"queue">[] {
  return changes.flatMap(
    ({ before }) => (before?.kind === "queue" && catalog.find("queue", before.name, before.manager)) || [],
  );
}

export class StillHolds extends Refusal {
  constructor(queue: string, depth: number) {
    super("in_use", `The queue "${queue}" still holds ${counted(depth, "message")}. Purge it first.`);
  }
}

/** A queue that holds messages can be neither deleted nor made into another type of queue. */
async function refuseDroppingMessages(saving: Saving): Promise<void> {
  const { transaction, catalog, draft } = saving;
  const ending = changedQueues(saving).filter(
    ({ name, manager, settings }) => draft.find("queue", name, manager)?.settings.type !== settings.type,
  );
  if (ending.length === 0) return;
  const ids = ending.map(({ id }) => id);
  const depths = await transaction.$queryRawUnsafe<{ id: number; depth: number }[]>(DEPTHS, catalog.tenantId, ids);
  const held = depths.find(({ depth }) => depth > 0);
  if (held) throw new StillHolds(catalog.byId("queue", held.id)?.name ?? "", held.depth);
}

/** Keeps queues' states in step with a change of settings, in its transaction, so that no put can slip in between. */
export function queueStateFollower({ notices }: Platform): SettingsFollower {
  return async (saving) => {
    const { transaction, catalog, draft, changes, version } = saving;
    const adds = changes.some(({ before, after }) => !before && (after?.kind === "queue" || after?.kind === "channel"));
    if (adds) await transaction.$executeRawUnsafe(ADD_STATES, catalog.tenantId, version);
    const affected = affectedQueues(catalog, draft, changes);
    if (affected.length === 0) return undefined;
    await transaction.$executeRawUnsafe(MARK_DUE, catalog.tenantId, affected);
    await refuseDroppingMessages(saving);
    return () => notices.publish("due", affected);
  };
}
