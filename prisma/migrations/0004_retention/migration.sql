-- AlterTable
ALTER TABLE "definition" ADD COLUMN "checked_to" UUID, ADD COLUMN "named_by" UUID;

-- CreateIndex
CREATE INDEX "definition_updated_at_idx" ON "definition"("updated_at") WHERE (deleted);

-- CreateTable
CREATE TABLE "forgotten" (
    "tenant_id" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "arrived" BIGINT NOT NULL,

    CONSTRAINT "forgotten_pkey" PRIMARY KEY ("tenant_id")
);

-- CreateTable
CREATE TABLE "retention_progress" (
    "id" INTEGER NOT NULL,
    "done_up_to" BIGINT NOT NULL,

    CONSTRAINT "retention_progress_pkey" PRIMARY KEY ("id")
);

-- The lag counts from now, so that it also rises if no worker ever runs.
INSERT INTO "retention_progress" VALUES (1, extract(epoch FROM now()) * 1000);
