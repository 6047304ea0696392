ALTER TABLE "definition" ADD COLUMN "created_at" TIMESTAMPTZ(3);

CREATE INDEX "delivery_subscription_dead_letters_idx" ON "delivery"("subscription_id") WHERE ((subscription_id IS NOT NULL) AND (strpos((data)::text, '"deadLetter":'::text) > 0));

CREATE INDEX "endpoint_state_failing_idx" ON "endpoint_state"("tenant_id", "endpoint_id") WHERE (failing_since IS NOT NULL);

-- Prisma cannot declare an index on an expression, and leaves these two alone.
CREATE INDEX "definition_by_name_idx" ON "definition"("tenant_id", "kind", lower("name" COLLATE "C"), "name", "manager") INCLUDE ("id")
    WHERE (NOT deleted AND kind IN ('customer', 'subscription'));
CREATE INDEX "definition_by_topic_idx" ON "definition"("tenant_id", ("settings"->>'topic'), lower("name" COLLATE "C"), "name", "manager")
    WHERE (NOT deleted AND kind = 'subscription');
