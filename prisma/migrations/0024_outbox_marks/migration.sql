CREATE TABLE "outbox_mark" (
    "tenant_id" INTEGER NOT NULL,
    "stream" TEXT NOT NULL,
    "number" BIGINT NOT NULL,
    "batch_id" TEXT NOT NULL,
    "put" BOOLEAN NOT NULL,
    "used_at" BIGINT NOT NULL,

    CONSTRAINT "outbox_mark_pkey" PRIMARY KEY ("tenant_id","stream")
);
