-- CreateTable
CREATE TABLE "quota_use" (
    "tenant_id" INTEGER NOT NULL,
    "puts_per_second" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "puts_paid_at" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "slot_leases" JSONB NOT NULL DEFAULT '[]',

    CONSTRAINT "quota_use_pkey" PRIMARY KEY ("tenant_id")
);
