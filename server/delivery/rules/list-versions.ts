import { z } from "zod";
import { NextCursor } from "../../catalog/listing.ts";
import { TenantRef } from "../../catalog/refs.ts";
import { RuleSettings } from "../../catalog/settings/rule.ts";
import type { Caller } from "../../engine/caller.ts";
import { Time } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import { ruleAtVersion } from "./rule-version.ts";

export const VersionsInput = TenantRef.extend({
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, "must be a nextCursor")
    .nullish(),
  limit: z.int().min(1).max(100).default(50),
});

export const VersionPage = z.object({
  versions: z.array(z.object({ version: z.int(), author: z.string(), createdAt: Time, ...RuleSettings.shape })),
  nextCursor: NextCursor,
});

export async function listVersions(
  { services, catalog }: Caller,
  { name, cursor, limit }: z.infer<typeof VersionsInput>,
): Promise<z.infer<typeof VersionPage>> {
  const { tenantId, id: ruleId } = catalog.get("rule", { name });
  const rows = await services.prisma.ruleVersion.findMany({
    where: { tenantId, ruleId, version: cursor ? { lt: Number(cursor) } : undefined },
    orderBy: { version: "desc" },
    take: limit + 1,
  });
  const versions = rows.slice(0, limit).map(({ version, author, createdAt, settings }) => ({
    version,
    author,
    createdAt: createdAt.toISOString(),
    ...(settings as RuleSettings),
  }));
  return { versions, nextCursor: rows.length > limit ? `${versions.at(-1)?.version}` : null };
}

export function settingsAt({ services, catalog }: Caller, name: string, version: number): Promise<RuleSettings> {
  const rule = catalog.get("rule", { name });
  if (version > rule.revision) {
    const message = `The rule "${name}" has no version ${version}. Its newest is ${rule.revision}.`;
    throw new Refusal("not_found", message, { field: "version" });
  }
  return ruleAtVersion(services, rule, version);
}
