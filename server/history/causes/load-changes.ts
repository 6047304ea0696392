import { type Definition, keyOf } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { SettingsChange } from "./switches.ts";

/** How far back in each object's changes the one that switched it off is looked for. */
const MAX_CHANGES = 50;

const VERBS = ["created", "updated", "started", "stopped"];

const changesOfSubjects: Statement = {
  name: "cause-changes",
  text: `select action, subject, (extract(epoch from at) * 1000)::float8 as at, actor->>'name' as by, after
    from unnest($2::text[], $3::text[]) k(kind, key), unnest($4::text[]) v(verb), lateral (
      select * from audit_entry where tenant_id = $1 and subject = k.key and action = k.kind || '.' || v.verb
      order by id desc limit ${MAX_CHANGES}) a
    order by id desc`,
};

/** Newest first. */
export async function loadChanges({ services, catalog, scope }: Caller, of: Definition[]): Promise<SettingsChange[]> {
  const objects = [...new Set(of)];
  if (objects.length === 0) return [];
  const keys = objects.map(({ kind, name, manager }) => keyOf(kind, name, manager));
  const values = [catalog.tenantId, objects.map(({ kind }) => kind), keys, VERBS];
  const changes = await rowsOf<SettingsChange>(services.enginePool, changesOfSubjects, values);
  // Who changes settings is no business of a token that is kept to some queues.
  return scope.allows("peek") ? changes : changes.map((change) => ({ ...change, by: undefined }));
}
