-- Endpoints' header values were stored in the clear. Encrypting them needs the installation's secret, which the
-- database does not have, so this only marks the tenants, and a server does the work before it takes any request.
ALTER TABLE "tenant" ADD COLUMN "headers_in_clear" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "audit_entry" ADD COLUMN "sealed" TEXT;
UPDATE "tenant" SET "headers_in_clear" = true;

-- The test inbox recorded them too. Which headers were the endpoint's is not known, so only Signalbox's own stay.
UPDATE "inbox_request" SET "headers" = (
  SELECT json_object_agg(key, CASE WHEN key ~ '^(webhook-|signalbox-|ce-|content-type$)' THEN value ELSE '[secret]' END)
  FROM json_each_text("headers")
);

-- An entry by a token names the token's maker. For a token that was revoked before now, that is no longer known.
UPDATE "audit_entry" e SET "actor" = e."actor" || jsonb_build_object('createdBy', coalesce(p."email", t."created_by"))
FROM "token" t LEFT JOIN "person" p ON p."id" = t."created_by"
WHERE e."tenant_id" = t."tenant_id" AND e."actor"->>'id' = t."id" AND t."created_by" IS NOT NULL;
