ALTER TABLE "person" ADD COLUMN "tenant_id" INTEGER REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;
CREATE INDEX "person_tenant_id_idx" ON "person"("tenant_id");

ALTER TABLE "link" ADD COLUMN "mailed" BOOLEAN NOT NULL DEFAULT false;

CREATE TABLE "sign_on_provider" (
    "tenant_id" INTEGER PRIMARY KEY REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE,
    "issuer" TEXT NOT NULL,
    "client_id" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "default_role" TEXT,
    "domains" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "trust_email" BOOLEAN NOT NULL DEFAULT false,
    "required" BOOLEAN NOT NULL DEFAULT false,
    "version" TEXT NOT NULL,
    "last_sign_in_at" TIMESTAMPTZ(3)
);

CREATE TABLE "sign_on_identity" (
    "id" TEXT PRIMARY KEY,
    "person_id" TEXT NOT NULL REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE,
    "tenant_id" INTEGER REFERENCES "sign_on_provider"("tenant_id") ON DELETE CASCADE ON UPDATE CASCADE,
    "issuer" TEXT NOT NULL,
    "client_id" TEXT NOT NULL
);
CREATE INDEX "sign_on_identity_person_id_idx" ON "sign_on_identity"("person_id");
CREATE INDEX "sign_on_identity_tenant_id_idx" ON "sign_on_identity"("tenant_id");

ALTER TABLE "session" ADD COLUMN "identity_id" TEXT REFERENCES "sign_on_identity"("id") ON DELETE CASCADE ON UPDATE CASCADE;
CREATE INDEX "session_identity_id_idx" ON "session"("identity_id");

CREATE TABLE "sign_on_pass" (
    "session_id" TEXT NOT NULL REFERENCES "session"("id") ON DELETE CASCADE ON UPDATE CASCADE,
    "identity_id" TEXT NOT NULL REFERENCES "sign_on_identity"("id") ON DELETE CASCADE ON UPDATE CASCADE,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    PRIMARY KEY ("session_id", "identity_id")
);
CREATE INDEX "sign_on_pass_identity_id_idx" ON "sign_on_pass"("identity_id");

CREATE TABLE "former_member" (
    "tenant_id" INTEGER NOT NULL REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE,
    "email" TEXT NOT NULL,
    PRIMARY KEY ("tenant_id", "email")
);

-- Somebody who was removed before there was a provider must not come back through one.
INSERT INTO "former_member" SELECT DISTINCT "tenant_id", "subject" FROM "audit_entry" WHERE "action" = 'member.removed';
