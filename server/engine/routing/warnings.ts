import { z } from "zod";
import type { Entry, Lookup } from "../../catalog/kinds.ts";
import { describeMissing } from "../../catalog/missing.ts";
import { formatAddress, MAIN_MANAGER } from "../../catalog/names.ts";
import { homeOf, managersRunning, type Reference, referencesOf } from "../../catalog/references.ts";
import { watchedName, whyUnwatchable } from "../../catalog/watched-queue.ts";
import { didYouMean } from "../../platform/near-names.ts";
import { resolveName } from "./resolve-name.ts";

export const Warning = z.object({ field: z.string(), message: z.string() });
export type Warning = z.infer<typeof Warning>;

function faultOf(
  lookup: Lookup,
  from: Entry,
  home: string,
  reference: Reference,
  suggest: boolean,
): string | undefined {
  const { kind, name, manager, role, implied } = reference;
  if (role === "watches") return whyUnwatchable(lookup, from as Entry<"trigger">, suggest);
  if (implied) {
    const route = resolveName(lookup, home, formatAddress({ name, manager: name }), false);
    if (route.kind === "route" || route.code !== "no_route") return undefined;
    const ways = suggest ? lookup.all("queue").filter((it) => it.manager === home && it.settings.type !== "local") : [];
    const others = ways.map((way) => way.name).filter((other) => other !== name);
    return route.message + didYouMean(name, others);
  }
  // Nothing is known of the queues of another installation.
  if (manager && manager !== home && !lookup.find("manager", manager)) return undefined;
  const found = lookup.find(kind, name, manager);
  if (!found) return describeMissing(lookup, kind, reference, suggest, from);
  if (kind !== "queue") return undefined;
  const transmission = (found as Entry<"queue">).settings.type === "transmission";
  if (role === "transmits" || role === "routes")
    return transmission ? undefined : `"${name}" is not a transmission queue.`;
  // An alias or a remote queue that exists may itself lead nowhere.
  const route = resolveName(lookup, manager, name, suggest);
  return route.kind === "noRoute" ? route.message : undefined;
}

function warningsOn(lookup: Lookup, entry: Entry, home: string, suggest: boolean): Warning[] {
  return referencesOf(entry, home).flatMap((reference) => {
    const message = faultOf(lookup, entry, home, reference, suggest);
    return message ? { field: reference.field, message } : [];
  });
}

function warningsOfRule(lookup: Lookup, rule: Entry, suggest: boolean): Warning[] {
  const running = managersRunning(lookup, rule.name);
  if (running.length > 0) return running.flatMap((manager) => warningsOn(lookup, rule, manager, suggest));
  // No trigger has the rule yet, and one on any manager may get it. So it is enough that it would work on one of them.
  const fits = lookup.all("manager").some(({ name }) => warningsOn(lookup, rule, name, false).length === 0);
  return fits ? [] : warningsOn(lookup, rule, MAIN_MANAGER, suggest);
}

/**
 * The names in an object's settings that lead nowhere. A trigger answers for its rules too. Suggesting near names
 * reads every name of the kind, so do it for a few objects only, and only for someone who may see all names.
 */
export function warningsOf(lookup: Lookup, entry: Entry, suggest: boolean): Warning[] {
  if (entry.kind === "rule") return warningsOfRule(lookup, entry, suggest);
  const own = warningsOn(lookup, entry, homeOf(entry), suggest);
  if (entry.kind !== "trigger") return own;
  const trigger = entry as Entry<"trigger">;
  const { manager } = watchedName(lookup, trigger);
  const ofRules = trigger.settings.rules.flatMap((name, at) => {
    const rule = lookup.find("rule", name);
    return (rule ? warningsOn(lookup, rule, manager, suggest) : []).map(({ message }) => ({
      field: `rules.${at}`,
      message: `Its rule "${name}" cannot act. ${message}`,
    }));
  });
  return [...own, ...ofRules];
}
