CREATE TABLE "arrival" (
    "tenant_id" INTEGER NOT NULL,
    "queue_id" INTEGER NOT NULL,
    "xact" BIGINT NOT NULL,
    "count" INTEGER NOT NULL,
    "bytes" INTEGER NOT NULL,
    "puts" JSON NOT NULL,

    CONSTRAINT "arrival_pkey" PRIMARY KEY ("tenant_id","queue_id","xact")
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false, toast_tuple_target = 8160);

-- A row lives for milliseconds, so compressing it would cost more than it saves.
ALTER TABLE "arrival" ALTER COLUMN "puts" SET STORAGE EXTERNAL;

ALTER TABLE "queue_state" ADD COLUMN "holder" INTEGER, ADD COLUMN "arrivals_from" BIGINT NOT NULL DEFAULT 0;

-- Keys end with their queue.
ALTER TABLE "idempotency_key" ADD COLUMN "queue_version" INTEGER NOT NULL DEFAULT 0;
UPDATE idempotency_key k SET queue_version = d.created_version FROM definition d WHERE d.id = k.queue_id AND NOT d.deleted;
ALTER TABLE "idempotency_key" ALTER COLUMN "queue_version" DROP DEFAULT;

-- The JSON below is edited as text, because jsonb refuses some strings that an endpoint's answer can hold.
-- A quote inside a string is escaped, and no nested object has these keys, so each pattern matches only the field meant.

-- A batch in doubt was a lease with no end.
UPDATE delivery SET state = -1 WHERE state = 2 AND due_at IS NULL;

-- A lease's end is its due time, and its number goes on serving in the receipt that its reader holds.
UPDATE delivery
SET data = regexp_replace(regexp_replace(data::text, '([{,])"leasedUntil":\d+', '\1"receipt":0'), '"receipt":0', '"receipt":' || substring(data::text FROM '[{,]"lease":(\d+)'))::json
WHERE state = 2;

-- On the lane's side, a time to wait for after a pass was a retry and not a delay.
UPDATE delivery SET data = regexp_replace(data::text, '([{,])"notBefore":', '\1"retryAt":')::json
WHERE side = 0 AND data::text ~ '[{,]"passes":' AND data::text ~ '[{,]"notBefore":';

-- A delayed message that was on its way from the lane to the readers was marked ready.
UPDATE delivery SET state = 1, place = NULL, due_at = least(due_at, substring(data::text FROM '[{,]"notBefore":(\d+)')::bigint)
WHERE state = 0 AND data::text ~ '[{,]"notBefore":';

-- A redrive asked for the built-in monitor's rule to be evaluated again, and it has none.
UPDATE delivery d SET data = regexp_replace(d.data::text, '("trigger":' || p.id || ',"rule":\d+,"version":)0', '\1-1')::json
FROM definition p
WHERE p.tenant_id = d.tenant_id AND p.kind = 'process' AND d.side = 0 AND d.data::text LIKE '%"trigger":' || p.id || ',%';

-- A place always has the priority's rank, whatever the queue's order.
UPDATE delivery SET place = (9 - priority) * 281474976710656 + seq WHERE place <> (9 - priority) * 281474976710656 + seq;

-- Counts that are new are taken from the deliveries, and the cursors start from the beginning. A fingerprint that no
-- triggers have makes each queue's first commit adopt its settings and review what waits.
UPDATE queue_state s SET due_at = 0, revision = revision + 1, data = (
  SELECT json_object_agg(key, value) FROM (
    SELECT key, value FROM json_each(s.data)
    WHERE key NOT IN ('floors', 'timed', 'stamp', 'takenUpTo', 'disturbed', 'holder', 'ready', 'waiting', 'deliveriesDueAt', 'headWaits')
    UNION ALL
    SELECT key, value FROM json_each((
      SELECT json_build_object(
        'fingerprint', -1,
        'cursors', (SELECT json_build_array(json_agg(rank * 281474976710656), json_agg(rank * 281474976710656)) FROM generate_series(0, 9) rank),
        'ready', json_build_array(count(*) FILTER (WHERE state = 0 AND side = 0), count(*) FILTER (WHERE state = 0 AND side = 1)),
        'scheduled', count(*) FILTER (WHERE state = 1),
        'leasedUnseen', count(*) FILTER (WHERE state = 2 AND d.data::text !~ '[{,]"unmatched":true'),
        'deliveriesDueAt', min(d.due_at),
        'headWaits', coalesce(bool_or(side = 0 AND state <> 0 AND seq = substring(s.data::text FROM '[{,]"head":(\d+)')::bigint), false),
        'waiting', (
          SELECT json_agg(coalesce(counted.count, 0) ORDER BY priority) FROM generate_series(0, 9) priority LEFT JOIN (
            SELECT priority, count(*) FROM delivery w
            WHERE w.tenant_id = s.tenant_id AND w.queue_id = s.id AND w.state IN (0, 5)
              AND coalesce(w.data::text, '') !~ '[{,]"(notBefore":|shadow":true)'
            GROUP BY priority) counted USING (priority)))
      FROM delivery d WHERE d.tenant_id = s.tenant_id AND d.queue_id = s.id))
  ) fields)
WHERE s.data::text <> '{}';
