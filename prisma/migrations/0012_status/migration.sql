-- So that finding what needs attention reads only the queues that are in trouble.
ALTER TABLE "gauge" ADD COLUMN "trouble" TEXT, ADD COLUMN "trouble_since" BIGINT;

CREATE INDEX "gauge_tenant_id_trouble_subject_id_idx" ON "gauge"("tenant_id", "trouble", "subject_id") WHERE (trouble IS NOT NULL);
CREATE INDEX "gauge_tenant_id_oldest_at_subject_id_idx" ON "gauge"("tenant_id", "oldest_at", "subject_id") WHERE (working AND (oldest_at IS NOT NULL));
CREATE INDEX "queue_state_tenant_id_idx" ON "queue_state"("tenant_id") WHERE (parked);

-- The next sample judges each queue that holds messages, even if it has not changed.
UPDATE "gauge" SET "revision" = -1 WHERE "depth" > 0 AND "subject_id" <> 0;
