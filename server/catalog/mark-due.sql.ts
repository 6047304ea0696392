/** Locks in id order, as the commit does. A commit that was planned before this fails its guard and plans again. */
export const markDue = `
  update queue_state s set revision = revision + 1, due_at = 0
  from (select id from queue_state where tenant_id = $1::int and id = any($2::int[]) order by id for update) locked
  where s.tenant_id = $1::int and s.id = locked.id
  returning s.id, s.depth`;
