-- CreateIndex
CREATE INDEX "delivery_dead_letters_idx" ON "delivery"("tenant_id", "queue_id", "seq") WHERE (strpos((data)::text, '"deadLetter":'::text) > 0);
