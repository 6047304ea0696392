-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateTable
CREATE TABLE "person" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "email_verified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "two_factor_enabled" BOOLEAN NOT NULL DEFAULT false,
    "operator" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "person_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "session" (
    "id" TEXT NOT NULL,
    "person_id" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "ip_address" TEXT,
    "user_agent" TEXT,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "credential" (
    "id" TEXT NOT NULL,
    "person_id" TEXT NOT NULL,
    "account_id" TEXT NOT NULL,
    "provider_id" TEXT NOT NULL,
    "password" TEXT,
    "access_token" TEXT,
    "refresh_token" TEXT,
    "id_token" TEXT,
    "access_token_expires_at" TIMESTAMPTZ(3),
    "refresh_token_expires_at" TIMESTAMPTZ(3),
    "scope" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "credential_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "verification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "two_factor" (
    "id" TEXT NOT NULL,
    "person_id" TEXT NOT NULL,
    "secret" TEXT NOT NULL,
    "backup_codes" TEXT NOT NULL,
    "verified" BOOLEAN NOT NULL DEFAULT true,
    "failed_verification_count" INTEGER NOT NULL DEFAULT 0,
    "locked_until" TIMESTAMPTZ(3),

    CONSTRAINT "two_factor_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "membership" (
    "tenant_id" INTEGER NOT NULL,
    "person_id" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "membership_pkey" PRIMARY KEY ("tenant_id","person_id")
);

-- CreateTable
CREATE TABLE "link" (
    "id" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "email" TEXT NOT NULL DEFAULT '',
    "tenant_id" INTEGER,
    "role" TEXT,
    "created_by" TEXT,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "link_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "attempt_count" (
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "resets_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "attempt_count_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "alert_incident" (
    "tenant_id" INTEGER NOT NULL,
    "alert_id" INTEGER NOT NULL,
    "subject_id" INTEGER NOT NULL,
    "stamp" TEXT NOT NULL,
    "seen_at" DOUBLE PRECISION NOT NULL,
    "fired_at" DOUBLE PRECISION,
    "concern" JSONB NOT NULL,

    CONSTRAINT "alert_incident_pkey" PRIMARY KEY ("tenant_id","alert_id","subject_id")
);

-- CreateTable
CREATE TABLE "alert_notification" (
    "id" SERIAL NOT NULL,
    "tenant_id" INTEGER NOT NULL,
    "alert_id" INTEGER NOT NULL,
    "via" TEXT NOT NULL,
    "recipient" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "event" JSON NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "due_at" DOUBLE PRECISION,
    "sent_at" DOUBLE PRECISION,
    "error" TEXT,

    CONSTRAINT "alert_notification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "definition" (
    "id" SERIAL NOT NULL,
    "tenant_id" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "manager" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "settings" JSON NOT NULL,
    "sealed" TEXT,
    "revision" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "created_version" INTEGER NOT NULL,
    "deleted" BOOLEAN NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "definition_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "rule_version" (
    "tenant_id" INTEGER NOT NULL,
    "rule_id" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "settings" JSON NOT NULL,
    "author" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "rule_version_pkey" PRIMARY KEY ("tenant_id","rule_id","version")
);

-- CreateTable
CREATE TABLE "endpoint_state" (
    "endpoint_id" INTEGER NOT NULL,
    "tenant_id" INTEGER NOT NULL,
    "breaker_key" TEXT,
    "breaker_cause" TEXT NOT NULL DEFAULT '',
    "opened_at" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "probe_at" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "failed_probes" INTEGER NOT NULL DEFAULT 0,
    "booked_until" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "booked_rate" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "slot_leases" JSONB NOT NULL DEFAULT '[]',
    "created_version" INTEGER NOT NULL DEFAULT 0,
    "delivered" BIGINT NOT NULL DEFAULT 0,
    "failed" BIGINT NOT NULL DEFAULT 0,
    "last_delivered_at" DOUBLE PRECISION,
    "attempts" JSONB NOT NULL DEFAULT '[]',
    "failures" JSONB NOT NULL DEFAULT '[]',

    CONSTRAINT "endpoint_state_pkey" PRIMARY KEY ("endpoint_id")
);

-- CreateTable
CREATE TABLE "queue_state" (
    "tenant_id" INTEGER NOT NULL,
    "id" INTEGER NOT NULL,
    "revision" BIGINT NOT NULL DEFAULT 0,
    "depth" INTEGER NOT NULL DEFAULT 0,
    "due_at" BIGINT,
    "lane_work" BOOLEAN NOT NULL DEFAULT false,
    "parked" BOOLEAN NOT NULL DEFAULT false,
    "data" JSON NOT NULL DEFAULT '{}',

    CONSTRAINT "queue_state_pkey" PRIMARY KEY ("tenant_id","id")
);

-- CreateTable
CREATE TABLE "message" (
    "tenant_id" INTEGER NOT NULL,
    "id" UUID NOT NULL,
    "label" TEXT,
    "correlation_id" TEXT,
    "group_key" TEXT,
    "properties" JSON NOT NULL,
    "body" BYTEA NOT NULL,

    CONSTRAINT "message_pkey" PRIMARY KEY ("tenant_id","id")
);

-- CreateTable
CREATE TABLE "delivery" (
    "tenant_id" INTEGER NOT NULL,
    "queue_id" INTEGER NOT NULL,
    "seq" BIGINT NOT NULL,
    "side" SMALLINT NOT NULL,
    "message_id" UUID NOT NULL,
    "state" SMALLINT NOT NULL,
    "priority" SMALLINT NOT NULL,
    "size" INTEGER NOT NULL,
    "arrived_at" BIGINT NOT NULL,
    "place" BIGINT,
    "group_key" TEXT,
    "due_at" BIGINT,
    "parked_on" INTEGER,
    "data" JSON,

    CONSTRAINT "delivery_pkey" PRIMARY KEY ("tenant_id","queue_id","seq","side")
);

-- CreateTable
CREATE TABLE "event" (
    "tenant_id" INTEGER NOT NULL,
    "message_id" UUID NOT NULL,
    "id" BIGSERIAL NOT NULL,
    "queue_id" INTEGER NOT NULL,
    "at" BIGINT NOT NULL,
    "ended" BOOLEAN NOT NULL,
    "data" JSON NOT NULL,

    CONSTRAINT "event_pkey" PRIMARY KEY ("tenant_id","message_id","id")
);

-- CreateTable
CREATE TABLE "idempotency_key" (
    "tenant_id" INTEGER NOT NULL,
    "queue_id" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "message_id" UUID NOT NULL,
    "digest" TEXT NOT NULL,
    "expires_at" BIGINT NOT NULL,

    CONSTRAINT "idempotency_key_pkey" PRIMARY KEY ("tenant_id","queue_id","key")
);

-- CreateTable
CREATE TABLE "gauge" (
    "tenant_id" INTEGER NOT NULL,
    "subject_id" INTEGER NOT NULL,
    "revision" BIGINT NOT NULL,
    "sampled_at" BIGINT NOT NULL,
    "working" BOOLEAN NOT NULL,
    "depth" BIGINT NOT NULL,
    "oldest_at" BIGINT,
    "passed_seq" BIGINT NOT NULL,
    "counters" JSON NOT NULL,

    CONSTRAINT "gauge_pkey" PRIMARY KEY ("tenant_id","subject_id")
);

-- CreateTable
CREATE TABLE "sample" (
    "tenant_id" INTEGER NOT NULL,
    "subject_id" INTEGER NOT NULL,
    "step_seconds" INTEGER NOT NULL,
    "at" BIGINT NOT NULL,
    "arrived" BIGINT NOT NULL,
    "consumed" BIGINT NOT NULL,
    "consumed_ms" DOUBLE PRECISION NOT NULL,
    "failed_attempts" BIGINT NOT NULL,
    "dead_lettered" BIGINT NOT NULL,
    "depth_before" BIGINT NOT NULL,
    "oldest_before" BIGINT,

    CONSTRAINT "sample_pkey" PRIMARY KEY ("tenant_id","subject_id","step_seconds","at")
);

-- CreateTable
CREATE TABLE "inbox" (
    "endpoint_id" INTEGER NOT NULL,
    "tenant_id" INTEGER NOT NULL,
    "created_version" INTEGER NOT NULL,
    "calls" BIGINT NOT NULL,

    CONSTRAINT "inbox_pkey" PRIMARY KEY ("endpoint_id")
);

-- CreateTable
CREATE TABLE "inbox_request" (
    "tenant_id" INTEGER NOT NULL,
    "endpoint_id" INTEGER NOT NULL,
    "place" INTEGER NOT NULL,
    "created_version" INTEGER NOT NULL,
    "number" DOUBLE PRECISION NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "status" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "headers" JSON NOT NULL,
    "size" INTEGER NOT NULL,
    "body" BYTEA NOT NULL,

    CONSTRAINT "inbox_request_pkey" PRIMARY KEY ("tenant_id","endpoint_id","place")
);

-- CreateTable
CREATE TABLE "secret_check" (
    "id" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,

    CONSTRAINT "secret_check_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "recovery_job" (
    "tenant_id" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "queue_id" INTEGER NOT NULL,
    "task" JSON NOT NULL,
    "total" INTEGER NOT NULL,
    "exact" BOOLEAN NOT NULL,
    "outcome" JSON,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "recovery_job_pkey" PRIMARY KEY ("tenant_id","id")
);

-- CreateTable
CREATE TABLE "retention_mark" (
    "tenant_id" INTEGER NOT NULL,
    "queue_id" INTEGER NOT NULL,
    "at" BIGINT NOT NULL,
    "event_id" BIGINT NOT NULL,

    CONSTRAINT "retention_mark_pkey" PRIMARY KEY ("tenant_id","queue_id")
);

-- CreateTable
CREATE TABLE "retention_hold" (
    "tenant_id" INTEGER NOT NULL,
    "message_id" UUID NOT NULL,
    "due_at" BIGINT NOT NULL,

    CONSTRAINT "retention_hold_pkey" PRIMARY KEY ("tenant_id","message_id")
);

-- CreateTable
CREATE TABLE "tenant" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "settings_version" INTEGER NOT NULL DEFAULT 0,
    "suspended" BOOLEAN NOT NULL DEFAULT false,
    "deleting" BOOLEAN NOT NULL DEFAULT false,
    "quotas" JSONB NOT NULL DEFAULT '{}',
    "freed_bytes" BIGINT NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "tenant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "token" (
    "id" TEXT NOT NULL,
    "tenant_id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "last_four" TEXT NOT NULL,
    "grants" JSONB NOT NULL,
    "created_by" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3),
    "last_used_at" TIMESTAMPTZ(3),

    CONSTRAINT "token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "audit_entry" (
    "id" BIGSERIAL NOT NULL,
    "tenant_id" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "actor" JSONB NOT NULL,
    "action" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "before" JSONB,
    "after" JSONB,

    CONSTRAINT "audit_entry_pkey" PRIMARY KEY ("tenant_id","id")
);

