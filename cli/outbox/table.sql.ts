/**
 * The rows of one destination go in one request, and keep their order. Both keys are cut short, so that a value which
 * is too long for an index gets its row set aside, and does not fail the application's transaction.
 */
export const DESTINATION = `(left(coalesce('queue ' || queue, 'topic ' || topic) || coalesce(' on ' || nullif(manager, 'main'), ''), 400) collate "C")`;
/** Null for a row with no group. */
export const GROUP = `(${DESTINATION} || '|' || left(nullif(group_key, ''), 129))`;
/**
 * The id as an expression, for the indexes other than the primary key. No two indexes then share a key, so each search
 * can use only the one that is meant for it. Otherwise the planner picks any of them while its statistics say that the
 * table is empty.
 */
export const PLACE = "(id + 0)";

/** Whether an earlier row of the group is set aside, for a row `r` that has the columns `key` (its GROUP) and `id`. */
export const BEHIND_SET_ASIDE = `(
  select true from signalbox_outbox where error is not null and ${GROUP} = r.key and ${PLACE} < r.id limit 1) is not null`;

export const CREATE_TABLE = `create table if not exists signalbox_outbox (
  id bigint generated always as identity primary key,
  created_at timestamptz not null default now(),

  -- The application gives queue or topic, body or body_bytes, and any of the rest.
  queue text,
  topic text,
  manager text,
  body text,
  body_bytes bytea,
  content_type text,
  label text,
  group_key text,
  headers jsonb,
  priority integer,
  delay_seconds double precision,
  deliver_at timestamptz,
  ttl_seconds double precision,
  customer text,
  correlation_id text,
  reply_to text,
  acknowledge text[],
  app_specific bigint,
  trace boolean,
  idempotency_key text,

  -- Why the row is set aside. Set it to null to send the row again.
  error text,

  -- The relay's own.
  transaction_id bigint not null default pg_current_xact_id()::text::bigint,
  held boolean not null default false,
  waiting_for text,
  batch_number bigint,
  batch_renewed_at timestamptz,
  batch_rows bigint[],
  batch jsonb,

  constraint give_queue_or_topic check (num_nonnulls(queue, topic) = 1),
  constraint give_body_or_body_bytes check (num_nonnulls(body, body_bytes) = 1),
  -- PostgreSQL would turn bytes into their hex digits without a word.
  constraint bytes_go_in_body_bytes check (ascii(body) <> 92 or body !~ '^.x[0-9a-f]*$')
) with (vacuum_truncate = false); -- Truncating would lock the application out.

create index if not exists signalbox_outbox_order on signalbox_outbox
  (${DESTINATION}, ${PLACE});
create index if not exists signalbox_outbox_new on signalbox_outbox (transaction_id);
create index if not exists signalbox_outbox_batches on signalbox_outbox (batch_number) where batch_number is not null;
create index if not exists signalbox_outbox_set_aside on signalbox_outbox
  (${GROUP}, ${PLACE}) where error is not null;
create index if not exists signalbox_outbox_held on signalbox_outbox
  (${GROUP}, ${PLACE}) where held;`;
