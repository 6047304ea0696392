CREATE TABLE "portal" (
    "tenant_id" INTEGER NOT NULL,
    "public_id" TEXT NOT NULL,
    "name" TEXT NOT NULL DEFAULT '',
    "logo" TEXT,
    "colour" TEXT,
    "frame_origins" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "portal_pkey" PRIMARY KEY ("tenant_id")
);
CREATE UNIQUE INDEX "portal_public_id_key" ON "portal"("public_id");

CREATE TABLE "portal_link" (
    "id" TEXT NOT NULL,
    "tenant_id" INTEGER NOT NULL,
    "customer_id" INTEGER NOT NULL,
    "topic_id" INTEGER NOT NULL,
    "digest" TEXT NOT NULL,
    "read_only" BOOLEAN NOT NULL,
    "token_id" TEXT,
    "user_id" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "portal_link_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "portal_link_digest_key" ON "portal_link"("digest");
CREATE INDEX "portal_link_tenant_id_customer_id_idx" ON "portal_link"("tenant_id", "customer_id");
CREATE INDEX "portal_link_expires_at_idx" ON "portal_link"("expires_at");