-- CreateIndex
CREATE UNIQUE INDEX "person_email_key" ON "person"("email");

-- CreateIndex
CREATE UNIQUE INDEX "session_token_key" ON "session"("token");

-- CreateIndex
CREATE INDEX "session_person_id_idx" ON "session"("person_id");

-- CreateIndex
CREATE INDEX "credential_person_id_idx" ON "credential"("person_id");

-- CreateIndex
CREATE INDEX "verification_identifier_idx" ON "verification"("identifier");

-- CreateIndex
CREATE INDEX "two_factor_person_id_idx" ON "two_factor"("person_id");

-- CreateIndex
CREATE INDEX "membership_person_id_idx" ON "membership"("person_id");

-- CreateIndex
CREATE UNIQUE INDEX "link_digest_key" ON "link"("digest");

-- CreateIndex
CREATE INDEX "link_tenant_id_idx" ON "link"("tenant_id");

-- CreateIndex
CREATE INDEX "alert_notification_tenant_id_alert_id_id_idx" ON "alert_notification"("tenant_id", "alert_id", "id");

-- CreateIndex
CREATE INDEX "alert_notification_alert_id_via_recipient_id_idx" ON "alert_notification"("alert_id", "via", "recipient", "id") WHERE (due_at IS NOT NULL);

