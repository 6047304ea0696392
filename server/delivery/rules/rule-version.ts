import { LRUCache } from "lru-cache";
import type { Definition } from "../../catalog/kinds.ts";
import type { RuleSettings } from "../../catalog/settings/rule.ts";
import type { Platform } from "../../platform/platform.ts";

/** Keyed by the rule as it now is, so that an entry lasts no longer than the catalog's own. */
const earlier = new WeakMap<Definition<"rule">, LRUCache<number, RuleSettings>>();

/** A rule as it was at one version. A version never changes. */
export async function ruleAtVersion(
  { prisma }: Platform,
  rule: Definition<"rule">,
  version: number,
): Promise<RuleSettings> {
  if (version === rule.revision) return rule.settings;
  const { tenantId, id: ruleId } = rule;
  const versions =
    earlier.get(rule) ??
    new LRUCache<number, RuleSettings>({
      max: 100,
      ignoreFetchAbort: true,
      async fetchMethod(wanted) {
        const where = { tenantId_ruleId_version: { tenantId, ruleId, version: wanted } };
        return (await prisma.ruleVersion.findUniqueOrThrow({ where })).settings as RuleSettings;
      },
    });
  earlier.set(rule, versions);
  return versions.forceFetch(version);
}
