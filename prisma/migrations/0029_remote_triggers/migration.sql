-- A trigger whose queue had been made again as a remote queue did nothing. From now on it would take the messages of
-- the queue that this leads to, which nobody asked for, so it is disabled until somebody does.
UPDATE "definition" t
SET "settings" = jsonb_set(t."settings"::jsonb, '{enabled}', 'false')::json, "revision" = t."revision" + 1
FROM "definition" q
WHERE t."kind" = 'trigger' AND NOT t."deleted" AND (t."settings"->>'enabled')::boolean
  AND (q."tenant_id", q."kind", q."manager", q."name") = (t."tenant_id", 'queue', t."manager", t."settings"->>'queue')
  AND NOT q."deleted" AND q."settings"->>'type' = 'remote';
