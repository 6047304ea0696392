import { z } from "zod";
import type { Platform } from "../../platform/platform.ts";
import type { Actor, Scope } from "./scope.ts";

const Text = z
  .string()
  .max(300)
  .regex(/^[^\0]*$/, "must not hold a null character")
  .optional();

export const AuditFilter = z.strictObject({
  search: Text.describe("Words that are each in the action, the subject, the actor, or a token's id or maker."),
  from: z.iso.datetime({ offset: true }).optional(),
  to: z.iso.datetime({ offset: true }).optional(),
});

export const AuditQuery = AuditFilter.extend({
  cursor: z
    .string()
    .regex(/^\d{1,18}$/)
    .nullish(),
  limit: z.int().min(1).max(1000).default(100),
});

export const AuditEntry = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  actor: z.object({
    type: z.enum(["user", "token", "system", "customer"]),
    id: z.string(),
    name: z.string(),
    createdBy: z.string().optional().describe('Of a token: the address of the person who made it, or "operator".'),
  }),
  action: z.string(),
  subject: z.string(),
  before: z.unknown(),
  after: z.unknown(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

interface Row extends Omit<AuditEntry, "at"> {
  at: Date;
  actor: Actor;
  sealed: string | null;
}

/** What an entry's `sealed` holds: its settings as they were first written, where those held a secret. */
export interface SealedSettings<Settings = unknown> {
  before: Settings | null;
  after: Settings | null;
}

/** Newest first. */
export async function readAudit(
  { pool, vault }: Platform,
  scope: Scope,
  { search = "", from, to, cursor, limit }: z.infer<typeof AuditQuery>,
): Promise<{ entries: AuditEntry[]; nextCursor: string | null }> {
  const { rows } = await pool.query<Row>(
    `select id::text, at, actor, action, subject, before, after, sealed from audit_entry e
     where tenant_id = $1 and ($2::int8 is null or id < $2)
       and ($3::timestamptz is null or at >= $3) and ($4::timestamptz is null or at < $4)
       and not exists (select from unnest($5::text[]) word where strpos(lower(concat_ws(' ', action, subject,
         actor->>'name', actor->>'id', actor->>'createdBy', before->>'id', after->>'id')), lower(word)) = 0)
     order by e.id desc limit $6`,
    [scope.tenantId, cursor, from, to, search.match(/\S+/g) ?? [], limit + 1],
  );
  const entries = rows.slice(0, limit).map(({ sealed, at, ...row }) => ({
    ...row,
    at: at.toISOString(),
    ...(sealed && vault.open<SealedSettings>(sealed)),
  }));
  return { entries, nextCursor: rows.length > limit ? (entries.at(-1)?.id ?? null) : null };
}
