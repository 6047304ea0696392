-- Storage settings, which the Prisma schema cannot declare.

-- Every commit updates these rows; free room in the page keeps the update from touching the index.
ALTER TABLE "queue_state" SET (fillfactor = 50, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

-- Every row here is soon deleted, so vacuum goes by the count of dead rows, not by their share of a backlog.
-- Truncation takes an exclusive lock, which would stall commits.
ALTER TABLE "delivery" SET (
  autovacuum_vacuum_scale_factor = 0.02,
  autovacuum_vacuum_threshold = 100000,
  autovacuum_vacuum_cost_delay = 1,
  vacuum_truncate = false
);

-- The default compression, pglz, costs more time than the rest of a large put.
DO $$
BEGIN
  ALTER TABLE "message" ALTER COLUMN "body" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
  ALTER TABLE "message" ALTER COLUMN "body" SET STORAGE EXTERNAL;
END $$;
