import { createHmac, timingSafeEqual } from "node:crypto";
import type { Definition } from "../../catalog/kinds.ts";
import type { Config } from "../../platform/config.ts";
import { deriveKey } from "../../platform/secrets.ts";

export const SOURCE_ROUTE = "/v1/hooks/:key";

export type SourceId = Pick<Definition, "tenantId" | "id">;

/** A signature in the URL makes it impossible to guess, and lets a wrong one be refused without a query. */
function sealOf({ keyring }: Config, { tenantId, id }: SourceId): string {
  return createHmac("sha256", deriveKey(keyring.first, "source URLs"))
    .update(`${tenantId} ${id}`)
    .digest("hex")
    .slice(0, 32);
}

export function sourceUrl(config: Config, source: SourceId): string {
  return (
    config.publicUrl + SOURCE_ROUTE.replace(":key", `src_${source.tenantId}_${source.id}_${sealOf(config, source)}`)
  );
}

export function sourceOfKey(config: Config, key: string): SourceId | undefined {
  const [, tenantId, id, seal] = /^src_(\d{1,10})_(\d{1,10})_([0-9a-f]{32})$/.exec(key) ?? [];
  const source = { tenantId: Number(tenantId), id: Number(id) };
  return seal && timingSafeEqual(Buffer.from(seal), Buffer.from(sealOf(config, source))) ? source : undefined;
}
