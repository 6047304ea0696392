CREATE TABLE "schedule_state" (
    "id" INTEGER NOT NULL,
    "tenant_id" INTEGER NOT NULL,
    "revision" BIGINT NOT NULL DEFAULT 0,
    "next_at" BIGINT,
    "due_at" BIGINT,
    "done_at" BIGINT NOT NULL DEFAULT 0,
    "failure" JSON,
    "runs" JSON NOT NULL DEFAULT '[]',

    CONSTRAINT "schedule_state_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "schedule_state_due_at_idx" ON "schedule_state"("due_at");

CREATE INDEX "schedule_state_tenant_id_idx" ON "schedule_state"("tenant_id");

ALTER TABLE "schedule_state" ADD CONSTRAINT "schedule_state_id_fkey" FOREIGN KEY ("id") REFERENCES "definition"("id") ON DELETE CASCADE ON UPDATE CASCADE;
