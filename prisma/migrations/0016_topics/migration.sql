ALTER TABLE "delivery" ADD COLUMN "subscription_id" INTEGER;
CREATE INDEX "delivery_tenant_id_subscription_id_message_id_idx" ON "delivery"("tenant_id", "subscription_id", "message_id") WHERE (subscription_id IS NOT NULL);

ALTER TABLE "event" ADD COLUMN "recipient_id" INTEGER;
CREATE INDEX "event_recipient_id_message_id_idx" ON "event"("recipient_id", "message_id") WHERE (recipient_id IS NOT NULL);

ALTER TABLE "endpoint_state" ADD COLUMN "failing_since" DOUBLE PRECISION;

CREATE TABLE "backlog" (
    "subscription_id" INTEGER NOT NULL,
    "tenant_id" INTEGER NOT NULL,
    "queue_id" INTEGER NOT NULL,
    "waiting" INTEGER NOT NULL,
    "parked" INTEGER NOT NULL,

    CONSTRAINT "backlog_pkey" PRIMARY KEY ("subscription_id")
);
CREATE INDEX "backlog_tenant_id_queue_id_idx" ON "backlog"("tenant_id", "queue_id");
CREATE INDEX "backlog_parked_idx" ON "backlog"("subscription_id") WHERE (parked > 0);
