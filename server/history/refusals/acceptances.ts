import { rowsOf, type Statement } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { NO_OBJECT } from "./refused.ts";

const findRefusing: Statement = {
  name: "find-refusing",
  text: `
    select distinct tenant_id as "tenantId", object_id as "objectId" from refusal_tally
    where tenant_id = any($1) and accepted_at is null`,
};

/**
 * Notes that a request was accepted after the latest refusal. It skips locked rows, since waiting for several could
 * deadlock, and the next save tries them again.
 */
const markAccepted: Statement = {
  name: "mark-accepted",
  text: `
    update refusal_tally u set accepted_at = due.at from (
      select t.tenant_id, t.object_id, t.code, k.at
      from json_to_recordset($1) k("tenantId" int, "objectId" int, at int8)
        join refusal_tally t on t.tenant_id = k."tenantId" and t.object_id = k."objectId"
      where t.accepted_at is null and t.last_at <= k.at for update of t skip locked
    ) due where (u.tenant_id, u.object_id, u.code) = (due.tenant_id, due.object_id, due.code)`,
};

/** Rows are written in the order of their keys, so that two processes cannot deadlock. */
const saveSources: Statement = {
  name: "save-source-acceptances",
  text: `
    insert into source_acceptance as s (tenant_id, source_id, at)
    select "tenantId", "objectId", at from json_to_recordset($1) k("tenantId" int, "objectId" int, at int8) order by 1, 2
    on conflict (tenant_id, source_id) do update set at = greatest(s.at, excluded.at)`,
};

/**
 * When this process last accepted a request, by tenant and object. For a source that time is always stored, and for a
 * queue only if it follows a refusal.
 */
export class Acceptances {
  readonly #platform: Platform;
  readonly #tenants = new Map<number, Map<number, number>>();
  /** Those of sources that have yet to be written. */
  readonly #sources = new Map<number, { tenantId: number; objectId: number; at: number }>();

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  get tenantIds(): number[] {
    return [...this.#tenants.keys()];
  }

  note(tenantId: number, objectId: number, at: number): void {
    const objects = this.#tenants.get(tenantId) ?? new Map<number, number>();
    if (objects.size === 0) this.#tenants.set(tenantId, objects);
    objects.set(NO_OBJECT, at).set(objectId, at);
  }

  noteSource(tenantId: number, objectId: number, at: number): void {
    this.note(tenantId, objectId, at);
    this.#sources.set(objectId, { tenantId, objectId, at: Math.floor(at) });
  }

  /**
   * Forgets the last acceptance because a refusal has followed it. Their times could be equal, and would not show the
   * order.
   */
  outdate(tenantId: number, objectId: number): void {
    this.#tenants.get(tenantId)?.delete(objectId);
    this.#tenants.get(tenantId)?.delete(NO_OBJECT);
  }

  forgetBefore(time: number): void {
    for (const [tenantId, objects] of this.#tenants) {
      for (const [objectId, at] of objects) if (at < time) objects.delete(objectId);
      if (objects.size === 0) this.#tenants.delete(tenantId);
    }
  }

  async save(tenantIds: number[]): Promise<void> {
    const { pool } = this.#platform;
    const sources = [...this.#sources.values()];
    if (sources.length > 0) await rowsOf(pool, saveSources, [JSON.stringify(sources)]);
    for (const saved of sources) if (this.#sources.get(saved.objectId) === saved) this.#sources.delete(saved.objectId);
    if (!tenantIds.some((id) => this.#tenants.has(id))) return;
    const refusing = await rowsOf<{ tenantId: number; objectId: number }>(pool, findRefusing, [tenantIds]);
    const accepted = refusing.flatMap((key) => {
      const at = this.#tenants.get(key.tenantId)?.get(key.objectId);
      return at === undefined ? [] : { ...key, at: Math.floor(at) };
    });
    if (accepted.length > 0) await rowsOf(pool, markAccepted, [JSON.stringify(accepted)]);
  }
}