-- CreateIndex
CREATE INDEX "definition_tenant_id_version_idx" ON "definition"("tenant_id", "version");

-- CreateIndex
CREATE UNIQUE INDEX "definition_tenant_id_kind_manager_name_key" ON "definition"("tenant_id", "kind", "manager", "name");

-- CreateIndex
CREATE INDEX "rule_version_rule_id_idx" ON "rule_version"("rule_id");

-- CreateIndex
CREATE INDEX "endpoint_state_tenant_id_idx" ON "endpoint_state"("tenant_id");

-- CreateIndex
CREATE INDEX "message_tenant_id_label_id_idx" ON "message"("tenant_id", "label", "id") WHERE (label IS NOT NULL);

-- CreateIndex
CREATE INDEX "message_tenant_id_correlation_id_id_idx" ON "message"("tenant_id", "correlation_id", "id") WHERE (correlation_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "message_tenant_id_group_key_id_idx" ON "message"("tenant_id", "group_key", "id") WHERE (group_key IS NOT NULL);

-- CreateIndex
CREATE INDEX "delivery_message_id_idx" ON "delivery"("message_id");

-- CreateIndex
CREATE INDEX "delivery_tenant_id_queue_id_side_place_idx" ON "delivery"("tenant_id", "queue_id", "side", "place") WHERE (place IS NOT NULL);

-- CreateIndex
CREATE INDEX "delivery_tenant_id_queue_id_side_group_key_state_seq_idx" ON "delivery"("tenant_id", "queue_id", "side", "group_key", "state", "seq") WHERE (group_key IS NOT NULL);

-- CreateIndex
CREATE INDEX "delivery_tenant_id_queue_id_due_at_idx" ON "delivery"("tenant_id", "queue_id", "due_at") WHERE (due_at IS NOT NULL);

-- CreateIndex
CREATE INDEX "delivery_tenant_id_queue_id_parked_on_seq_idx" ON "delivery"("tenant_id", "queue_id", "parked_on", "seq") WHERE (parked_on IS NOT NULL);

-- CreateIndex
CREATE INDEX "event_tenant_id_queue_id_at_id_idx" ON "event"("tenant_id", "queue_id", "at", "id") WHERE (ended);

-- CreateIndex
CREATE INDEX "idempotency_key_expires_at_idx" ON "idempotency_key"("expires_at");

-- CreateIndex
CREATE INDEX "recovery_job_tenant_id_created_at_idx" ON "recovery_job"("tenant_id", "created_at");

-- CreateIndex
CREATE INDEX "retention_hold_tenant_id_due_at_idx" ON "retention_hold"("tenant_id", "due_at");

-- CreateIndex
CREATE UNIQUE INDEX "tenant_name_key" ON "tenant"("name");

-- CreateIndex
CREATE UNIQUE INDEX "token_digest_key" ON "token"("digest");

-- CreateIndex
CREATE INDEX "token_tenant_id_idx" ON "token"("tenant_id");

-- AddForeignKey
ALTER TABLE "session" ADD CONSTRAINT "session_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "credential" ADD CONSTRAINT "credential_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "two_factor" ADD CONSTRAINT "two_factor_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "membership" ADD CONSTRAINT "membership_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "membership" ADD CONSTRAINT "membership_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "link" ADD CONSTRAINT "link_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "definition" ADD CONSTRAINT "definition_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "rule_version" ADD CONSTRAINT "rule_version_rule_id_fkey" FOREIGN KEY ("rule_id") REFERENCES "definition"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "token" ADD CONSTRAINT "token_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "audit_entry" ADD CONSTRAINT "audit_entry_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;
