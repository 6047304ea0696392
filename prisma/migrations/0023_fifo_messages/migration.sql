ALTER TABLE "idempotency_key" ADD COLUMN "seq" BIGINT;

-- A delayed message that is blocked behind its group, on the readers' side, now has a timer for the end of its delay.
WITH "timed" AS (
  UPDATE "delivery" SET "due_at" = least("due_at", ("data"->>'notBefore')::numeric::int8)
  WHERE "group_key" IS NOT NULL AND "side" = 1 AND "state" = 5 AND "data"->>'notBefore' IS NOT NULL
  RETURNING "queue_id"
)
UPDATE "queue_state" SET "due_at" = 0, "revision" = "revision" + 1,
  "data" = jsonb_set("data"::jsonb, '{deliveriesDueAt}', '0')::json
WHERE "id" IN (SELECT "queue_id" FROM "timed");
