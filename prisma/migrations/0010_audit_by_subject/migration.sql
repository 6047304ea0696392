-- An object's page lists its recent changes.
CREATE INDEX "audit_entry_tenant_id_subject_action_id_idx" ON "audit_entry"("tenant_id", "subject", "action", "id");
