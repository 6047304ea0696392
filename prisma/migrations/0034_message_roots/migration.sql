ALTER TABLE "message" ADD COLUMN "root_id" UUID;

CREATE INDEX "message_tenant_id_root_id_idx" ON "message"("tenant_id", "root_id") WHERE (root_id IS NOT NULL);
