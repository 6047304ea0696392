-- CreateTable
CREATE TABLE "refused_request" (
    "tenant_id" INTEGER NOT NULL,
    "id" UUID NOT NULL,
    "at" BIGINT NOT NULL,
    "kind" TEXT NOT NULL,
    "sender_type" TEXT NOT NULL,
    "sender_id" TEXT NOT NULL,
    "sender_name" TEXT NOT NULL,
    "address" TEXT,
    "object_id" INTEGER NOT NULL,
    "queue" TEXT,
    "manager" TEXT,
    "leads_to" TEXT,
    "code" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "label" TEXT,
    "correlation_id" TEXT,
    "group_key" TEXT,
    "size" BIGINT,
    "body_start" TEXT,
    "sealed" TEXT,
    "body" BYTEA,
    "coded" BYTEA,
    "recovered_at" BIGINT,
    "message_id" UUID,

    CONSTRAINT "refused_request_pkey" PRIMARY KEY ("tenant_id","id")
);

-- CreateTable
CREATE TABLE "refusal_tally" (
    "tenant_id" INTEGER NOT NULL,
    "object_id" INTEGER NOT NULL,
    "code" TEXT NOT NULL,
    "hours" JSONB NOT NULL,
    "last_id" UUID NOT NULL,
    "last_at" BIGINT NOT NULL,
    "sender_id" TEXT NOT NULL,
    "cause" TEXT,
    "accepted_at" BIGINT,

    CONSTRAINT "refusal_tally_pkey" PRIMARY KEY ("tenant_id","object_id","code")
);

-- CreateTable
CREATE TABLE "revoked_token" (
    "digest" TEXT NOT NULL,
    "tenant_id" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "revoked_token_pkey" PRIMARY KEY ("digest")
);

-- CreateIndex
CREATE INDEX "refused_request_at_idx" ON "refused_request"("at");

-- CreateIndex
CREATE INDEX "revoked_token_tenant_id_idx" ON "revoked_token"("tenant_id");
